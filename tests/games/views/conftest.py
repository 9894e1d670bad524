import pytest


@pytest.fixture
def north(north, client):
    """Logged in, on `client`."""
    client.force_login(north)
    return north
