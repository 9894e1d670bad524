"""A table that is remembered in the process, and changes that are saved together."""

import asyncio
import time
from types import SimpleNamespace
from unittest.mock import AsyncMock

import pytest
from django.core.management import call_command
from django.db import connection, connections
from psycopg import OperationalError

from games.frames.publish import table_group
from games.live import batches, changes, postgres
from games.models import PlayerDay
from games.play.commands.playing import Play
from games.play.commands.seating import SitOut
from games.play.step import Change, step
from games.rules.hand_ranks import hand_rank
from games.rules.moves import Choice, MoveKind
from games.rules.refusal import Refused
from games.store import saving
from games.store.loading import load
from tests.builders import first_wins, make_user, move, started_table
from tests.sockets import moves


def test_a_move_is_not_refused_for_a_stale_remembered_table(join):
    north, east = make_user(), make_user()
    table = started_table(north, east)
    first, second = join(table, north), join(table, east)
    first.do("throw")
    move(table, north, "stand")  # In this process, so the server's remembered table is behind.
    second.until(moves(2))
    assert len(second.do("throw")["round"]["moves"]) == 3


def test_a_stale_remembered_table_overwrites_nothing(join):
    north = make_user()
    table = started_table(north, make_user())
    socket = join(table, north)
    socket.do("throw")
    move(table, north, "throw")
    socket.until(moves(2))
    assert len(socket.do("sit_out")["round"]["moves"]) == 2


def last_move(users):
    """A change, not yet saved, that ends a round of one throw each."""
    table = started_table(*users, rules={"throws": 1}, hands=first_wins)
    before = move(table, users[0], "throw")
    command = Play(users[1].id, before.turn, Choice(MoveKind.THROW))
    return table, Change(before, *step(before, command, time.time(), "00" * 32))


async def save_together(batch):
    async with await postgres.connect() as database:
        return await saving.save_together(database, batch)


def test_a_batch_saves_what_it_can_and_passes_over_the_stale_and_the_locked(live_db):
    users = [make_user(), make_user()]
    tables, batch = zip(*(last_move(users) for _ in range(4)), strict=True)
    move(tables[0], users[1], "throw")
    other = connections.create_connection(connection.alias)
    other.set_autocommit(False)
    other.cursor().execute("SELECT FROM games_table WHERE id = %s FOR UPDATE", [tables[1].id])
    try:
        saved = asyncio.run(save_together(batch))
    finally:
        other.rollback()
        other.close()

    assert saved == {tables[2].code, tables[3].code}
    assert [table.rounds.count() for table in tables] == [1, 0, 1, 1]
    assert list(tables[3].seats.order_by("number").values_list("stack", flat=True)) == [101, 99]
    call_command("audit")


def test_a_players_rounds_in_one_batch_add_up_and_keep_the_best_hand(live_db):
    users = [make_user(), make_user()]
    batch = [last_move(users[::way])[1] for way in (1, -1)]  # The same dice, so each wins one.
    asyncio.run(save_together(batch))
    best = hand_rank(batch[0].after.deal.round.players[0].dice, "poker_dice")
    days = PlayerDay.objects.filter(user__in=users)
    assert list(days.values_list("rounds", "wins", "net", "best_hand")) == [(2, 1, 0, best)] * 2


@pytest.fixture
def announced(monkeypatch):
    """The group of each snapshot that a batch announces."""
    groups = []

    async def announce(events):
        groups.extend(event["group"] for event in events)

    monkeypatch.setattr(batches.hub, "announce", announce)
    return groups


@pytest.fixture
def together(live_db, announced, monkeypatch):
    """Awaits its arguments at once, with batches of this test's own. Gives results and errors."""

    async def gather(awaitables):
        return await asyncio.gather(*awaitables, return_exceptions=True)

    with asyncio.Runner() as runner:
        database = runner.run(postgres.connect())
        monkeypatch.setattr(postgres, "connect", AsyncMock(return_value=database))
        for name in "_moves", "_round_ends":
            monkeypatch.setattr(batches, name, batches.Batches())
        yield lambda *awaitables: runner.run(gather(awaitables))
        runner.run(database.close())


def test_a_change_that_its_batch_passed_over_is_neither_confirmed_nor_announced(
    together, announced
):
    users = [make_user(), make_user()]
    (overtaken, stale), (table, fresh) = last_move(users), last_move(users)
    move(overtaken, users[1], "throw")
    assert together(batches.save(stale), batches.save(fresh)) == [False, True]
    assert announced == [table_group(table.code)]


class TestCommandsThatArriveTogether:
    @pytest.fixture(autouse=True)
    def one_throw_from_the_end(self, together):
        north, self.east = make_user(), make_user()
        self.table = started_table(north, self.east, rules={"throws": 1}, hands=first_wins)
        self.queue = changes.queue_at(self.table.code)
        together(self.queue.change(Play(north.id, "1.0", Choice(MoveKind.THROW))))  # This loads it.
        self.last_throw = Play(self.east.id, "1.1", Choice(MoveKind.THROW))

    def test_they_are_one_save_that_keeps_the_round_which_the_first_ended(
        self, together, announced
    ):
        together(self.queue.change(self.last_throw), self.queue.change(SitOut(self.east.id)))
        assert announced == [table_group(self.table.code)]
        assert load(self.table.code).seat_of(self.east.id).out_from == 2
        assert self.table.rounds.count() == 1
        assert self.east.seats.get().stack == 99

    def test_one_that_is_refused_is_told_so_and_the_others_are_done(self, together):
        commands = self.last_throw, self.last_throw, SitOut(self.east.id)
        first, second, third = together(*map(self.queue.change, commands))
        assert isinstance(second, Refused)
        assert (first.turn, second.code) == ("1.end", "stale_turn")
        assert third.seat_of(self.east.id).out_from == 2


@pytest.mark.parametrize(("committed", "answer"), [(True, "unconfirmed"), (False, None)])
def test_a_batch_that_loses_its_connection_makes_its_move_once_and_claims_no_more(
    live_db, monkeypatch, committed, answer
):
    north = make_user()
    table = started_table(north, make_user())

    async def cut_off(database, batch):
        if committed:
            await saving.save_together(database, batch)
        await database.close()
        raise OperationalError

    async def throw_twice():
        queue, state = changes.queue_at(table.code), SimpleNamespace(turn="1.0")
        try:
            for _ in range(2):  # The first goes the long way, which loads the table.
                state = await queue.change(Play(north.id, state.turn, Choice(MoveKind.THROW)))
        except Refused as refusal:
            return refusal.code

    monkeypatch.setattr(batches, "save_together", cut_off)
    assert asyncio.run(throw_twice()) == answer
    assert len(load(table.code).deal.round.moves) == 2


def test_the_batches_take_the_role_that_the_databases_address_names(live_db, monkeypatch):
    async def role():
        async with await postgres.connect() as database:
            return await (await database.execute("SELECT current_user")).fetchone()

    connection.ensure_connection()
    monkeypatch.setitem(connection.settings_dict["OPTIONS"], "assume_role", "pg_monitor")
    assert asyncio.run(role()) == ("pg_monitor",)
