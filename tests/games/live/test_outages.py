from dataclasses import replace

from games.actions import store
from games.models import Event
from tests.builders import make_user, started_table
from tests.sockets import moves


def test_the_clock_moves_for_an_absent_player(join):
    table = started_table(make_user(), make_user(), seconds=1)
    made = join(table).until(moves(2))["round"]["moves"]
    assert [(move["do"], move["by"]) for move in made[:2]] == [
        ("throw", "clock"),
        ("stand", "clock"),
    ]


def test_a_server_killed_in_mid_turn_loses_nothing_and_the_clock_runs_on(join, server):
    north = make_user()
    table = started_table(north, make_user(), seconds=60)
    before = join(table, north).do("throw")
    server.kill()
    server.start()
    socket = join(table, north)
    assert (socket.state["round"], socket.state["turn"]) == (before["round"], before["turn"])
    assert 0 < socket.state["due_in"] < before["due_in"]

    state = store.load(table.code)
    store.save(state, replace(state, deal=replace(state.deal, seconds=1)), ())
    assert socket.until(moves(2))["round"]["moves"][1]["by"] == "clock"


def test_after_the_site_has_been_down_a_player_gets_their_time_back(join, server, redis_server):
    table = started_table(make_user(), make_user(), seconds=60)
    server.stop()
    state = store.load(table.code)
    store.save(state, replace(state, since=state.since - 3600), ())
    redis_server.flush()  # As an hour would have.
    server.start()
    state = join(table).until(lambda state: state["due_in"] > 0)
    assert state["round"]["moves"] == []
    assert table.events.filter(kind=Event.Kind.TIME_GIVEN_BACK).exists()


def test_a_move_made_while_redis_is_down_stands_and_reaches_everyone(join, redis_server):
    north = make_user()
    table = started_table(north, make_user())
    player, watcher = join(table, north), join(table)
    with redis_server.stopped():
        player.send("throw")
        watcher.until(moves(1))
    player.until(moves(1))
    player.send("say", text="Back again")
    assert (
        watcher.next("chat", lambda frame: frame["messages"])["messages"][0]["text"] == "Back again"
    )
