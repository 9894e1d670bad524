import pytest

pytest.register_assert_rewrite("tests.builders", "tests.sockets", "tests.browser.pages")

from tests.builders import PASSWORD, make_user  # noqa: E402
from tests.sockets import join  # noqa: E402, F401

# These last for one test. A real server's database lasts longer, so its tests call `make_user`.


@pytest.fixture
def north(db):
    return make_user("north", PASSWORD)


@pytest.fixture
def east(db):
    return make_user("east", PASSWORD)


@pytest.fixture
def south(db):
    return make_user("south", PASSWORD)
