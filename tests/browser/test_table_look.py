from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.builders import finish_round, make_user, move, started_table

from .pages import (
    DESKTOP,
    NARROW_PHONE,
    SMALL_PHONE,
    assert_accessible,
    assert_no_sideways_scroll,
    assert_nothing_spills,
)
from .players import answer, button, live, menu

MISPLACED = Path(__file__).with_name("misplaced.js").read_text()


@pytest.fixture(scope="module")
def long_names(server):
    return [make_user(f"{'W' * 19}{number}") for number in range(10)]


def assert_tidy(page):
    assert_no_sideways_scroll(page)
    assert_nothing_spills(page)
    assert page.evaluate(MISPLACED) == []
    assert page.locator("#stage").evaluate("stage => stage.scrollHeight - stage.clientHeight") <= 0


def two_share(*hands):
    """So that the result has two long names in it."""
    strengths = [hand.strength for hand in hands]
    return strengths.count(max(strengths)) == 2


@pytest.mark.parametrize("seats", [2, 4, 7, 10])
def test_everything_fits_without_scrolling(visit, long_names, seats):
    users = long_names[:seats]
    terms = {"seats": seats, "seconds": 600, "private": True, "name": "W" * 40}
    table = started_table(*users, variant="poker-dice-betting-split", hands=two_share, **terms)
    move(table, users[0], "open", amount=10)
    for user in users:
        move(table, user, "throw")
    move(table, users[0], "bet", amount=2)
    page = live(visit(table.get_absolute_url(), users[1]))

    def at_every_size():
        for size in DESKTOP, SMALL_PHONE, NARROW_PHONE:
            page.set_viewport_size(size)
            assert_tidy(page)

    expect(button(page, "Raise 8")).to_be_visible()
    at_every_size()
    for user in users[1:]:
        move(table, user, "call")
    finish_round(table, until=users[1])
    page.get_by_role("button", name="die 1").click()
    at_every_size()
    finish_round(table)
    expect(button(page, "Ready")).to_be_visible()
    at_every_size()
    page.set_viewport_size(DESKTOP)  # The log grew while it was out of sight.
    expect(page.get_by_role("link", name="Replay round 1")).to_be_in_viewport()


def test_the_hosts_controls_hold_long_names(visit, long_names):
    table = started_table(*long_names[:2], private=True)
    page = live(visit(table.get_absolute_url(), long_names[0], NARROW_PHONE))
    menu(page, "Host's controls")
    assert_nothing_spills(page)


@pytest.mark.parametrize("size", [DESKTOP, SMALL_PHONE], ids=["desktop", "phone"])
def test_axe_finds_nothing_at_a_table(visit, size):
    users = [make_user() for _ in range(3)]
    table = started_table(*users, private=True, seconds=600)
    move(table, users[0], "throw")
    move(table, users[0], "throw", keep=(0,))
    page = live(visit(table.get_absolute_url(), users[0], size))
    expect(button(page, "Stand")).to_be_enabled()
    assert_accessible(page)
    menu(page, "Host's controls")
    assert_accessible(page)
    answer(page, "Pause")
    finish_round(table)
    expect(page.locator(".result")).to_contain_text("won")
    if size is SMALL_PHONE:
        menu(page, "Standings")
    assert_accessible(page)
    assert_accessible(live(visit(table.get_absolute_url(), size=size)))


@pytest.mark.parametrize(("motion", "moves"), [("no-preference", True), ("reduce", False)])
def test_dice_tumble_and_chips_move_unless_motion_is_reduced(visit, motion, moves):
    users = [make_user(), make_user()]
    table = started_table(*users, variant="poker-dice-betting")
    note = """window.moved = new Set();
        const animate = Element.prototype.animate;
        Element.prototype.animate = function (...given) {
            moved.add(this.classList[0]);
            return animate.apply(this, given);
        }"""
    page = live(
        visit(
            table.get_absolute_url(),
            before=lambda page: page.add_init_script(note),
            reduced_motion=motion,
        )
    )
    move(table, users[0], "open", amount=1)
    move(table, users[0], "throw")
    expect(page.locator("#log")).to_contain_text("threw")
    assert page.evaluate("[...moved].sort()") == (["chip", "die"] if moves else [])


def test_a_first_visit_is_light_and_asks_no_other_host(visit, server):
    user = make_user()
    page = live(visit(started_table(user, make_user()).get_absolute_url(), user))
    entries = page.evaluate(
        """performance.getEntries()
        .filter((each) => each.transferSize)
        .map((each) => [each.name, each.transferSize])"""
    )
    assert len(entries) > 10
    assert all(name.startswith(server.url) for name, _ in entries)
    assert sum(size for _, size in entries) < 150_000
