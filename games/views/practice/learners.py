"""Whose answers a request's are: the user's, or else its session's."""

from typing import Any

from django.http import HttpRequest

from accounts.models import User
from games.actions import practice
from games.models import Learner

SESSION_KEY = "learner"


def learner_of(request: HttpRequest) -> Learner | None:
    if isinstance(request.user, User):
        return Learner.objects.filter(user=request.user).first()
    visitor = request.session.get(SESSION_KEY)
    return Learner.objects.filter(id=visitor, user=None).first() if visitor else None


def enrolled(request: HttpRequest) -> Learner:
    user = request.user if isinstance(request.user, User) else None
    learner = learner_of(request) or practice.enrol(user)
    if not user:
        request.session[SESSION_KEY] = learner.id  # Each time, which also prolongs the session.
    return learner


def adopt_on_login(request: HttpRequest, user: User, **kwargs: Any) -> None:
    if visitor := request.session.pop(SESSION_KEY, None):
        practice.adopt(visitor, user)
