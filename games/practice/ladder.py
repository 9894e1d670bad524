"""The ladder's rungs, and a user's record on each."""

from dataclasses import dataclass

from django.db.models import Count, Q, QuerySet

from accounts.models import User
from games.lobby import quick_games
from games.models import LadderMatch
from games.play.bots import NAMES
from games.strategy.bots import Level

GAMES = ("poker_dice", "betting")  # Klondike has one throw, and so nothing to be better at.


@dataclass(frozen=True)
class Rung:
    game: str
    level: Level
    won: int = 0
    lost: int = 0
    in_play: bool = False

    @property
    def key(self) -> str:
        return f"{self.game}-{self.level}"

    @property
    def bot(self) -> str:
        return NAMES[self.level][0]

    @property
    def quick_game(self) -> quick_games.QuickGame:
        return quick_games.QUICK_GAMES[self.game]


def rungs(user: User | None) -> list[Rung]:
    """From the bottom, in the games that are on offer."""
    matches = user.ladder_matches.all() if user else LadderMatch.objects.none()
    own = Q(table__seats__user=user)
    records = matches.values("game", "level").annotate(
        won=Count("id", filter=own & Q(table__seats__place=1)),
        lost=Count("id", filter=own & Q(table__seats__place__gt=1)),
    )
    scores = {(row["game"], row["level"]): (row["won"], row["lost"]) for row in records}
    in_play, on_offer = (
        set(unfinished(matches).values_list("game", "level")),
        quick_games.on_offer(),
    )
    return [
        Rung(game, level, *scores.get((game, level), (0, 0)), (game, level) in in_play)
        for game in GAMES
        if game in on_offer
        for level in Level
    ]


def unfinished(matches: QuerySet[LadderMatch]) -> QuerySet[LadderMatch]:
    return matches.filter(table__due_at__isnull=False)


def lowest_unbeaten(ladder: list[Rung]) -> Rung | None:
    return next((rung for rung in ladder if not rung.won), None)


def from_here(match: LadderMatch) -> list[Rung]:
    """The match's own rung, and the one above it if there is one."""
    ladder, own = rungs(None), Rung(match.game, Level(match.level))
    return ladder[ladder.index(own) :][:2] if own in ladder else []
