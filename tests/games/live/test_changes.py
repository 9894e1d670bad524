"""A table that is kept in the process, and changes that are saved together."""

import asyncio
import time

from django.core.management import call_command
from django.db import connection, connections

from games.actions import store
from games.live import postgres
from games.play.commands.playing import Play
from games.play.step import Change, step
from games.rules.moves import Choice, Do
from tests.builders import first_wins, make_user, move, started_table
from tests.sockets import moves


def test_a_move_is_not_refused_for_a_stale_kept_table(join):
    north, east = make_user(), make_user()
    table = started_table(north, east)
    first, second = join(table, north), join(table, east)
    first.do("throw")
    move(table, north, "stand")  # In this process, so the server's kept table is behind.
    second.until(moves(2))
    assert len(second.do("throw")["round"]["moves"]) == 3


def test_a_stale_kept_table_overwrites_nothing(join):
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
    command = Play(users[1].id, before.turn, Choice(Do.THROW))
    return table, Change(before, *step(before, command, time.time(), "00" * 32))


async def save_together(changes):
    async with await postgres.connect() as database:
        return await store.save_together(database, changes)


def test_a_batch_saves_what_it_can_and_passes_over_the_stale_and_the_locked(live_db):
    users = [make_user(), make_user()]
    tables, changes = zip(*(last_move(users) for _ in range(4)), strict=True)
    move(tables[0], users[1], "throw")
    other = connections.create_connection(connection.alias)
    other.set_autocommit(False)
    other.cursor().execute("SELECT FROM games_table WHERE id = %s FOR UPDATE", [tables[1].id])
    saved = asyncio.run(save_together(changes))
    other.rollback()
    other.close()

    assert saved == {tables[2].code, tables[3].code}
    assert [table.rounds.count() for table in tables] == [1, 0, 1, 1]
    assert list(tables[3].seats.order_by("number").values_list("stack", flat=True)) == [101, 99]
    call_command("audit")
