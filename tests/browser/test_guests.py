from playwright.sync_api import expect

from accounts.models import User
from games.actions.change import change
from games.play.commands.seating import Sit
from games.play.seat import Participant
from tests.builders import PASSWORD, make_table, make_user

from .pages import SMALL_PHONE, assert_usable
from .players import HIDDEN, live, seat


def test_a_guest_sits_with_one_field_and_one_tap_and_later_keeps_the_account(visit):
    host = make_user()
    table = make_table(host)
    change(table.code, Sit(Participant(host.username, host.id, program=True)))
    page = live(visit(table.get_absolute_url(), size=SMALL_PHONE))
    assert_usable(page)
    assert page.evaluate(HIDDEN, "#join a, #join button, #join [name=username]") == []
    page.get_by_label("Your nickname").press_sequentially(host.username)  # None is a shortcut.
    page.get_by_role("button", name="Play", exact=True).click()

    expect(page.get_by_label("Your nickname")).to_have_attribute("aria-invalid", "true")
    assert_usable(page)
    page.get_by_label("Your nickname").fill("Ana")
    page.get_by_role("button", name="Play", exact=True).dblclick()
    expect(seat(page, "Ana")).to_contain_text("guest")
    expect(seat(page, host)).to_contain_text("program")
    expect(page.get_by_role("button", name="Ouch")).to_have_count(0)

    page.get_by_role("button", name="Chat").click()
    page.get_by_role("link", name="Keep your account").click()
    assert_usable(page)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password (again)").fill(PASSWORD)
    page.get_by_role("button", name="Keep my account").click()
    expect(seat(live(page), "Ana")).not_to_contain_text("guest")
    expect(page.get_by_role("button", name="Ouch").first).to_be_visible()

    page.goto("/accounts/tokens/")
    page.get_by_label("Name").fill("W" * 40)
    page.get_by_role("button", name="Make a token").click()
    expect(page.locator("#secret")).to_contain_text("fa_")
    assert_usable(page)
    page.get_by_role("button", name="Revoke").click()
    expect(page.get_by_role("status")).to_contain_text("is revoked")
    assert_usable(page)
    assert not User.called("Ana").tokens.exists()
