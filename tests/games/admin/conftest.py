import pytest
from django.contrib.contenttypes.models import ContentType

from tests.builders import make_user

from .pages import client_of, make_admin, make_moderator


@pytest.fixture(autouse=True)
def _same_queries_in_any_order():
    ContentType.objects.clear_cache()


@pytest.fixture
def admin(db):
    return client_of(make_admin("east"))


@pytest.fixture
def moderator(db):
    return client_of(make_moderator("west"))


@pytest.fixture
def outsider(db):
    return client_of(make_user())
