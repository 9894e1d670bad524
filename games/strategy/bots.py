"""What a bot does on its turn. It is given the round alone, so it sees what a player sees."""

from enum import StrEnum
from random import Random

from msgspec.structs import replace

from games.rules import flow, throwing
from games.rules.hands import Kind
from games.rules.moves import Choice, MoveKind, Option, Range, Spot
from games.rules.round import Phase, RoundState
from games.strategy import coach

CARELESS = 0.4  # How often `easy` stands without thinking.
EDGE = 1.1  # How many times an equal share `sharp` needs before it bets.


class Level(StrEnum):
    EASY = "easy"
    STEADY = "steady"
    SHARP = "sharp"


# The least bets that a level may open for or stake, each as likely as the next. Neither the opener
# nor a staker is a favourite, so the better the bot, the less it risks.
WAGERS = {
    Level.EASY: (1, 2, 3, 5, 8, 10),
    Level.STEADY: (1, 2, 2, 3, 4, 5),
    Level.SHARP: (1, 1, 1, 2, 2, 3),
}
WAGERS_IN_A_STACK = 5  # Above the least, a bot risks no more than this part of its stack.


def choose(round: RoundState, player: int, level: Level, random: Random) -> Choice:
    """A legal choice for `player`, who must be to move."""
    options = flow.legal(round)[player]
    if MoveKind.STAND in options:
        if level is Level.SHARP:
            return coach.weigh_throw(round, player).advice
        if level is Level.EASY and random.random() < CARELESS:
            return Choice(MoveKind.STAND)
        return keep_the_combination(round, player)
    if round.phase is Phase.BETS:
        if level is Level.SHARP:
            return _bet_on_the_odds(round, player, options)
        if level is Level.STEADY:
            return _bet_on_the_dice_showing(round, player, options)
        return _bet_on_a_whim(options, random)
    choice = flow.default_move(round, player)  # A first throw, an opening bet or a stake.
    if isinstance(amounts := options[choice.do], Range):
        choice = replace(choice, amount=_wager(amounts, round.stacks[player], level, random))
    if round.phase is Phase.STAKES and round.rules.layout:
        choice = replace(choice, on=_spot(round, level, random))
    return choice


def _wager(amounts: Range, stack: int, level: Level, random: Random) -> int:
    wanted = amounts.min * random.choice(WAGERS[level])
    return max(amounts.min, min(wanted, amounts.max, stack // WAGERS_IN_A_STACK))


def _spot(round: RoundState, level: Level, random: Random) -> Spot:
    if level is Level.SHARP:
        return coach.weigh_spots(round).best
    return Spot.WIN if level is Level.STEADY else random.choice(list(Spot))


def keep_the_combination(round: RoundState, player: int) -> Choice:
    """The obvious choice, whatever the others have."""
    dice, wild, made = round.players[player].dice, round.rules.wild, round.hand(player)
    locked = throwing.locked(round, player)
    if wild in set(dice):
        # Wild dice make four of a kind so likely that a straight or a full house is worth less.
        others = [face for face in round.rules.face_order if face != wild]
        faces = wild + max(others, key=dice.count)
    else:
        faces = "" if made.kind is Kind.HIGH_DIE else made.faces
    keep = tuple(n for n, face in enumerate(dice) if face in faces or n in locked)
    return Choice(MoveKind.STAND) if keep == throwing.ALL_FIVE else Choice(MoveKind.THROW, keep)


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
