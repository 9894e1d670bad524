"""What a player does, and the options that say what they may do."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from games.rules import fields
from games.rules.fields import Fields, Json
from games.rules.hands import DICE
from games.rules.refusal import Refused
from games.rules.refusal import gettext_noop as _


class MoveKind(StrEnum):
    THROW = "throw"
    STAND = "stand"
    OPEN = "open"
    CHECK = "check"
    BET = "bet"
    CALL = "call"
    RAISE = "raise"
    FOLD = "fold"
    STAKE = "stake"


MOVES = tuple(MoveKind)


class By(StrEnum):
    PLAYER = "player"
    BOT = "bot"
    CLOCK = "clock"
    LEAVING = "leaving"


@dataclass(frozen=True)
class Choice:
    """A move as its player chooses it, before any dice land."""

    do: MoveKind
    keep: tuple[int, ...] = ()
    amount: int = 0


@dataclass(frozen=True)
class Move:
    player: int
    choice: Choice
    dice: str = ""  # All five, after a throw.
    at: str = ""
    by: By = By.PLAYER

    @cached_property  # Every later snapshot and saved state of the round repeats it.
    def written(self) -> Json:
        """As in a record. Readers share it, so none may change it."""
        choice = self.choice
        more = {
            "keep": list(choice.keep),
            "amount": choice.amount,
            "dice": self.dice,
            "at": self.at,
        }
        given = {key: value for key, value in more.items() if value}
        return {"player": self.player, "do": choice.do, **given, "by": self.by}


@dataclass(frozen=True)
class Plain:
    """An option with nothing more to choose."""


@dataclass(frozen=True)
class Keep:
    locked: tuple[int, ...]


@dataclass(frozen=True)
class Range:
    min: int
    max: int


@dataclass(frozen=True)
class Price:
    amount: int


@dataclass(frozen=True)
class Barred:
    """Why a move that belongs to this phase is not open to this player."""

    reason: str


Option = Plain | Keep | Range | Price
Options = dict[MoveKind, Option | Barred]


def read_choice(given: Fields) -> Choice:
    do = fields.choice(given.get("do"), "do", MOVES)
    if do in (MoveKind.OPEN, MoveKind.BET, MoveKind.RAISE, MoveKind.STAKE):
        return Choice(do, amount=fields.integer(given.get("amount"), "amount"))
    if do is MoveKind.THROW:
        listed = fields.sequence(given.get("keep", []), "keep")
        keep = sorted(fields.integer(position, "keep", 0, DICE - 1) for position in listed)
        if len(set(keep)) < len(keep):
            raise Refused("malformed", _("“keep” names the same die twice."))
        return Choice(do, keep=tuple(keep))
    return Choice(do)


def read_move(value: object) -> Move:
    given = fields.mapping(value, "move")
    choice = read_choice(given)
    return Move(
        player=fields.integer(given.get("player"), "player"),
        choice=choice,
        dice=fields.text(given.get("dice"), "dice").upper() if choice.do is MoveKind.THROW else "",
        at=str(given.get("at", "")),
        by=fields.choice(given.get("by", By.PLAYER), "by", tuple(By)),
    )
