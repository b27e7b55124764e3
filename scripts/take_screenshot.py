"""Retakes the README's picture from `talentgraph demo --serve`: `python -m scripts.take_screenshot`."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

OUTPUT_PATH = Path(__file__).parents[1] / "docs" / "images" / "shortlist.png"


def take_screenshot(url: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1340, "height": 880}, device_scale_factor=1.5)
        page.goto(url)
        page.locator(".match").first.get_by_role("button", name="Save").click()
        page.get_by_label("Note, if you like").fill("Interview on Tuesday.")
        page.get_by_role("button", name="Confirm").click()
        page.locator(".note").wait_for()
        page.screenshot(path=OUTPUT_PATH)


if __name__ == "__main__":
    command = [sys.executable, "-m", "talentgraph", "demo", "--serve", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        assert server.stdout
        try:
            take_screenshot(json.loads(server.stdout.readline())["link"])
        finally:
            server.terminate()
