"""A moderator finds a tournament, takes its name away and cancels it."""

from uuid import uuid4

from tests.builders import balance
from tests.clubs.tournaments import fresh, make_tournament
from tests.games.admin.pages import make_moderator

LIST = "/admin/clubs/tournament/"


def test_a_moderator_removes_the_name_and_cancels_once(client, north, east):
    before = balance(east)
    tournament = make_tournament(north, [east], name="Rude Cup", entry=25)
    make_tournament(make_moderator(), name="Other Cup")
    client.force_login(make_moderator())

    def do(action):
        fields = {"action": action, "_selected_action": tournament.id, "reason": "Rude"}
        return client.post(LIST, {**fields, "ticket": uuid4()}, follow=True).text

    for term in "rude", "east", "north", tournament.code:
        assert client.get(LIST, {"q": term}).context["cl"].result_list == [tournament]
    assert tournament.screen_code not in client.get(f"{LIST}{tournament.id}/change/").text

    assert "The name was removed." in do("remove_name")
    assert "Cancelled. Reason: Rude" in do("close")
    assert (fresh(tournament).name, balance(east)) == (f"Tournament {tournament.id}", before)
    assert fresh(tournament).tournament_state.cancelled_by == "admin"
    assert "it has no name of its own" in do("remove_name")
    assert "the tournament is already over" in do("close")


def test_the_ledger_names_the_prize_pool_that_took_a_fee(admin_client, north, east):
    tournament = make_tournament(north, [east], name="Spring Cup", entry=25)
    fee = tournament.wallet.received.get()
    for path in "/admin/accounts/transfer/", f"/admin/accounts/transfer/{fee.id}/change/":
        assert f'{LIST}{tournament.id}/change/">Spring Cup</a>' in admin_client.get(path).text
