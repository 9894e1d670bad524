import pytest
from django.utils import timezone
from pytest_django.asserts import assertContains

from tests.builders import make_user


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("zone", "day"),
    [("Asia/Tokyo", 2), ("Mars/Olympus", 1), ("Asia", 1), ("../zone", 1), ("", 1), ("x" * 999, 1)],
    ids=lambda value: str(value)[:12],
)
def test_times_are_in_the_cookies_zone_and_a_bad_one_is_ignored(client, zone, day):
    client.force_login(make_user(date_joined="2026-03-01T20:00Z"))
    client.cookies["zone"] = zone
    with timezone.override("Pacific/Auckland"):  # As if an earlier request had left it.
        assertContains(client.get("/accounts/"), f"March {day}, 2026")
