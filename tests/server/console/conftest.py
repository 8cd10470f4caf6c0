"""A real server on loopback, with its worker, and the system's Chromium."""

import shutil
from contextlib import ExitStack

import pytest

from lastro import Lastro
from lastro.server.gate import SESSION_COOKIE
from lastro.server.running import in_background

LAPTOP = {"width": 1440, "height": 900}


@pytest.fixture
def lastro(db):
    """On the system's clock, since the worker really waits."""
    with Lastro(db) as workspace:
        yield workspace


@pytest.fixture
def server(site):
    with in_background(site, concurrency=1) as address:
        yield address


@pytest.fixture(scope="module")
def browser():
    """For one module only: while Playwright runs, no other test can start an event loop on this thread."""
    playwright = pytest.importorskip("playwright.sync_api", reason="needs Playwright")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs Chromium on PATH")
    playwright.expect.set_options(timeout=30_000)
    with playwright.sync_playwright() as running:
        yield running.chromium.launch(executable_path=chromium)


@pytest.fixture
def visitor(browser, server, site):
    """`visitor("auditor", name="bia", locale="pt-BR")` is a signed-in tab, and with no role a stranger's.

    The test fails if a script raises, or if the content policy blocks anything.
    """
    complaints = []

    def note(message):
        if "Content Security Policy" in message.text:
            complaints.append(message.text)

    with ExitStack() as closing:

        def make(*roles, name="ana", **options):
            context = browser.new_context(**{"base_url": server, "viewport": LAPTOP, "locale": "en-GB"} | options)
            closing.callback(context.close)
            if roles:
                secret = site.sessions.open(site.users("default").add(name, roles))
                context.add_cookies([{"name": SESSION_COOKIE, "value": secret, "url": server}])
            page = context.new_page()
            page.on("pageerror", lambda error: complaints.append(error.message))
            page.on("console", note)
            return page

        yield make
    assert complaints == []


@pytest.fixture(scope="session")
def accessible():
    """`accessible(page)` fails on anything that axe finds, or if the page is wider than its window."""
    axe = pytest.importorskip("axe_playwright_python.sync_playwright", reason="needs axe-playwright-python").Axe()

    def check(page):
        results = axe.run(page, options={"resultTypes": ["violations"], "preload": False})
        assert results.violations_count == 0, results.generate_report()
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    return check
