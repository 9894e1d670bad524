"""Nobody misses a turn, and nobody loses chips to the interface."""

import json
import re

import pytest
from playwright.sync_api import expect

from games.actions import chat
from games.actions.change import change
from games.models import Report
from games.play.commands.hosting import Remove
from games.store.loading import load
from tests.builders import (
    balance,
    finish_round,
    first_wins,
    make_table,
    make_user,
    move,
    play_rounds,
    sit,
    started_table,
)
from tests.server import wait_until

from .pages import PHONE
from .players import answer, button, live, menu, seat


@pytest.fixture
def users(server):
    return make_user(), make_user()


def made(table):
    return [move.do for move in load(table.code).deal.round.moves]


def betting_table(users):
    """With the first player to check or bet."""
    table = started_table(*users, variant="poker-dice-betting")
    move(table, users[0], "open", amount=1)
    for user in users:
        move(table, user, "throw")
    return table


def record_sends(page):
    page.sent = []
    page.on(
        "websocket",
        lambda socket: socket.on(
            "framesent", lambda text: page.sent.append(json.loads(text)["do"])
        ),
    )


def test_a_button_that_has_just_changed_its_meaning_ignores_clicks(visit, users):
    table = betting_table(users)
    page = live(visit(table.get_absolute_url(), users[0], before=record_sends))
    # Click every button of the bar at the very moment that Call appears.
    page.evaluate("""() => new MutationObserver((_, observer) => {
        if (!document.querySelector("#buttons").textContent.includes("Call")) return;
        observer.disconnect();
        for (const button of document.querySelectorAll("#bar button")) button.click();
    }).observe(document.querySelector("#buttons"), { childList: true, subtree: true })""")
    button(page, "Check").click()
    expect(page.locator("#headline")).to_contain_text("to move")
    move(table, users[1], "bet", amount=10)
    expect(button(page, "Call 10")).to_be_enabled()
    assert page.sent == ["check"]


def test_a_press_that_began_on_the_last_decision_does_nothing(visit, users):
    table = started_table(*users)
    page = live(visit(table.get_absolute_url(), users[0], before=record_sends))
    button(page, "Throw").hover()
    page.mouse.down()
    move(table, users[0], "throw")
    expect(button(page, "Throw 5 dice")).to_be_enabled()
    page.mouse.up()
    button(page, "Stand").click()
    expect(page.locator("#headline")).to_contain_text("to move")
    assert page.sent == ["stand"]


def test_folding_when_checking_is_free_asks_first(visit, users):
    table = betting_table(users)
    page = live(visit(table.get_absolute_url(), users[0]))
    button(page, "Fold").click()
    answer(page, "Check instead")
    expect(page.locator("#headline")).to_contain_text("to move")
    assert made(table)[-1] == "check"


def test_a_round_is_played_by_keyboard_and_read_out(visit, users):
    table = started_table(*users, variant="poker-dice-betting-split")
    page = live(visit(table.get_absolute_url(), users[0]))

    def press(keys, when):
        expect(button(page, when)).to_be_enabled()
        for key in keys:
            page.keyboard.press(key)

    press(["b", "4", "Enter"], when="Open")
    press("t", when="Throw")
    expect(page.locator("#announcer")).to_contain_text("You threw")
    move(table, users[1], "throw")
    press("m", when="Bet 10")
    expect(page.locator("#announcer")).to_contain_text("You bet 10")
    move(table, users[1], "call")
    expect(page.locator("#announcer")).to_contain_text("called 10")
    expect(page.locator("#announcer")).to_contain_text("Your throw, 2 of 3")
    press("133t", when="Stand")
    expect(page.locator("#announcer")).to_contain_text("You kept")
    assert load(table.code).deal.round.moves[-1].keep == (0,)
    finish_round(table)
    expect(page.locator("#announcer")).to_contain_text(re.compile("(won|split) 28"))
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Keyboard shortcuts")


def test_your_turn_shows_in_the_title_and_icon_and_chimes_unless_muted(visit, users):
    table = started_table(*users, rules={"ties": "split"})
    count_tones = """window.tones = 0;
        OscillatorNode.prototype.start = () => window.tones++;
        OscillatorNode.prototype.stop = () => {}"""
    page = live(
        visit(
            table.get_absolute_url(),
            users[1],
            before=lambda page: page.add_init_script(count_tones),
        )
    )
    expect(page).to_have_title("Friday table · Five Aces")
    page.locator("h1").click()
    finish_round(table, until=users[1])
    expect(page).to_have_title("Your turn · Friday table · Five Aces")
    expect(page.locator("link[rel=icon]")).to_have_attribute("href", re.compile("icon-turn"))
    assert page.evaluate("tones") == 2

    finish_round(table)
    menu(page, "Mute the sound")
    play_rounds(table, 1)
    expect(page.locator("#headline")).to_have_text("Round 2 is over")
    assert page.evaluate("tones") == 2


def test_two_tabs_and_a_reload_stay_in_step_and_leave_picks_and_text_alone(visit, users):
    table = started_table(*users)
    first, second = (live(visit(table.get_absolute_url(), users[0])) for _ in range(2))
    button(first, "Throw").click()
    second.get_by_role("button", name="die 3").click()
    second.get_by_label("Chat message").fill("Half a sent")
    sit(table, make_user())
    expect(second.locator(".seat + .seat")).to_have_count(2)
    expect(second.get_by_label("Chat message")).to_be_focused()
    expect(second.get_by_label("Chat message")).to_have_value("Half a sent")
    button(second, "Throw 4 dice").click()
    expect(first.locator("#headline")).to_have_text("Your throw, 3 of 3")
    first.reload()
    expect(first.get_by_role("button", name="die 3, locked")).to_be_visible()


def test_a_phone_that_slept_shows_the_present_and_sends_no_old_move(visit, users):
    table = started_table(*users)
    asleep, sent = [], []

    def sleep_through(route):
        server = route.connect_to_server()
        server.on_message(lambda text: route in asleep or route.send(text))
        route.on_message(sent.append)
        page_sockets.append(route)

    page_sockets = []
    page = live(
        visit(
            table.get_absolute_url(),
            users[0],
            PHONE,
            before=lambda page: page.route_web_socket(re.compile("/ws/"), sleep_through),
        )
    )
    expect(button(page, "Throw")).to_be_enabled()
    asleep.extend(page_sockets)
    play_rounds(table, 2)
    # A minute has passed, and the very first thing on waking is a tap on the old button.
    page.evaluate("""() => {
        const now = Date.now;
        Date.now = () => now() + 60000;
        document.querySelector("#buttons button").click();
    }""")
    expect(page.locator("#headline")).to_have_text("Round 2 is over")
    assert (sent, len(page_sockets)) == ([], 2)


def test_the_page_says_when_the_server_is_gone_and_reconnects(visit, users, server):
    table = started_table(*users)
    page = live(visit(table.get_absolute_url(), users[0]))
    server.stop()
    expect(page.locator("#connection")).to_have_text("Connecting…")
    expect(button(page, "Throw")).to_be_disabled()
    server.start()
    button(page, "Throw").click()
    expect(button(page, "Stand")).to_be_visible()


def test_a_player_with_only_the_lobby_open_is_away_and_spectators_are_counted(visit, users):
    table = started_table(*users)
    page, other = (live(visit(table.get_absolute_url(), user)) for user in users)
    visit(table.get_absolute_url())
    expect(page.locator("#watching")).to_have_text("1 watching")
    expect(seat(page, users[1])).not_to_contain_text("away")
    other.context.new_page().goto("/")
    other.close()
    expect(seat(page, users[1])).to_contain_text("away")


def test_leaving_out_of_turn_keeps_the_turn_and_brings_the_chips_home_after(visit, users):
    table = started_table(*users)
    page = live(visit(table.get_absolute_url(), users[1], PHONE))
    menu(page, "Leave")
    answer(page, "Leave now")
    expect(page.locator("#detail")).to_have_text("You leave when this round ends.")
    expect(page.locator("#headline")).to_have_text(f"{users[0]} to move")
    assert (made(table), balance(users[1])) == ([], 900)
    stack = finish_round(table).seats[0].stack
    expect(page.locator("#balance")).to_have_text(f"{1100 - stack:,}")


def test_sitting_out_coming_back_and_topping_up(visit, users):
    rules = {"min_bet": 60, "max_bet": 60}
    table = started_table(*users, rules=rules, hands=first_wins)
    page = live(visit(table.get_absolute_url(), users[1]))
    page.get_by_role("button", name="Sit out").click()
    expect(button(page, "Come back")).to_be_visible()
    finish_round(table)
    button(page, "Top up").click()
    expect(page.locator("#balance")).to_have_text("840")
    button(page, "Come back").click()
    expect(button(page, "Ready")).to_be_visible()
    play_rounds(table, 1)
    assert users[1].id in [who.user for who in load(table.code).deal.players]
    expect(page.locator("#headline")).to_have_text("Round 2 is over")


def test_the_host_runs_the_table(visit, users):
    table = started_table(*users, private=True)
    page = live(visit(table.get_absolute_url(), users[0]))
    menu(page, "Host's controls")
    answer(page, "Add a bot")
    answer(page, "Remove Bot Pip")
    answer(page, f"Remove {users[1]}")
    answer(page, "Add a bot")
    page.get_by_label("Time for a decision").select_option("45")
    answer(page, "Pause")
    expect(page.locator("[data-terms]").first).to_contain_text("45 seconds")
    expect(page.locator(".seat + .seat .name")).to_have_text([users[1].username, "Bot Pip"])
    wait_until(lambda: load(table.code).pause)
    finish_round(table)
    expect(page.locator("#headline")).to_have_text("The host has paused the game")
    menu(page, "Host's controls")
    answer(page, "End the game")
    answer(page, "End it")
    expect(page.locator("#standings tbody tr")).to_have_count(3)
    expect(page.locator("#headline")).to_have_text("The host ended the game")
    assert balance(users[0]) + balance(users[1]) == 2000


def test_a_player_whom_the_host_removed_is_offered_no_seat(visit, users):
    table = started_table(*users)
    page = live(visit(table.get_absolute_url(), users[1]))
    change(table.code, Remove(users[0].id, seat=1))
    expect(page.locator("#detail")).to_contain_text("The host has removed you.")
    expect(button(page, "Stay")).to_be_hidden()
    finish_round(table)
    page.reload()
    expect(page.locator("#headline")).to_have_text("The host has removed you from this table")
    expect(button(page, "Sit down for 100")).to_be_hidden()


def test_chat_stays_text_and_can_be_reported_and_muted(visit, users):
    table = make_table(users[0])
    sit(table, users[0])
    page = live(visit(table.get_absolute_url(), users[0], PHONE))
    chat.say(table.code, users[1], "<img src=x> hello")
    page.get_by_role("button", name="Chat 1").click()
    expect(page.locator(".said bdi")).to_have_text("<img src=x> hello")
    page.get_by_label("Chat message").fill("Good evening")
    page.keyboard.press("Enter")
    expect(page.locator(".said")).to_have_count(2)
    page.get_by_label("Mute or report").click()
    page.get_by_role("button", name="Report", exact=True).click()
    expect(page.get_by_text("The moderators will look at it")).to_be_visible()
    assert Report.objects.get(message__table=table).reporter == users[0]
    page.get_by_label("Mute or report").click()
    page.get_by_role("button", name="Mute", exact=True).click()
    expect(page.locator(".said:visible")).to_have_count(1)


def test_a_hint_names_the_best_choice(visit, users):
    table = started_table(*users, hints=True, hands=lambda first, _: first.kind == "five_of_a_kind")
    page = live(visit(table.get_absolute_url(), users[0]))
    button(page, "Throw").click()
    expect(page.locator("#hint")).to_contain_text("Best: stand")
