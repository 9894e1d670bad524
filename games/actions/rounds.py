"""Writing a round into the history."""

from datetime import UTC, datetime

from django.utils import timezone

from games.models import Bet, Round, RoundPlayer, Table
from games.play.table import Deal, RoundVoided
from games.rules.record import write_record


def write_round(table: Table, deal: Deal, voided: RoundVoided | None = None) -> None:
    round = deal.round
    row = Round.objects.create(
        table=table,
        number=deal.number,
        game=round.rules.game,
        record=write_record(round, deal.proof),
        started_at=datetime.fromtimestamp(deal.started, UTC),
        ended_at=timezone.now(),
        void=voided is not None,
        voided_by_id=voided.admin if voided else None,
        void_reason=voided.reason if voided else "",
    )
    returned = dict([round.returned] if round.returned and not voided else [])
    players = RoundPlayer.objects.bulk_create(
        RoundPlayer(
            round=row,
            position=position,
            seat=deal.seats[position],
            user_id=who.user,
            bot=who.bot,
            dice=round.players[position].dice,
            hand=round.hand(position).kind if round.players[position].dice else "",
            net=0 if voided else round.net(position),
            won=round.won(position),
            folded=round.players[position].folded,
            returned=returned.get(position, 0),
            table=table,
            game=row.game,
            private=table.private,
            ended_at=row.ended_at,
        )
        for position, who in enumerate(deal.players)
    )
    Bet.objects.bulk_create(
        Bet(player=players[bet.player], kind=bet.kind, amount=bet.amount) for bet in round.bets
    )
