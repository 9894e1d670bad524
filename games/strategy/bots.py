"""What a bot does on its turn. It is given the round alone, so it sees what a player sees."""

from enum import StrEnum
from random import Random

from msgspec.structs import replace

from games.rules import flow
from games.rules.hands import Kind
from games.rules.moves import Choice, Keep, MoveKind, Option, Range, Spot
from games.rules.round import Phase, RoundState
from games.rules.throwing import ALL_FIVE
from games.strategy import coach

CARELESS = 0.4  # How often `easy` stands without thinking.
EDGE = 1.1  # How many times an equal share `sharp` needs before it bets.


class Level(StrEnum):
    EASY = "easy"
    STEADY = "steady"
    SHARP = "sharp"


def choose(round: RoundState, player: int, level: Level, random: Random) -> Choice:
    """A legal choice for `player`, who must be to move."""
    options = flow.legal(round)[player]
    throw = options.get(MoveKind.THROW)
    if MoveKind.STAND in options and isinstance(throw, Keep):
        if level is Level.SHARP:
            return coach.weigh_throw(round, player).advice
        if level is Level.EASY and random.random() < CARELESS:
            return Choice(MoveKind.STAND)
        return _keep_the_combination(round, player, throw.locked)
    if round.phase is Phase.BETS:
        if level is Level.SHARP:
            return _bet_on_the_odds(round, player, options)
        if level is Level.STEADY:
            return _bet_on_the_dice_showing(round, player, options)
        return _bet_on_a_whim(options, random)
    if round.phase is Phase.STAKES and round.rules.layout:
        return replace(flow.default_move(round, player), on=_spot(round, level, random))
    # A first throw, an opening bet or a stake. Neither the opener nor a staker is a favourite.
    return flow.default_move(round, player)


def _spot(round: RoundState, level: Level, random: Random) -> Spot:
    if level is Level.SHARP:
        return coach.weigh_spots(round).best
    return Spot.WIN if level is Level.STEADY else random.choice(list(Spot))


def _keep_the_combination(round: RoundState, player: int, locked: tuple[int, ...]) -> Choice:
    dice, wild, made = round.players[player].dice, round.rules.wild, round.hand(player)
    if wild in set(dice):
        # Wild dice make four of a kind so likely that a straight or a full house is worth less.
        others = [face for face in round.rules.face_order if face != wild]
        faces = wild + max(others, key=dice.count)
    else:
        faces = "" if made.kind is Kind.HIGH_DIE else made.faces
    keep = tuple(n for n, face in enumerate(dice) if face in faces or n in locked)
    return Choice(MoveKind.STAND) if keep == ALL_FIVE else Choice(MoveKind.THROW, keep)


def _bet_on_a_whim(options: dict[MoveKind, Option], random: Random) -> Choice:
    return _bet(options, push=random.random() < 0.25, stay=random.random() < 0.8)


def _bet_on_the_dice_showing(
    round: RoundState, player: int, options: dict[MoveKind, Option]
) -> Choice:
    """Bet with the best hand, and fold when more than one kind of hand behind it."""
    mine = round.hand(player).strength
    theirs = max(round.hand(other).strength for other in round.still_in if other != player)
    return _bet(options, push=mine > theirs, stay=theirs[0] - mine[0] <= 1)


def _bet_on_the_odds(round: RoundState, player: int, options: dict[MoveKind, Option]) -> Choice:
    """All dice are in view, so there is nothing to hide and no use in bluffing."""
    odds = coach.weigh_call(round, player)
    return _bet(options, push=odds.chance * len(round.still_in) > EDGE, stay=odds.worth_calling)


def _bet(options: dict[MoveKind, Option], push: bool, stay: bool) -> Choice:
    for do in MoveKind.BET, MoveKind.RAISE:
        if push and isinstance(amounts := options.get(do), Range):
            return Choice(do, amount=amounts.max)
    if MoveKind.CHECK in options:
        return Choice(MoveKind.CHECK)
    return Choice(MoveKind.CALL if push or stay else MoveKind.FOLD)
