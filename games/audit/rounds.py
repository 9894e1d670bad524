"""Every stored round against a replay of its record."""

from collections.abc import Iterator

from django.db.models import Prefetch
from django.utils.translation import gettext as _

from games.models import Round, Table
from games.rules.record import read_record, replay
from games.rules.refusal import Refused
from games.rules.round import RoundState

BATCH = 500


def faults() -> Iterator[str]:
    tables = Prefetch("table", Table.objects.only("code", "private"))
    rows = Round.objects.prefetch_related(tables, "players__bets")
    for row in rows.order_by("id").iterator(BATCH):
        for fault in _faults(row):
            text = _("Table %(code)s, round %(number)s: %(fault)s")
            yield text % {"code": row.table.code, "number": row.number, "fault": fault}


def _faults(row: Round) -> Iterator[str]:
    try:
        record = read_record(row.record) if row.void else replay(row.record)
    except Refused as refusal:
        yield refusal.translated(_)
        return
    if not record.proof:
        yield _("It has no proof.")
    if row.void and record.round.finished:
        yield _("It is void, but was played to its end.")
    if row.game != record.round.rules.game:
        yield _("Its game is not the one in its record.")
    if _stored_players(row) != _replayed_players(record.round):
        yield _("Its players' dice, hands or winnings differ from the replay.")
    repeated = {(p.table_id, p.game, p.private, p.ended_at) for p in row.players.all()}
    if repeated - {(row.table_id, record.round.rules.game, row.table.private, row.ended_at)}:
        yield _("Its players are filed under another table, game, privacy or time.")
    if _stored_bets(row) != [(bet.player, bet.kind, bet.amount) for bet in record.round.bets]:
        yield _("Its bets differ from the replay.")


def _stored_players(row: Round) -> dict[int, tuple[object, ...]]:
    return {
        p.position: (p.dice, p.hand, p.net, p.won, p.folded, p.returned) for p in row.players.all()
    }


def _replayed_players(round: RoundState) -> dict[int, tuple[object, ...]]:
    returned = dict([round.returned] if round.returned and round.finished else [])
    return {
        position: (
            player.dice,
            round.hand(position).kind if player.dice else "",
            round.net(position) if round.finished else 0,
            round.won(position),
            player.folded,
            returned.get(position, 0),
        )
        for position, player in enumerate(round.players)
    }


def _stored_bets(row: Round) -> list[tuple[int, str, int]]:
    bets = {b.id: (p.position, b.kind, b.amount) for p in row.players.all() for b in p.bets.all()}
    return [bets[key] for key in sorted(bets)]
