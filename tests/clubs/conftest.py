import pytest

from tests.clubs.clubs import make_club


@pytest.fixture
def club(north, east, south):
    """North organises it."""
    return make_club(north, east, south)
