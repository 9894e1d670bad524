"""What every model's admin here has in common."""

import re
from collections.abc import Iterable
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME as CHOSEN
from django.core.exceptions import BadRequest
from django.db.models import ManyToManyField, Model, QuerySet
from django.http import HttpRequest
from django.utils.text import capfirst
from django.utils.translation import gettext as _

NUL = "\0"  # Postgres takes no text that has one, and Django's admin passes some on unchecked.


class Admin(admin.ModelAdmin):  # type: ignore[type-arg]
    show_facets = admin.ShowFacets.NEVER
    formfield_overrides = {ManyToManyField: {"widget": forms.CheckboxSelectMultiple}}

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Only the filters on offer.

        Django allows any of the model's own columns, and `?state__contains=` would
        spell out a table's secret a digit at a time.
        """
        field = re.sub("(__id)?__(exact|gte|lt|isnull)$", "", lookup)
        return field in self.list_filter and NUL not in value

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        return super().get_search_results(request, queryset, search_term.replace(NUL, ""))

    def get_object(
        self, request: HttpRequest, object_id: str, from_field: str | None = None
    ) -> Any:
        if NUL in object_id:
            return None
        # Django checks `_to_field` unless it is empty, and then looks for a field with no name.
        return super().get_object(request, object_id, from_field or None)

    def response_action(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if not all(re.fullmatch("[0-9]{1,18}", id) for id in request.POST.getlist(CHOSEN)):
            raise BadRequest("A row is chosen by its number.")
        return super().response_action(request, *args, **kwargs)

    def construct_change_message(
        self,
        request: HttpRequest,
        form: forms.BaseForm,
        formsets: Iterable[Any] | None,
        add: bool = False,
    ) -> Any:
        """Django logs which fields changed. This adds from which value to which."""
        if add or not form.changed_data:
            return super().construct_change_message(request, form, formsets, add)
        return " ".join(
            _("%(field)s: from “%(old)s” to “%(new)s”.")
            % {
                "field": capfirst(form[name].label),
                "old": _in_words(form[name], form[name].initial),
                "new": _in_words(form[name], form.cleaned_data[name]),
            }
            for name in form.changed_data
        )


def _in_words(bound: forms.BoundField, value: object) -> str:
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    if isinstance(value, list | QuerySet):
        return ", ".join(map(str, value))
    return str(dict(getattr(bound.field, "choices", ())).get(value, value))


class ReadOnlyAdmin(Admin):
    """For rows that only the site's actions write, whatever permissions an admin has."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False
