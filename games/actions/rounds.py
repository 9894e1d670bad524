"""Writing rounds into the history: any number of them in three statements."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from django.utils import timezone

from games.models import Bet, Round, RoundPlayer
from games.play.table import Deal, RoundEnded, RoundVoided, Terms
from games.rules.record import write_record

Ended = tuple[int, Terms, RoundEnded | RoundVoided]  # The first is the table's id.


def write_rounds(ended: Sequence[Ended]) -> None:
    rounds = Round.objects.bulk_create(_round(table, effect) for table, _, effect in ended)
    players: list[RoundPlayer] = []
    bets: list[Bet] = []
    for row, (_, terms, effect) in zip(rounds, ended, strict=True):
        dealt = list(_players(row, effect.deal, terms.private))
        players += dealt
        bets += (
            Bet(player=dealt[bet.player], kind=bet.kind, amount=bet.amount)
            for bet in effect.deal.round.bets
        )
    RoundPlayer.objects.bulk_create(players)
    Bet.objects.bulk_create(bets)


def _round(table: int, effect: RoundEnded | RoundVoided) -> Round:
    deal = effect.deal
    row = Round(
        table_id=table,
        number=deal.number,
        game=deal.round.rules.game,
        record=write_record(deal.round, deal.proof),
        started_at=datetime.fromtimestamp(deal.started, UTC),
        ended_at=timezone.now(),
    )
    if isinstance(effect, RoundVoided):
        row.void, row.voided_by_id, row.void_reason = True, effect.admin, effect.reason
    return row


def _players(row: Round, deal: Deal, private: bool) -> Iterator[RoundPlayer]:
    round = deal.round
    returned = dict([round.returned] if round.returned and not row.void else [])
    for position, (who, player) in enumerate(zip(deal.players, round.players, strict=True)):
        yield RoundPlayer(
            round_id=row.id,
            position=position,
            seat=deal.seats[position],
            user_id=who.user,
            bot=who.bot,
            dice=player.dice,
            hand=round.hand(position).kind if player.dice else "",
            net=0 if row.void else round.net(position),
            won=round.won(position),
            folded=player.folded,
            returned=returned.get(position, 0),
            table_id=row.table_id,
            game=row.game,
            private=private,
            ended_at=row.ended_at,
        )
