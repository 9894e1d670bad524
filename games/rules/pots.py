"""The showdown: cutting the pots, breaking ties and paying the winners."""

from msgspec.structs import replace

from games.rules.hands import hand
from games.rules.house_rules import HouseRules, Ties
from games.rules.round import Phase, Pot, RoundState


def showdown(round: RoundState) -> RoundState:
    if not round.pots:
        round = _cut(round)
    pots = tuple(_compare(round, pot) if len(pot.winners) > 1 else pot for pot in round.pots)
    round = replace(round, pots=pots)
    if round.rules.ties is Ties.REROLL and any(len(pot.winners) > 1 for pot in pots):
        phases = (*round.phases, Phase.TURNS, Phase.SHOWDOWN)
        return replace(round, phases=phases, rerolls=round.rerolls + 1)
    for pot in pots:
        for player, share in shares(pot).items():
            round = round.award(player, share)
    return round


def _compare(round: RoundState, pot: Pot) -> Pot:
    winners = best(round, pot.winners)
    losers = tuple(player for player in pot.winners if player not in winners)
    return replace(
        pot,
        winners=winners,
        dice=round.players[winners[0]].dice,
        beaten=round.players[best(round, losers)[0]].dice if losers else "",
        rerolled=round.rerolls > 0,
    )


def best(round: RoundState, players: tuple[int, ...]) -> tuple[int, ...]:
    strengths = {player: round.hand(player).strength for player in players}
    strongest = max(strengths.values())
    return tuple(player for player in players if strengths[player] == strongest)


def kicker(pot: Pot, rules: HouseRules) -> str | None:
    """The face that won the pot, where the combinations were level."""
    if not pot.beaten:
        return None
    won, lost = hand(pot.dice, rules), hand(pot.beaten, rules)
    if (won.kind, won.faces) != (lost.kind, lost.faces):
        return None
    pairs = zip(won.kickers, lost.kickers, strict=False)
    return next((face for face, other in pairs if face != other), None)


def shares(pot: Pot) -> dict[int, int]:
    """Equal parts, and the odd chips one each in playing order."""
    share, odd = divmod(pot.amount, len(pot.winners))
    return {player: share + (place < odd) for place, player in enumerate(pot.winners)}


def _cut(round: RoundState) -> RoundState:
    paid = [player.paid for player in round.players]
    matched, most = sorted(paid)[-2:]
    if most > matched:
        # What nobody matched is no pot, and taking it back is no win.
        player = paid.index(most)
        round = replace(round.award(player, most - matched), returned=(player, most - matched))
        paid[player] = matched

    pots, floor = [], 0
    for level in sorted({paid[player] for player in round.still_in}):
        amount = sum(min(chips, level) - min(chips, floor) for chips in paid)
        players = tuple(player for player in round.still_in if paid[player] >= level)
        pots.append(Pot(amount, players, winners=players))
        floor = level
    return replace(round, pots=tuple(pots))
