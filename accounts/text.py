"""Typed text that shows nothing, which counts as empty."""

from typing import Any

import regex
from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

# By Unicode's properties, then the symbols that it defines as blank but gives no such property.
INVISIBLE = regex.compile(
    r"[\p{White_Space}\p{Default_Ignorable_Code_Point}\p{Control}\p{Format}"
    r"\N{BRAILLE PATTERN BLANK}\N{MUSICAL SYMBOL NULL NOTEHEAD}\N{OBJECT REPLACEMENT CHARACTER}"
    r"\U00013441\U00013442]*"  # Egyptian hieroglyphs: the full blank and the half blank.
)


def is_blank(text: str) -> bool:
    return INVISIBLE.fullmatch(text) is not None


def validate_not_blank(text: str) -> None:
    if is_blank(text):
        raise ValidationError(_("Nothing in this would show. Type some text."), code="invisible")


class VisibleTextField(forms.CharField):
    """Takes blank text for none, so that `required` and defaults apply to it."""

    def to_python(self, value: Any) -> str | None:
        text = super().to_python(value)
        return self.empty_value if text and is_blank(text) else text
