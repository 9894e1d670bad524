"""What is asked of every page."""

from axe_playwright_python.sync_playwright import Axe

DESKTOP = {"width": 1280, "height": 800}
PHONE = {"width": 390, "height": 664}
SMALL_PHONE = {"width": 360, "height": 640}


def assert_accessible(page):
    # Preloading would copy the admin's imported stylesheet inline, which the site's policy forbids.
    results = Axe().run(page, options={"preload": False, "resultTypes": ["violations"]})
    assert results.violations_count == 0, results.generate_report()


def assert_no_sideways_scroll(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def assert_usable(page):
    assert_no_sideways_scroll(page)
    assert_accessible(page)
