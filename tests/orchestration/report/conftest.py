import shutil

import pytest
from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("no Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def show(browser):
    """Opens a report, and fails the test if it asks for anything or trips its own policy."""
    context, events = browser.new_context(offline=True), []

    def open_report(path):
        url = path.as_uri()
        context.route(lambda other: other != url, lambda route: route.abort())
        context.on("request", lambda request: request.url == url or events.append(request.url))
        tab = context.new_page()
        tab.on("console", lambda message: events.append(message.text))
        tab.on("dialog", lambda dialog: (events.append(dialog.message), dialog.dismiss()))
        tab.goto(url)
        return tab

    yield open_report
    context.close()
    assert events == []
