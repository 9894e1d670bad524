"""A tournament's pages fit their screens, and can be read out."""

from playwright.sync_api import expect

from accounts.models import SiteSettings
from tests.builders import finish_round, make_user, move
from tests.clubs.tournaments import make_tournament, start

from .pages import SMALL_PHONE, TV, assert_accessible, assert_usable
from .players import HIDDEN, answer, button, live
from .test_table_fit import DICE, assert_in_view


def test_fourteen_players_at_three_tables(visit):
    SiteSettings(guests=True).save()
    players = [make_user(f"Wilhelmina_Moneyba{number:02}") for number in range(14)]
    organiser = players[0]
    tournament = make_tournament(organiser, players, name="W" * 40, stages=3, rounds=3, entry=5)
    tables = start(tournament)
    table = organiser.seats.get().table
    finish_round(next(other for other in tables if other != table))
    finish_round(table, until=organiser)
    move(table, organiser, "throw")

    tv = visit(f"/screens/{tournament.screen_code}/", size=TV)
    expect(tv.locator(".tile .seat")).to_have_count(14)
    assert tv.evaluate(HIDDEN, ".qr, .seat, #standings li") == []
    assert_accessible(tv)
    tv.close()

    phone = live(visit(tournament.get_absolute_url(), organiser, SMALL_PHONE))
    expect(button(phone, "Stand")).to_be_visible()
    assert_in_view(phone, DICE, "#strip button")
    phone.set_viewport_size(SMALL_PHONE)
    phone.locator("#strip").get_by_role("button", name="Standings").click()
    expect(phone.locator("#places li")).to_have_count(14)
    assert_accessible(phone)
    answer(phone, "Close")

    phone.locator("#tournament-link").click()
    expect(phone.get_by_role("link", name="Go to your table")).to_be_visible()
    phone.get_by_text("Remove a player, or cancel").click()
    assert_usable(phone)
    phone.get_by_label("The player to remove").select_option(label=players[1].username)
    phone.locator("#remove").click()
    expect(phone.get_by_role("dialog")).to_contain_text(f"Remove {players[1]}?")
    answer(phone, "Remove")
    expect(phone.locator("#places .out")).to_contain_text(players[1].username)

    guest = visit(tournament.get_absolute_url(), size=SMALL_PHONE)
    guest.get_by_label("Your nickname").fill("gus")
    guest.keyboard.press("Enter")
    expect(guest.locator("#about-you")).to_contain_text("You play in the next stage.")

    phone.goto("/tournaments/new/")
    assert_usable(phone)
