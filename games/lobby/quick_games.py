"""The games that one tap starts. Each stands for all the variants of its kind."""

from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from games.models import Variant
from games.rules.house_rules import Game, StyleName


@dataclass(frozen=True)
class QuickGame:
    title: Promise
    summary: Promise
    dice: str  # For its picture.
    game: Game
    styles: tuple[StyleName, ...]

    def variants(self) -> QuerySet[Variant]:
        return Variant.objects.offered().filter(game=self.game, style__in=self.styles)


QUICK_GAMES = {
    "poker_dice": QuickGame(
        _("Poker Dice"),
        _("Three throws for the best hand."),
        "QAK",
        Game.POKER_DICE,
        (StyleName.POT,),
    ),
    "betting": QuickGame(
        _("With betting"),
        _("Poker Dice, with bets and raises."),
        "JJ",
        Game.POKER_DICE,
        (StyleName.BETTING,),
    ),
    "klondike": QuickGame(
        _("Klondike"),
        _("One throw to beat the bank."),
        "615",
        Game.KLONDIKE,
        (StyleName.BANK, StyleName.POT),
    ),
}


def on_offer() -> dict[str, QuickGame]:
    offered = set(Variant.objects.offered().values_list("game", "style"))
    return {
        key: quick
        for key, quick in QUICK_GAMES.items()
        if any((quick.game, style) in offered for style in quick.styles)
    }
