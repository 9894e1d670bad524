"""The page offers and words what a table's house rules allow."""

from playwright.sync_api import expect

from tests.builders import finish_round, make_user, move, started_table

from .players import button, live


def test_a_stake_goes_on_the_spot_chosen_and_the_prompt_says_what_it_needs(visit):
    banker, user = make_user(), make_user()
    table = started_table(banker, user, variant="klondike", rules={"layout": True}, hints=True)
    page = live(visit(table.get_absolute_url(), user))
    expect(page.locator("#hint")).to_contain_text("%, Beat two aces")
    page.get_by_label("Spot").select_option("lose")
    button(page, "Stake 1").click()
    expect(page.locator("#log")).to_contain_text("You staked 1 on Lose")
    finish_round(table, until=user)
    expect(page.locator("#detail")).to_contain_text("On Lose: a hand worse than")


def test_the_prompt_counts_the_throws_that_the_leader_allowed(visit):
    leader, user = make_user(), make_user()
    table = started_table(leader, user, variant="poker-dice-leader")
    for do in "throw", "throw", "stand":
        move(table, leader, do)
    page = visit(table.get_absolute_url(), user)
    expect(page.locator("#headline")).to_have_text("Your throw, 1 of 2")
