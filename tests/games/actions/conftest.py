import pytest

from games import audit


@pytest.fixture
def audited(db):
    """Whatever the test does, every chip adds up afterwards."""
    yield
    assert list(audit.faults()) == []
