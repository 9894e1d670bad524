"""Chat and presence."""

from games.actions import chat, moderation
from games.models import Message, Report
from tests.builders import make_table, make_user, started_table
from tests.server import wait_until


def texts(frame):
    return [message["text"] for message in frame["messages"]]


def test_chat_reaches_everyone_and_latecomers_without_changing_the_version(join):
    north = make_user()
    table = make_table(north)
    speaker, guest = join(table, north), join(table)
    speaker.send("say", text="  <b>Good</b>\n luck 🎲 ")
    assert texts(guest.next("chat", texts)) == ["<b>Good</b> luck 🎲"]
    late = join(table)
    assert texts(late.next("chat")) == ["<b>Good</b> luck 🎲"]
    assert late.state["version"] == 0
    assert guest.refusal("say", text="Hello")["code"] == "signed_out"


def test_chat_has_limits(join):
    north = make_user()
    socket = join(make_table(north), north)
    assert socket.refusal("say", text="x" * 301)["code"] == "too_long"
    assert socket.refusal("say", text="\u202eneve ton")["code"] == "malformed"
    for _ in range(6):
        socket.send("say", text="x" * 300)
    assert socket.refusal("say", text="One more")["code"] == "too_fast"
    assert north.messages.count() == 6


def test_a_reported_message_can_be_hidden_from_every_page(join):
    north, east = make_user(), make_user()
    table = make_table(north)
    chat.say(table.code, north, "Rude")
    message = Message.objects.get(table=table)
    assert (
        join(make_table(east), east).refusal("report", message=message.id)["code"] == "no_message"
    )

    socket = join(table, east)
    socket.send("report", message=message.id)
    socket.next("reported")
    assert Report.objects.get(message=message, open=True).reporter == east
    moderation.hide(Message.objects.filter(id=message.id))
    assert socket.next("chat") == {"type": "chat", "history": True, "messages": []}


def test_a_player_is_away_once_their_last_tab_at_that_table_closes(join):
    north, east = make_user(), make_user()
    table = started_table(north, east)
    tabs = [join(table, north), join(table, north)]
    join(make_table(north), north)
    watcher = join(table)
    assert watcher.next("presence") == {"type": "presence", "here": [north.username], "guests": 1}
    tabs[0].close()
    join(table)
    assert watcher.next("presence", lambda frame: frame["guests"] == 2)["here"] == [north.username]
    tabs[1].close()
    assert watcher.next("presence")["here"] == []
    wait_until(lambda: table.events.filter(user=north, kind="disconnected").count() == 2)
