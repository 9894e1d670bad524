"""The table's page, and the rematch that leads straight to a seat."""

import time

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from accounts import guests, invitations
from accounts.links import public_link
from accounts.models import User
from games.actions import chat, rematches
from games.frames.base import for_page
from games.frames.snapshot import snapshot
from games.models import Table
from games.models.chat import MAX_LENGTH
from games.views.refusals import showing_refusal


def table(request: HttpRequest, code: str) -> HttpResponse:
    row, user = get_object_or_404(Table, code=code), request.user
    if row.private and not row.table_state.ending and not user.is_authenticated:
        invitations.invite(request)
    context = {
        "table": row,
        "terms": row.table_state.terms,
        "link": public_link(request, row.get_absolute_url()),
        "may_chat": isinstance(user, User) and chat.may_say(user, row.table_state.terms),
        "chat_length": MAX_LENGTH,
        "opening": {
            "state": for_page(snapshot(row.table_state, time.time())),
            "you": user.get_username() or None,
            # The browser sits, not the server, so that its seed is in the very first round.
            "sit": request.session.pop("sit_at", None) == code or guests.has_just_arrived(request),
        },
    }
    return render(request, "table/table.html", context)


@require_POST
def rematch(request: HttpRequest, code: str) -> HttpResponse:
    old = get_object_or_404(Table.objects.defer("state"), code=code)
    if not request.user.is_authenticated:  # Coming back here after the login would be a GET.
        return redirect_to_login(old.get_absolute_url())
    with showing_refusal(request):
        return _follow_rematch(request, rematches.rematch(code, request.user))
    return redirect(old)


def _follow_rematch(request: HttpRequest, new: Table) -> HttpResponse:
    if not new.table_state.terms.rules_changed:
        return sit_at(request, new)
    # Nobody is seated under rules that they have not seen.
    if new.made_by != request.user:
        text = gettext("%(name)s made the rematch, with other rules. Read them before you sit.")
        messages.warning(request, text % {"name": new.made_by})
    return redirect(new)


def sit_at(request: HttpRequest, table: Table) -> HttpResponse:
    request.session["sit_at"] = table.code
    return redirect(table)
