"""An answer to "Which do you keep?"."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from games.rules import throwing
from games.rules.moves import Choice
from games.rules.round import RoundState
from games.strategy.position import CHOICES


class KeepForm(forms.Form):
    keep = forms.TypedMultipleChoiceField(
        choices=[(position, position) for position in throwing.ALL_FIVE],
        coerce=int,
        required=False,
        error_messages={"invalid_choice": _("There is no such die. Choose again.")},
    )
    stand = forms.BooleanField(required=False)

    def __init__(self, round: RoundState, *args: Any) -> None:
        super().__init__(*args)
        self.locked = throwing.locked(round, round.waiting[0])

    @property
    def choice(self) -> Choice:
        """Dice that are set aside stay so: their boxes are disabled, and so are not sent."""
        if self.cleaned_data["stand"]:
            return CHOICES[throwing.ALL_FIVE]
        return CHOICES[tuple(sorted({*self.cleaned_data["keep"], *self.locked}))]
