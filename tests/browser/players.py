"""Doing things at a table as a person does."""

import re

from playwright.sync_api import expect

from games.store.loading import load
from tests.builders import PASSWORD, finish_round
from tests.server import wait_until


def live(page):
    expect(page.locator("#connection")).to_have_text("Live")
    return page


def button(page, name):
    return page.locator("#bar").get_by_role("button", name=re.compile(f"^({name})$")).first


def menu(page, name):
    page.get_by_text("More", exact=True).click()
    page.get_by_role("navigation", name="This table").get_by_role("button", name=name).click()


def answer(page, name):
    page.get_by_role("dialog").get_by_role("button", name=name).click()


def seat(page, user):
    return page.locator(f'.seat[data-key="{user}"]')


def sign_up(page, name):
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password (again)").fill(PASSWORD)
    page.get_by_role("button", name="Sign up").click()


def play_round(page, user, table):
    """The user plays quietly in the browser, and the others through the site's actions."""
    while (state := finish_round(table, until=user)).in_play:
        expect(page.locator("#felt")).to_have_attribute("data-turn", state.turn)
        button(page, r"Stand|Throw|Check|Call \d+|(Open for|Stake) \d+").click()
        wait_until(lambda: load(table.code).version > state.version)
    return state
