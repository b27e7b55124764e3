"""The headless Chromium in which pages are tested."""

import shutil

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def chromium():
    # Playwright runs an event loop in this thread, so it does not outlive the module that needs it.
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))
