import pytest

pytest.register_assert_rewrite("tests.builders", "tests.sockets", "tests.browser.pages")
