"""Whoever is kept waiting is told what for, and has something to press."""

import time

from playwright.sync_api import expect

from games.actions import users
from games.actions.change import change
from games.play.commands.hosting import AddBot
from games.play.commands.seating import SitOut
from games.play.commands.site import Close
from games.play.seat import Absence
from tests.builders import finish_round, make_table, make_user, sit, started_table, tamper

from .players import button, live


def test_a_player_held_up_with_no_clock_is_offered_bots_at_another_table(visit):
    gone, user = make_user(), make_user()
    table = started_table(gone, user)
    tamper(table, away=(Absence(gone.id, time.time()),))
    page = live(visit(table.get_absolute_url(), user))
    expect(page.locator("#detail")).to_contain_text(f"{gone} is not connected.")
    button(page, "Play elsewhere").click()
    expect(button(page, "Throw")).to_be_visible()
    expect(page.locator("#felt")).to_contain_text("Bot Pip")


def test_a_player_takes_over_when_the_host_has_been_away_for_two_minutes(visit):
    host, user = make_user(), make_user()
    table = make_table(host, private=True)
    sit(table, user, make_user())
    tamper(table, since=0, away=(Absence(host.id, time.time() - 117),))
    page = live(visit(table.get_absolute_url(), user))
    expect(page.locator("#headline")).to_have_text(f"Waiting for {host} to start")
    button(page, "Take over").click()
    expect(page.locator("#toast")).to_have_text("You are now the host.")
    expect(button(page, "Start")).to_be_visible()


def test_a_match_waits_for_its_player_and_once_closed_says_why_and_has_no_rematch(visit):
    user = make_user()
    table = make_table(user, seats=2, rounds=20)
    sit(table, user)
    change(table.code, AddBot(user.id, "easy"))
    change(table.code, SitOut(user.id))
    finish_round(table)
    page = live(visit(table.get_absolute_url(), user))
    expect(page.locator("#headline")).to_have_text("Waiting for you to come back")
    button(page, "Come back").click()
    expect(button(page, "Ready")).to_be_visible()
    change(table.code, Close(None, "Its name is rude"))
    expect(page.locator("#detail")).to_contain_text("Its name is rude")
    expect(button(page, "Rematch")).to_have_count(0)


def test_a_banned_player_is_not_told_that_there_is_a_seat_for_them(visit):
    user = make_user()
    table = make_table(make_user())
    page = live(visit(table.get_absolute_url(), user))
    expect(page.locator("#headline")).to_have_text("There is a seat for you")
    users.ban(user)
    expect(page.locator("#headline")).to_have_text("You are watching")
