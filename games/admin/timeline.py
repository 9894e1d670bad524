"""All that happened in one round, in order of time, for settling a dispute."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from games.models import Event, Round
from games.rules.moves import By, MoveKind
from games.rules.round import RoundState

MOVES = {
    MoveKind.THROW: _("Threw"),
    MoveKind.STAND: _("Stood"),
    MoveKind.OPEN: _("Opened for %(amount)s"),
    MoveKind.CHECK: _("Checked"),
    MoveKind.BET: _("Bet %(amount)s"),
    MoveKind.CALL: _("Called %(paid)s"),
    MoveKind.RAISE: _("Raised by %(amount)s"),
    MoveKind.FOLD: _("Folded"),
    MoveKind.STAKE: _("Staked %(amount)s"),
}
MAKERS = {
    By.PLAYER: _("The player"),
    By.BOT: _("The bot"),
    By.CLOCK: _("The clock"),
    By.LEAVING: _("The table: they had left"),
}


@dataclass(frozen=True)
class Line:
    at: datetime
    kind: str  # "round", "event", "chat", or who made a move.
    who: str
    what: str
    kept: str = ""
    dice: str = ""
    made_by: str = ""


def timeline(row: Round, round: RoundState, with_chat: bool) -> list[Line]:
    during = [*_moves(row, round), *_events(row), *(_chat(row) if with_chat else ())]
    end = gettext("The round was voided") if row.void else gettext("The round ended")
    return [
        *_already_away(row),
        Line(row.started_at, "round", "", gettext("The round began")),
        *sorted(during, key=lambda line: line.at),
        Line(row.ended_at, "round", str(row.voided_by or ""), end),
    ]


def _moves(row: Round, round: RoundState) -> Iterator[Line]:
    names = {player.position: str(player) for player in row.players.all()}
    paid = {(bet.moves, bet.player): bet.amount for bet in round.bets}
    for number, move in enumerate(round.moves, start=1):
        amounts = {"amount": move.amount, "paid": paid.get((number, move.player))}
        yield Line(
            at=datetime.fromisoformat(move.at) if move.at else row.started_at,
            kind=move.by,
            who=names[move.player],
            what=MOVES[move.do] % amounts,
            kept="".join(move.dice[position] for position in move.keep),
            dice=move.dice,
            made_by=str(MAKERS[move.by]),
        )


def _events(row: Round) -> Iterator[Line]:
    events = row.table.events.filter(at__range=(row.started_at, row.ended_at))
    return map(_event, events.select_related("user").order_by("id"))


def _already_away(row: Round) -> list[Line]:
    """The disconnections of those who had not come back when the round began."""
    users = [player.user_id for player in row.players.all()]
    earlier = row.table.events.filter(user__in=users, at__lt=row.started_at)
    latest = earlier.order_by("user", "-at").distinct("user").select_related("user")
    away = (_event(event) for event in latest if event.kind == Event.Kind.DISCONNECTED)
    return sorted(away, key=lambda line: line.at)


def _event(event: Event) -> Line:
    return Line(event.at, "event", str(event.user or ""), str(event))


def _chat(row: Round) -> Iterator[Line]:
    messages = row.table.messages.filter(said_at__range=(row.started_at, row.ended_at))
    for message in messages.select_related("author").order_by("id"):
        text = gettext("Said “%(text)s” (hidden)") if message.hidden else gettext("Said “%(text)s”")
        yield Line(message.said_at, "chat", str(message.author), text % {"text": message.text})
