from threading import Barrier

import pytest
from django.core.management import CommandError, call_command
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from pytest_django.asserts import assertContains

from accounts.adapter import AccountAdapter
from accounts.first_admin import link_path
from accounts.models import User
from tests.accounts.forms import log_in, logged_in, sign_up
from tests.builders import PASSWORD, make_user
from tests.races import at_once

pytestmark = pytest.mark.django_db
TAKEN, ALIKE = "Somebody already has that name.", "looks too much like another"


@pytest.mark.parametrize(
    ("existing", "name", "refusal"),
    [
        ("north", "North", TAKEN),
        ("north", "n\N{CYRILLIC SMALL LETTER O}rth", "Use letters from A to Z"),
        ("BOb", "B0b", ALIKE),
        ("b0b", "BOB", ALIKE),
        ("Ian", "lan", ALIKE),
        ("ALICE", "a1ice", ALIKE),
        ("Marnie", "rnamie", ALIKE),
    ],
)
def test_a_name_that_could_pass_for_another_is_refused(client, existing, name, refusal):
    make_user(existing)
    assertContains(sign_up(client, name), refusal)
    assert User.objects.count() == 1


@pytest.mark.parametrize("name", ["You", "Y0U", "bot_pip", "B0t.Pip", "deleted-7", "deIeted-7"])
def test_a_name_that_could_pass_for_the_sites_own_is_refused(client, name):
    assertContains(sign_up(client, name), "could be taken for a bot")


@pytest.mark.parametrize("name", ["Bob2", "Rob", "Botham", "young"])
def test_a_name_that_is_only_similar_is_free(client, name):
    make_user("Bob")
    assert sign_up(client, name).status_code == 302


def test_an_admin_gets_no_look_alike_either(client):
    make_user("BOb")
    assertContains(sign_up(client, "B0b", link_path()), ALIKE)
    with pytest.raises(CommandError, match=ALIKE):
        call_command("createsuperuser", username="B0b", interactive=False)


def test_look_alikes_that_exist_each_log_in_and_each_hold_the_name(client, north, south):
    User.objects.filter(id=south.id).update(username="n0rth")
    log_in(client, "n0rth")
    assert client.get("/accounts/").context["user"] == south
    log_in(other := Client(), "north")
    other.post("/accounts/delete/", {"password": PASSWORD})
    assertContains(sign_up(other, "north"), ALIKE)
    assert logged_in(client)


def test_look_alikes_are_found_by_an_index():
    with CaptureQueriesContext(connection) as queries:
        User.validate_name_is_free("north")
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET LOCAL enable_seqscan = off; SET LOCAL enable_indexonlyscan = off")
        cursor.execute(f"EXPLAIN {queries[0]['sql']}")
        assert "user_name_skeleton" in str(cursor.fetchall())


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(("rival", "refusal"), [("North", TAKEN), ("n0rth", ALIKE)])
def test_of_two_who_race_for_a_name_one_gets_a_form_error(monkeypatch, rival, refusal):
    both_checked, save_user = Barrier(2, timeout=30), AccountAdapter.save_user

    def save_together(*args):
        both_checked.wait()
        return save_user(*args)

    monkeypatch.setattr(AccountAdapter, "save_user", save_together)
    answers = at_once(lambda: sign_up(Client(), "north"), lambda: sign_up(Client(), rival))
    refused, made = sorted(answers, key=lambda answer: answer.status_code)
    assertContains(refused, refusal)
    assert made.status_code == 302
    assert User.objects.count() == 1
