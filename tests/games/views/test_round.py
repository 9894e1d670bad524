import pgtrigger
import pytest

from games.actions.change import change
from games.play.commands.site import Close
from tests.builders import finish_round, make_user, move, started_table

pytestmark = pytest.mark.django_db


@pytest.fixture
def table():
    return started_table(make_user("north"), make_user("east"), rules={"ties": "split"})


def page(client, table):
    return client.get(f"{table.get_absolute_url()}rounds/1/")


def test_a_round_in_play_has_no_page(client, table):
    assert page(client, table).status_code == 404
    assert client.get(f"{table.get_absolute_url()}rounds/1/luck/").status_code == 404


def test_there_is_a_step_before_the_first_move_and_after_each(
    client, table, django_assert_num_queries
):
    finish_round(table)
    with django_assert_num_queries(4):
        steps = page(client, table).context["replay"]["steps"]
    assert [step["round"]["pot"] for step in steps] == [2, 2, 2, 2, 0]


def test_a_void_round_says_who_voided_it_and_why(client, table):
    move(table, table.made_by, "throw")
    change(table.code, Close(make_user("west").id, "<i>Cheating</i>"))
    response = page(client, table)
    assert "west closed the table: &lt;i&gt;Cheating" in response.text
    assert [seat["stack"] for seat in response.context["replay"]["steps"][-1]["seats"]] == [
        100,
        100,
    ]


def test_a_stored_round_that_fails_its_proof_says_so(client, table):
    finish_round(table)
    round = table.rounds.get()
    round.record["proof"]["secret"] = "00" * 32
    with pgtrigger.ignore("games.Round:unchanging"):
        round.save()
    text = page(client, table).text
    assert "does not match its commitment" in text
    assert "The server checked" not in text
