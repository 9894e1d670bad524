"""Admin actions that ask first, are logged, and have a button on the row's own page."""

from collections.abc import Callable
from typing import Any, TypeVar
from uuid import uuid4

from django import forms
from django.contrib import messages
from django.core.cache import cache
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from games.admin.base import Admin
from games.rules.refusal import Refused

Row = TypeVar("Row", bound=Model)
TICKET_SECONDS = 24 * 60 * 60


class ReasonForm(forms.Form):
    reason = forms.CharField(label=_("Reason"), max_length=200)
    ticket = forms.UUIDField(initial=uuid4, widget=forms.HiddenInput)

    def is_first_sending(self) -> bool:
        """So that a double click, or a reload, does nothing twice."""
        return cache.add(f"admin-ticket:{self.cleaned_data['ticket']}", True, TICKET_SECONDS)


class ActingAdmin(Admin):
    def fitting_actions(self, request: HttpRequest, obj: Any) -> list[str]:
        """The names of those that make sense for this row."""
        raise NotImplementedError

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        fitting = self.fitting_actions(request, context["original"])
        permitted = self.get_action_choices(request, default_choices=[])
        context["buttons"] = [(name, label) for name, label in permitted if name in fitting]
        return super().render_change_form(request, context, *args, **kwargs)

    def act(
        self, request: HttpRequest, rows: QuerySet[Row], do: Callable[[Row], str]
    ) -> HttpResponse:
        """Do something to each row. `do` says what it did, or raises `Refused`."""
        for row in rows:
            try:
                done = do(row)
            except Refused as refusal:
                messages.error(request, f"{row}: {refusal.translated(gettext)}")
            else:
                self.log_change(request, row, done)
                messages.success(request, f"{row}: {done}")
        return self._back(request, rows)

    def ask_and_act(
        self,
        request: HttpRequest,
        rows: QuerySet[Row],
        form_class: type[ReasonForm],
        do: Callable[[Row, dict[str, Any]], str],
        explanation: str,
    ) -> HttpResponse:
        form = form_class(request.POST if "ticket" in request.POST else None)
        if not form.is_valid():
            context = {"form": form, "rows": rows, "explanation": explanation}
            context["back"] = self._back(request, rows).url
            return self.action_page(request, "admin/ask.html", context)
        if not form.is_first_sending():
            messages.warning(request, gettext("That form was sent twice, and counted once."))
            return self._back(request, rows)
        return self.act(request, rows, lambda row: do(row, form.cleaned_data))

    def action_page(
        self, request: HttpRequest, template: str, context: dict[str, Any]
    ) -> HttpResponse:
        action = request.POST["action"]
        title = dict(self.get_action_choices(request))[action]
        page = {"title": title, "opts": self.opts, "action": action}
        return TemplateResponse(
            request, template, self.admin_site.each_context(request) | page | context
        )

    def _back(self, request: HttpRequest, rows: QuerySet[Any]) -> HttpResponseRedirect:
        if "from_own_page" not in request.POST or not rows:
            return redirect(request.get_full_path())
        return redirect(f"admin:{self.opts.app_label}_{self.opts.model_name}_change", rows[0].pk)
