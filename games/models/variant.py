from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from games.rules.house_rules import HouseRules
from games.rules.validation import read_rules
from games.wording import labels
from games.wording.impossible_rules import causes

MAX_STAKE = 1_000_000
# A variant has a field of each of these names: the house rules that have no default.
RULES = HouseRules.__struct_fields__[: -len(HouseRules.__struct_defaults__)]


class Variant(models.Model):
    """A set of house rules that hosts can choose. A table copies them when it is made."""

    title = models.CharField(_("title"), max_length=60)
    slug = models.SlugField(
        _("slug"), unique=True, help_text=_("Its name in links and forms. Example: poker-dice.")
    )
    on_offer = models.BooleanField(
        _("on offer"),
        default=True,
        help_text=_("Untick to retire it. Its tables play on, and its rounds stay in the history."),
    )

    game = models.CharField(
        _("game"),
        choices=labels.GAMES,
        default="poker_dice",
        help_text=_("Poker Dice shows A K Q J 10 9. Klondike shows pips, and the 1 is the ace."),
    )
    style = models.CharField(
        _("style"),
        choices=labels.STYLES,
        default="pot",
        help_text=_(
            "Betting is for Poker Dice only, and a banker for Klondike only. "
            "Example: with a pot, four players stake 5 each, and the best hand takes 20."
        ),
    )
    throws = models.PositiveSmallIntegerField(
        _("throws"),
        default=3,
        help_text=_(
            "In a turn: 1 to 3 with a pot, always 3 with betting, always 1 against a banker. "
            "Example: with 2, a player gets one chance to improve."
        ),
    )
    kept_dice = models.CharField(
        _("kept dice"),
        choices=labels.KEPT_DICE,
        default="locked",
        help_text=_(
            "Example: a player keeps 9 9 and then throws A A A. With free dice they may throw the "
            "nines again; with locked dice they may not."
        ),
    )
    kickers = models.BooleanField(
        _("kickers"),
        default=True,
        help_text=_(
            "Whether the dice outside the combination break ties. "
            "Example: Q Q Q Q K beats Q Q Q Q 9 with kickers, and ties it without."
        ),
    )
    high_die = models.BooleanField(
        _("high die"),
        default=True,
        help_text=_(
            "Whether hands with no combination rank by their highest die. "
            "Example: 1 2 3 4 6 beats 2 3 4 5 6 with this, and ties it without."
        ),
    )
    straights = models.CharField(
        _("straights"),
        choices=labels.STRAIGHTS,
        default="below_full_house",
        help_text=_("Klondike has none. Example: above a full house, 9 10 J Q K beats A A A K K."),
    )
    ties = models.CharField(
        _("ties"),
        choices=labels.TIES,
        default="reroll",
        help_text=_(
            "A pot is re-rolled or split; against a banker, the bank wins or the stake goes back. "
            "Example: two players who tie for a split pot of 10 get 5 each."
        ),
    )
    min_bet = models.PositiveIntegerField(
        _("stake"),
        default=1,
        help_text=_(
            "The stake for a pot, else the smallest bet. Hosts start from this. "
            "Example: at 5, everyone puts in 5, or bets at least 5."
        ),
    )
    max_bet = models.PositiveIntegerField(
        _("limit"),
        default=10,
        help_text=_(
            "The most for an opening bet, a stake or one player's part in a betting round. Hosts "
            "start from this. Example: at 10, a bet of 6 leaves room for a raise of 4."
        ),
    )
    raises = models.PositiveSmallIntegerField(
        _("raises"),
        default=1,
        help_text=_(
            "0 to 4 in a betting round, all players together. Hosts start from this. "
            "Example: at 1, a raise can only be called or folded to."
        ),
    )

    least_stake = models.PositiveIntegerField(
        _("least that a host may choose"),
        default=1,
        validators=[MinValueValidator(1)],
        help_text=_("For the stake. Example: at 5, no table plays for less than 5."),
    )
    most_stake = models.PositiveIntegerField(
        _("most that a host may choose"),
        default=1000,
        validators=[MaxValueValidator(MAX_STAKE)],
        help_text=_("For the stake and the limit. Example: at 50, no bet is ever above 50."),
    )

    class Meta:
        verbose_name = _("variant")
        verbose_name_plural = _("variants")
        ordering = ["id"]

    def __str__(self) -> str:
        return self.title

    def rules(self, **hosts_choices: int) -> HouseRules:
        """Raises `Refused`, just as `replay` would."""
        return read_rules(self._given() | hosts_choices)

    def rules_near(self, min_bet: int, max_bet: int | None = None, **more: int) -> HouseRules:
        """With the stakes brought into range. The limit follows the stake unless it is given."""
        min_bet = min(max(min_bet, self.least_stake), self.most_stake)
        max_bet = max_bet or min_bet * self.max_bet // self.min_bet
        max_bet = min(max(max_bet, min_bet), self.most_stake)
        return self.rules(min_bet=min_bet, max_bet=max_bet, **more)

    def clean(self) -> None:
        errors = causes(self._given())
        if "min_bet" not in errors and self.least_stake > self.min_bet:
            errors["least_stake"] = gettext("This must not be above the stake.")
        if "max_bet" not in errors and self.most_stake < self.max_bet:
            errors["most_stake"] = gettext("This must not be below the limit.")
        if errors:
            raise ValidationError(errors)

    def _given(self) -> dict[str, object]:
        return {key: getattr(self, key) for key in RULES}
