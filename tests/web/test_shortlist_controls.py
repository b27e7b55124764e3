"""The shortlist's own-words requirements, examples, weights and filters, in Chromium and through REST."""

import csv
import io

import pytest
from playwright.sync_api import expect

from tests.support.hiring import load_ads, load_cvs
from tests.support.pages import check_page, click_button, enter_text, open_page
from tests.support.web import OWNER_SECRET

REQUIREMENT = "30+ years of Python"
SHORTFALL = "of 30 years"


@pytest.fixture(scope="module")
def graph(empty_graph):
    graph = empty_graph()
    load_ads(graph)
    load_cvs(graph)
    return graph


def test_rest_takes_the_controls_and_an_export_has_the_shortfall(owner_client, graph):
    body = {
        "ad": "data",
        "nice": [REQUIREMENT],
        "like": ["cy"],
        "weights": {"titles": 0},
        "relevant_years": 2,
    }
    [match] = owner_client.post("/api/shortlist", json=body).json()["matches"]
    assert (match["id"], match["parts"][-3]["name"]) == ("ana", "examples")
    content = owner_client.post("/api/shortlist/export?format=csv", json=body).content
    [row] = csv.DictReader(io.StringIO(content.decode("utf-8-sig")))
    assert SHORTFALL in row["Related"]
    assert SHORTFALL in owner_client.post("/api/shortlist/export?format=html", json=body).text


def test_the_controls_survive_a_reload_and_are_saved(chromium, owner_client, graph):
    with open_page(chromium, str(owner_client.base_url.join(f"/?token={OWNER_SECRET}"))) as page:
        page.goto("/?ad=data")
        enter_text(page, "Add a requirement", REQUIREMENT)
        expect(page.locator(".match .marks", has_text=SHORTFALL)).to_have_count(1)
        page.get_by_label("More like this: Cy Moss").check()
        expect(page.locator("#examples")).to_contain_text("Cy Moss")
        page.get_by_role("heading", name="Weights").click()
        enter_text(page, "Titles weight", "0")
        enter_text(page, "Languages", "Germn")
        expect(page.locator("#results .alert")).to_contain_text("Did you mean German?")
        enter_text(page, "Years in like jobs", "2")
        expect(page.locator(".match")).to_have_count(1)
        page.wait_for_url("**relevant_years=2**")

        for url in (page.url, "/?ad=data"):
            page.goto(url)
            expect(page.locator(".match h3")).to_have_text(["Ana Ruiz"])
            expect(page.get_by_label("More like Cy Moss")).to_be_checked()
            expect(page.get_by_label("Titles weight")).to_have_value("0")
        check_page(page)
        page.get_by_label("Compare Ana Ruiz").check()
        click_button(page, "Compare side by side")
        expect(page.locator(".comparison tr", has_text=REQUIREMENT)).to_contain_text(SHORTFALL)
