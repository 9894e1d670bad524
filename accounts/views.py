from django.contrib.auth import login
from django.contrib.auth.forms import UserCreationForm
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.first_admin import accepts
from accounts.models import User


class FirstAdminForm(UserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["username"]


@transaction.atomic
def first_admin(request: HttpRequest, token: str) -> HttpResponse:
    if not accepts(token):
        raise Http404
    form = FirstAdminForm(request.POST or None, instance=User(is_staff=True, is_superuser=True))
    if form.is_valid():
        login(request, form.save())
        return redirect("admin:index")
    return render(request, "account/first_admin.html", {"form": form})
