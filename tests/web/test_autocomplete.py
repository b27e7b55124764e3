"""Autocompletion in Chromium submits the suggestion that the user saw and selected."""

import re

import pytest
from playwright.sync_api import expect

from talentgraph.ingest.documents import make_document
from talentgraph.records import DocumentKind
from tests.support.waiting import TIMEOUT_SECONDS
from tests.support.web import OWNER_SECRET

CVS = {
    "ana": "Ana Ruiz\nData Engineer\nSkills: Python, SQL\nLanguages: fluent German",
    "li-1": "Li Wei\nData Analyst\nSkills: SQL",
    "li-2": "Li Wei\nNurse\nSkills: wound care",
    "tom": "Tom Hale\nAccountant\nSkills: Excel",
}


@pytest.fixture
def page(chromium, owner_client, graph):
    graph.ingest(
        [make_document(DocumentKind.CV, id, text, name=text.splitlines()[0]) for id, text in CVS.items()],
        "cv",
    )
    graph.ingest(make_document(DocumentKind.AD, "job", "Data Engineer\nYou need Python and SQL."), "ad")
    with chromium.new_context(base_url=str(owner_client.base_url)) as context:
        page = context.new_page()
        page.set_default_timeout(1000 * TIMEOUT_SECONDS)
        expect.set_options(timeout=1000 * TIMEOUT_SECONDS)
        page.goto(f"/?token={OWNER_SECRET}")
        yield page


def test_enter_never_takes_a_suggestion_for_the_previous_text(page):
    page.goto("/?ad=job")
    field = page.get_by_label("Why is someone not listed?")
    field.fill("ana")
    expect(page.locator("#why-list")).to_contain_text("Ana Ruiz")
    page.route("**/api/completions*", lambda route: None)
    field.fill("Tom Hale")
    field.press("Enter")
    expect(page.locator("#answer h2")).to_have_text("Tom Hale")


def test_an_ambiguous_name_requires_a_selection(page):
    page.goto("/?ad=job&why=Li+Wei")
    expect(page.get_by_role("alert")).to_contain_text("more than one candidate")
    expect(page.locator("#answer")).to_have_count(0)
    field = page.get_by_label("Why is someone not listed?")
    field.fill("Li We")
    expect(page.locator("#why-list li")).to_have_count(2)
    for key in ("Enter", "ArrowDown", "Enter"):
        field.press(key)
    expect(page.locator("#answer h2 a")).to_have_attribute("href", "/candidates/li-2")


@pytest.mark.parametrize("selects_suggestion", [True, False])
def test_an_added_tag_has_the_type_of_its_entity(page, graph, selects_suggestion):
    page.goto("/candidates/tom")
    page.get_by_role("button", name="Add a tag").click()
    page.get_by_label("Wording", exact=True).fill("German")
    if selects_suggestion:
        page.get_by_role("option", name="German").click()
        expect(page.get_by_label("Type", exact=True)).to_have_value("language")
    with page.expect_event("load"):
        page.get_by_role("button", name="Add", exact=True).press("Enter")
    assert [correction.target for correction in graph.corrections.all()] == ["language:german"]


def test_a_selected_entity_shows_its_name_and_submits_its_key(page):
    page.goto("/explore/market")
    field = page.get_by_label("Demand over time for")
    field.fill("pyth")
    page.get_by_role("option", name="Python").click()
    expect(field).to_have_value("Python")
    expect(page).to_have_url(re.compile("entity=technical_skill%3Apython"))


def test_an_added_requirement_is_the_suggested_entity_and_shows_its_name(page, graph):
    graph.corrections.add("tom", "German", label="technical_skill")
    graph.corrections.add("li-1", "German", label="technical_skill")
    page.goto("/?ad=job")
    page.get_by_label("Add a requirement").fill("German")
    page.get_by_role("option", name=re.compile("German.*language")).click()
    expect(page.locator("#added .chip label")).to_contain_text("German")
    expect(page.locator("#added .chip label")).not_to_contain_text(":")
    page.locator("#added select").select_option(label="Must")
    expect(page).to_have_url(re.compile("mark=must%3Alanguage%3Agerman"))
