"""A change to a form's field, in words."""

from django import forms
from django.db.models import QuerySet
from django.utils.text import capfirst
from django.utils.translation import gettext as _


def describe_change(bound: forms.BoundField, old: object, new: object) -> str:
    return _("%(field)s: from “%(old)s” to “%(new)s”.") % {
        "field": capfirst(bound.label),
        "old": _in_words(bound.field, old),
        "new": _in_words(bound.field, new),
    }


def _in_words(field: forms.Field, value: object) -> str:
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    labels = {str(key): label for key, label in getattr(field, "choices", ())}
    values = value if isinstance(value, list | QuerySet) else [value]
    return ", ".join(str(labels.get(str(field.prepare_value(each)), each)) for each in values)
