import pytest

pytest.register_assert_rewrite("tests.builders", "tests.sockets", "tests.browser.pages")

from tests.sockets import join  # noqa: E402, F401
