"""Opens, checks and operates the web UI's pages in Chromium."""

from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.waiting import TIMEOUT_SECONDS

DESKTOP, PHONE = {"width": 1280, "height": 900}, {"width": 360, "height": 740}


@contextmanager
def open_page(chromium, sign_in_url, failed_request_count=0):
    """Yield a signed-in page. Assert no console error, apart from those of the requests that should fail."""
    origin, errors = sign_in_url.partition("/?")[0], []
    with chromium.new_context(viewport=DESKTOP, base_url=origin) as context:
        page = context.new_page()
        page.set_default_timeout(1000 * TIMEOUT_SECONDS)
        expect.set_options(timeout=1000 * TIMEOUT_SECONDS)
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.on("pageerror", errors.append)
        page.on("request", lambda request: request.url.startswith(origin) or errors.append(request.url))
        page.goto(sign_in_url)
        yield page
    assert [str(error).partition(":")[0] for error in errors] == [
        "Failed to load resource"
    ] * failed_request_count, errors


def check_page(page):
    """Assert no serious axe violation, no executed script from a CV, and no overflow on a phone."""
    violations = Axe().run(page).response["violations"]
    serious = [(f["id"], f["nodes"][0]["html"]) for f in violations if f["impact"] in ("serious", "critical")]
    assert serious == []
    assert page.title().endswith("talentgraph")
    page.set_viewport_size(PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    page.set_viewport_size(DESKTOP)


def click_button(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow_link(page, name):
    with page.expect_event("load"):
        page.get_by_role("link", name=name, exact=True).first.click()


def submit_form(page, name):
    with page.expect_event("load"):
        click_button(page, name)


def enter_text(page, label, text):
    page.get_by_label(label, exact=True).fill(text)
    page.get_by_label(label, exact=True).press("Enter")


def fail_next_request(page, url_pattern):
    page.route(url_pattern, lambda route: route.abort(), times=1)


def check_navigation(page, second_page, selector, expected_text):
    """Assert that `selector` has `expected_text` now, after a reload, after Back and for a second user."""
    expect(page.locator(selector)).to_contain_text(expected_text)
    page.reload()
    expect(page.locator(selector)).to_contain_text(expected_text)
    follow_link(page, "Queries")
    page.go_back()
    second_page.goto(page.url)
    for tab in (page, second_page):
        expect(tab.locator(selector)).to_contain_text(expected_text)


def download_file(page, button, path):
    with page.expect_download() as download_info:
        click_button(page, button)
    download_info.value.save_as(path)
    return path
