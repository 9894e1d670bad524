"""The page that teaches the games. Its figures are counted, not typed."""

from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.functional import Promise

from games.models import Variant
from games.rules import figures
from games.rules.hand_ranks import usual_rules
from games.rules.hands import hand
from games.rules.house_rules import Game, HouseRules
from games.rules.moves import Spot
from games.wording import labels
from games.wording.plain_words import sentences

EXAMPLES = {  # Best first.
    Game.POKER_DICE: ["AAAAA", "KKKK9", "QQQJJ", "AKQJT", "TTTA9", "KKJJ9", "QQAT9", "AKJT9"],
    Game.KLONDIKE: ["11111", "66662", "55533", "44462", "66335", "22164", "16543"],
}


@dataclass(frozen=True)
class Rank:
    name: Promise
    dice: str
    throws: int  # Of all 7,776.

    @property
    def percent(self) -> float:
        return 100 * self.throws / figures.THROWS


def rules(request: HttpRequest) -> HttpResponse:
    variants = [
        (variant, sentences(variant.rules(), variant.house_banks), _edges(variant.rules()))
        for variant in Variant.objects.offered()
    ]
    context = {game.value: _ranking(game) for game in Game}
    return render(request, "games/rules.html", {"variants": variants, **context})


def _edges(rules: HouseRules) -> list[tuple[Promise, float]]:
    """The bank's, in percent, for each spot that takes a stake."""
    spots = Spot if rules.layout else [Spot.WIN]
    return [(labels.SPOTS[on], float(100 * figures.bank_edge(rules, on))) for on in spots]


def _ranking(game: Game) -> list[Rank]:
    usual = usual_rules(game)
    counts = figures.counts(usual)
    kinds = {dice: hand(dice, usual).kind for dice in EXAMPLES[game]}
    return [Rank(labels.HANDS[kind], dice, counts[kind]) for dice, kind in kinds.items()]
