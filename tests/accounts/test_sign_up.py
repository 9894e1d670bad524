from threading import Barrier

import pytest
from django.test import Client, RequestFactory
from pytest_django.asserts import assertContains, assertNotContains

from accounts.adapter import AccountAdapter
from accounts.invitations import invite
from accounts.models import SiteSettings, User
from tests.accounts.forms import log_in, logged_in, sign_up
from tests.builders import balance, make_user
from tests.races import at_once

pytestmark = pytest.mark.django_db


def test_a_name_and_a_password_make_an_account_with_1000_chips(client):
    assert sign_up(client, "north").url == "/"
    assert logged_in(client)
    assert balance(User.objects.get(username="north")) == 1000


@pytest.mark.parametrize(
    "name",
    ["north", "North", "n\N{CYRILLIC SMALL LETTER O}rth", "Bot Pip", "bot_pip", "deleted-7", "You"],
)
def test_a_look_alike_name_is_refused(client, name):
    make_user("north")
    assert list(sign_up(client, name).context["form"].errors) == ["username"]
    assert User.objects.count() == 1


@pytest.mark.django_db(transaction=True)
def test_of_two_who_race_for_a_name_one_gets_a_form_error(monkeypatch):
    both_checked, save_user = Barrier(2, timeout=30), AccountAdapter.save_user

    def save_together(*args):
        both_checked.wait()
        return save_user(*args)

    monkeypatch.setattr(AccountAdapter, "save_user", save_together)
    answers = at_once(lambda: sign_up(Client(), "north"), lambda: sign_up(Client(), "North"))
    refused, made = sorted(answers, key=lambda answer: answer.status_code)
    assertContains(refused, "Somebody already has that name.")
    assert made.status_code == 302
    assert User.objects.count() == 1


def test_next_survives_moving_between_login_and_sign_up(client):
    login, signup = (f"/accounts/{page}/?next=%2Ftables%2Fabc%2F" for page in ["login", "signup"])
    assertContains(client.get(login), f'href="{signup}"')
    assertContains(client.get(signup), f'href="{login}"')
    assertNotContains(client.get(signup), 'href="/accounts/login/"')
    assert sign_up(client, "north", signup).url == "/tables/abc/"


def test_next_never_leads_off_the_site(client):
    assert sign_up(client, "north", next="https://elsewhere.example/").url == "/"


def with_invitation(client):
    request = RequestFactory().get("/")
    request.session = client.session
    invite(request)
    request.session.save()
    return client


def test_by_invitation_only_the_invited_sign_up(client):
    SiteSettings.objects.create(sign_up="invitation")
    assertContains(sign_up(client, "north"), "This site is by invitation.")
    assert not User.objects.exists()
    assert sign_up(with_invitation(client), "north").status_code == 302


def test_closed_sign_up_refuses_even_the_invited(client):
    SiteSettings.objects.create(sign_up="closed")
    assertContains(sign_up(with_invitation(client), "north"), "takes no new players")
    assert not User.objects.exists()


def test_twenty_friends_behind_one_router_sign_up_and_log_in(client):
    for number in range(20):
        name = f"friend{number}"
        assert sign_up(client, name).status_code == 302
        client.cookies.clear()
        assertContains(log_in(client, name, "a slip of the thumb"), "do not match")
        assert log_in(client, name).status_code == 302
        client.cookies.clear()


def test_too_many_sign_ups_from_one_address_get_the_429_page(settings):
    settings.ACCOUNT_RATE_LIMITS = {"signup": "1/10m/ip"}
    sign_up(Client(), "north")
    assertContains(sign_up(Client(), "south"), "Too many tries", status_code=429)
    assert sign_up(Client(REMOTE_ADDR="192.0.2.7"), "south").status_code == 302
