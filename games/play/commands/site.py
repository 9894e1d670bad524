"""What the site itself asks: the clock's tick, an admin's close, and bookkeeping."""

import re
from dataclasses import dataclass, replace

from games.play import chips, dealing
from games.play.commands import checks
from games.play.commands.seating import sit_out
from games.play.lineup import Status, status
from games.play.table import MAX_NAME, Ending, Note, RoundVoided, Seat, Table, Who
from games.play.timing import deadline, movers, stand_ups
from games.play.upkeep import finish

MOST_TIMEOUTS = 2  # In a row, before a player is sat out.


@dataclass(frozen=True)
class Tick:
    """Do whatever has fallen due, which may be nothing."""

    up_since: float = 0  # Since when the site has been reachable without a break.

    def apply(self, table: Table, now: float) -> Table:
        for seat, at in stand_ups(table):
            if now >= at:
                table = chips.pay_out(table, seat)
        if now < deadline(table):
            return table
        if status(table) is Status.WAITING:
            return finish(table, Ending.IDLE)
        if table.in_play and table.since < self.up_since:
            return replace(table, since=self.up_since).causing(Note.TIME_GIVEN_BACK)
        for seat in movers(table):
            table = dealing.move_quietly(_count_timeout(table, seat), seat, now)
        return table


def _count_timeout(table: Table, seat: Seat) -> Table:
    if seat.who.level:
        return table
    seat = replace(seat, timeouts=seat.timeouts + 1)
    return sit_out(table, seat) if seat.timeouts >= MOST_TIMEOUTS else table.with_seat(seat)


@dataclass(frozen=True)
class Close:
    """Void the round in play, and send every chip home."""

    admin: int | None
    reason: str

    def apply(self, table: Table, now: float) -> Table:
        checks.not_finished(table)
        if deal := table.in_play:
            deal = replace(deal, void=True)
            table = replace(table, deal=deal).causing(RoundVoided(deal, self.admin, self.reason))
        return finish(table, Ending.ADMIN)


@dataclass(frozen=True)
class OfferRematch:
    code: str

    def apply(self, table: Table, now: float) -> Table:
        return replace(table, rematch=self.code)


@dataclass(frozen=True)
class Rename:
    """Put a user's new name wherever the table has their old one."""

    who: Who
    old_name: str

    def apply(self, table: Table, now: float) -> Table:
        def renamed(who: Who) -> Who:
            return self.who if who.key == self.who.key else who

        deal = table.deal
        word = rf"(?<![\w.-]){re.escape(self.old_name)}(?![\w.-])"
        name = re.sub(word, self.who.name, table.terms.name)[:MAX_NAME]
        return replace(
            table,
            terms=replace(table.terms, name=name),
            host=table.host and renamed(table.host),
            seats=tuple(replace(seat, who=renamed(seat.who)) for seat in table.seats),
            scores=tuple(replace(score, who=renamed(score.who)) for score in table.scores),
            deal=deal and replace(deal, players=tuple(map(renamed, deal.players))),
        )
