"""The new-table form. Only the variant is required: whatever is left empty follows from it."""

from math import ceil
from typing import Any

from django import forms
from django.contrib.humanize.templatetags.humanize import intcomma
from django.core.validators import RegexValidator
from django.utils.translation import gettext_lazy as _
from msgspec.structs import asdict

from accounts.models import User
from accounts.models.wallet import MAX_CHIPS
from accounts.text import VisibleTextField
from games.actions.tables import SECONDS, usual_buy_in, usual_name
from games.models import Variant
from games.play.table import MAX_NAME, MAX_ROUNDS, Terms
from games.play.timing import MAX_SECONDS, MIN_SECONDS
from games.rules.house_rules import MAX_PLAYERS, MAX_RAISES, Game

DEFAULT_SEATS = 6
MIN_ROUNDS = 12  # By default, in a Klondike match. Two, three, four or six share it equally.
TEXT_WIDGETS = (forms.TextInput, forms.NumberInput)

no_control_characters = RegexValidator(
    r"[\x00-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]",
    _("A name may not have control or direction characters in it. Type it again."),
    inverse_match=True,
)


class NewTableForm(forms.Form):
    variant = forms.ModelChoiceField(
        Variant.objects.filter(on_offer=True),
        label=_("Game"),
        to_field_name="slug",
        empty_label=None,
        error_messages={"invalid_choice": _("That game is not on offer. Choose another.")},
    )
    name = VisibleTextField(
        label=_("Table's name"),
        required=False,
        max_length=MAX_NAME,
        validators=[no_control_characters],
    )
    min_bet = forms.IntegerField(label=_("Stake"), required=False, help_text=_("The smallest bet."))
    max_bet = forms.IntegerField(label=_("Limit"), required=False, help_text=_("The largest bet."))
    raises = forms.IntegerField(
        label=_("Raises"),
        required=False,
        min_value=0,
        max_value=MAX_RAISES,
        help_text=_("In one betting round."),
    )
    buy_in = forms.IntegerField(label=_("Buy-in"), required=False, help_text=_("What each brings."))
    seats = forms.IntegerField(label=_("Seats"), required=False, help_text=_("For people or bots."))
    seconds = forms.IntegerField(
        label=_("Seconds to decide"), required=False, help_text=_("0 for no clock.")
    )
    rounds = forms.IntegerField(
        label=_("Rounds"),
        required=False,
        min_value=0,
        max_value=MAX_ROUNDS,
        help_text=_("0 for an open table."),
    )
    private = forms.BooleanField(
        label=_("Private"),
        required=False,
        help_text=_("Only people with its link can find it, and it waits for you to start it."),
    )
    hints = forms.BooleanField(
        label=_("Live hints"),
        required=False,
        help_text=_(
            "Players can see the best move. Everyone is told before they sit, "
            "and these rounds stay off the leaderboard."
        ),
    )

    def __init__(self, host: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.host = host

    def clean_seconds(self) -> int | None:
        seconds: int | None = self.cleaned_data["seconds"]
        if seconds and not MIN_SECONDS <= seconds <= MAX_SECONDS:
            text = _("Choose from %(min)s to %(max)s, or 0 for no clock.")
            raise forms.ValidationError(text % {"min": MIN_SECONDS, "max": MAX_SECONDS})
        return seconds

    def clean(self) -> None:
        if not (variant := self.cleaned_data.get("variant")):
            return
        # In this order, since each range depends on the values before it.
        self._check_range("seats", 2, MAX_PLAYERS[variant.game])
        self._check_range("min_bet", variant.least_stake, variant.most_stake)
        terms = self.terms()
        self._check_range("max_bet", terms.rules.min_bet, variant.most_stake)
        self._check_range("buy_in", max(terms.rules.min_bet, terms.seats), MAX_CHIPS)

    def _check_range(self, field: str, low: int, high: int) -> None:
        if not low <= self._value_or(field, low) <= high:
            text = _("Choose from %(min)s to %(max)s.")
            self.add_error(field, text % {"min": intcomma(low), "max": intcomma(high)})

    def _value_or(self, field: str, default: int) -> int:
        value: int | None = self.cleaned_data.get(field)
        return default if value is None else value

    def terms(self) -> Terms:
        """With a default in place of each value that is missing or was refused."""
        variant: Variant = self.cleaned_data["variant"]
        rules = variant.rules_near(
            self._value_or("min_bet", variant.min_bet),
            self.cleaned_data.get("max_bet"),
            raises=self._value_or("raises", variant.raises),
        )
        seats = self._value_or("seats", DEFAULT_SEATS)
        equal_turns = ceil(MIN_ROUNDS / seats) * seats
        return Terms(
            name=self.cleaned_data.get("name") or usual_name(self.host),
            variant=variant.title,
            rules=rules,
            seats=seats,
            buy_in=self._value_or("buy_in", usual_buy_in(self.host, rules.min_bet)),
            seconds=self._value_or("seconds", SECONDS),
            rounds=self._value_or("rounds", equal_turns if rules.game is Game.KLONDIKE else 0),
            private=self.cleaned_data["private"],
            hints=self.cleaned_data["hints"],
        )

    def show_defaults(self, terms: Terms) -> None:
        """Each empty field shows the value that it will take."""
        for name, value in (asdict(terms) | asdict(terms.rules)).items():
            if name in self.fields and isinstance(self.fields[name].widget, TEXT_WIDGETS):
                self.fields[name].widget.attrs["placeholder"] = value
