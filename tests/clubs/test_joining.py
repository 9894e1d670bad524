import pytest

from accounts.models import SiteSettings
from clubs.models import Club


@pytest.fixture
def club(north):
    club = Club.objects.create(name="Friday dice")
    club.memberships.create(user=north, organiser=True)
    return club


def test_the_link_asks_first_and_a_post_joins_once(client, club, east):
    client.force_login(east)
    assert "Join as east" in client.get(club.invitation_url()).text
    assert client.get(club.get_absolute_url()).status_code == 404
    for _ in range(2):
        assert client.post(club.invitation_url()).url == club.get_absolute_url()
    assert club.memberships.get(user=east).organiser is False
    assert client.get(club.get_absolute_url()).status_code == 200


def test_the_link_leads_on_only_to_a_path_on_this_site(client, club, east):
    client.force_login(east)
    assert client.post(club.invitation_url("/rules/?a=1&b=2")).url == "/rules/?a=1&b=2"
    assert client.get(club.invitation_url("/rules/")).url == "/rules/"
    for elsewhere in "https://example.com/", "//example.com/", "/\\example.com", "lobby", "/\n":
        assert client.get(club.invitation_url(elsewhere)).url == club.get_absolute_url()


def test_the_link_is_an_invitation_to_sign_up_and_the_code_is_not(client, club):
    SiteSettings(sign_up="invitation").save()
    assert client.get(f"/join/{club.code}/").status_code == 404
    assert "password1" not in client.get("/accounts/signup/").text
    client.get(club.invitation_url())
    assert "password1" in client.get("/accounts/signup/").text
