"""Conditions that several commands share. Each raises `Refused`."""

from games.play.seat import Seat
from games.play.table import Table
from games.rules.refusal import Refused
from games.rules.refusal import gettext_noop as _


def not_finished(table: Table) -> None:
    if table.ending:
        raise Refused("finished", _("This game is over."))


def seated(table: Table, user: int) -> Seat:
    not_finished(table)
    if not (seat := table.seat_of(user)):
        raise Refused("not_seated", _("You are only watching. Take a seat to play."))
    return seat


def hosting(table: Table, user: int) -> None:
    not_finished(table)
    if not table.host or table.host.user != user:
        raise Refused("not_host", _("Only the host can do that."))


def joinable(table: Table) -> None:
    not_finished(table)
    if table.match_begun:
        raise Refused("match_begun", _("This match has begun, so nobody can join it."))


def not_removed(table: Table, user: int | None) -> None:
    if user in table.removed:
        raise Refused("removed", _("The host has removed you from this table."))


def occupied(table: Table, number: int) -> Seat:
    if not (seat := table.seat(number)):
        raise Refused("empty_seat", _("Nobody is in that seat."))
    return seat


def current(table: Table, turn: str) -> None:
    if turn != table.turn:
        raise Refused("stale_turn", _("That decision has already been made."))
