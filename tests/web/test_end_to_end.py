"""A recruiter's workflow in Chromium against the real `serve` command, with an axe check of every page."""

import json
import os
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest
from playwright.sync_api import expect

from tests.support.pages import check_page, click_button, download_file, follow_link, open_page, submit_form
from tests.support.web import MARKUP, read_sample_text

CVS = {
    "priya": read_sample_text("cvs", "priya-raman"),
    "tomasz": read_sample_text("cvs", "tomasz-wrona"),
    "ruby": f"{read_sample_text('cvs', 'ruby-okafor')}\nWrote SQL for {MARKUP}",
    "empty": "",
}


@pytest.fixture
def sign_in_url(graph):
    command = [sys.executable, "-m", "talentgraph", "serve", "--port", "0", "--json"]
    env = {**os.environ, "TALENTGRAPH_HOME": str(graph.context.settings.home)}
    env["TALENTGRAPH_NEO4J_MEMORY_MB"] = str(graph.context.settings.neo4j_memory_mb)
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE) as server:
        try:
            yield json.loads(server.stdout.readline())["link"]
        finally:
            server.terminate()


@pytest.fixture
def page(chromium, sign_in_url):
    with open_page(chromium, sign_in_url) as page:
        yield page


@pytest.mark.restarts_neo4j
def test_from_an_empty_graph_to_erasure(page, graph, tmp_path):
    upload_cvs(page)
    review_shortlist(page)
    decide_and_export(page, tmp_path)
    explore_graph(page)
    correct_tags(page)
    erase_candidate(page, graph, tmp_path)


def upload_cvs(page):
    expect(page.get_by_text("There are no candidates yet")).to_be_visible()
    check_page(page)
    follow_link(page, "Import CVs")
    files = [{"name": f"{n}.txt", "mimeType": "text/plain", "buffer": t.encode()} for n, t in CVS.items()]
    page.set_input_files("[type=file]", files)
    submit_form(page, "Import")
    expect(page.locator("#report .lines .badge")).to_have_text(["Failed", "Added", "Added", "Added"])
    expect(page.locator("#report progress")).to_have_count(0)
    check_page(page)


def review_shortlist(page):
    follow_link(page, "Shortlist")
    page.get_by_label("Paste an ad").fill(read_sample_text("ads", "data-engineer"))
    submit_form(page, "Find candidates")
    names = page.locator(".match h3")
    expect(names).to_have_count(3)
    expect(names.first).to_have_text("Priya Raman")
    page.locator(".match summary").first.click()
    expect(page.locator(".match .evidence").first).to_contain_text("Moved nightly Spark jobs to AWS")

    page.get_by_label("Spark", exact=True).select_option(label="Must")
    expect(names).to_have_text(["Priya Raman"])
    page.get_by_label("Why is someone not listed?").fill("toma")
    expect(page.locator("#why-list")).to_contain_text("Wrona", ignore_case=True)
    page.keyboard.press("Enter")
    expect(page.locator("#answer")).to_contain_text("does not show Spark")
    check_page(page)
    page.get_by_label("Spark", exact=True).select_option(label="Ignore")
    expect(names).to_have_count(3)

    page.get_by_label("Add a requirement").fill("power b")
    page.locator("#add-list").get_by_text("Power BI").first.click()
    page.locator("#added select").select_option(label="Must")
    expect(names).to_have_text(["Tomasz Wrona"], ignore_case=True)
    page.locator("#added select").select_option(label="Remove")
    expect(names).to_have_count(3)

    for number in (1, 2):
        page.locator(".match [name=compare]").nth(number - 1).check()
        expect(page.get_by_text(f"{number} ticked")).to_be_visible()
    click_button(page, "Compare side by side")
    expect(page.locator(".comparison thead th")).to_have_count(2)
    expect(page.locator(".comparison tbody th", has_text="Spark")).to_have_count(0)
    check_page(page)
    page.keyboard.press("Escape")


def decide_and_export(page, output_directory):
    click_button(page, "Save Priya Raman")
    page.get_by_label("Note, if you like").fill("=Call Raman on Monday")
    submit_form(page, "Confirm")
    expect(page.locator(".note")).to_contain_text("Call Raman on Monday")
    click_button(page, "Add a note Priya Raman")
    page.get_by_role("textbox", name="Note", exact=True).fill("No answer")
    click_button(page, "Confirm")
    expect(page.locator(".note")).to_contain_text(["Call Raman on Monday", "No answer"])
    assert page.get_by_label("Spark", exact=True).input_value().startswith("ignore")
    click_button(page, "Dismiss Ruby Okafor")
    click_button(page, "Confirm")
    expect(page.locator(".match")).to_have_count(2)
    click_button(page, "Export")
    sheet = openpyxl.load_workbook(
        download_file(page, "Export XLSX", output_directory / "shortlist.xlsx")
    ).active
    headings, first, _ = sheet.values
    row = dict(zip(headings, first, strict=True))
    assert (row["Name"], row["Note"]) == ("Priya Raman", "=Call Raman on Monday\nNo answer")


def explore_graph(page):
    page.goto("/explore?node=sql")
    page.locator(".node", has_text="Priya Raman").press("Enter")
    node_count = page.locator(".node").count()
    click_button(page, "Add more: Technical skill")
    expect(page.locator(".node").nth(node_count)).to_be_attached()
    check_page(page)
    for tab, selector in (("Supply and demand", ".bars"), ("Map", ".point")):
        follow_link(page, tab)
        expect(page.locator(selector).first).to_be_visible()
        check_page(page)
    follow_link(page, "Queries")
    page.get_by_role("textbox", name="Cypher").fill(
        "MATCH (c {name: 'Ruby Okafor'}) RETURN right(c.text, 99)"
    )
    submit_form(page, "Show as a table")
    expect(page.locator("td")).to_contain_text(MARKUP)
    check_page(page)


def correct_tags(page):
    page.goto("/candidates?q=okafor")
    check_page(page)
    follow_link(page, "Ruby Okafor")
    expect(page.locator("#text")).to_contain_text(MARKUP)
    follow_link(page, "Candidates")
    page.get_by_role("combobox").fill("python AND kaf")
    page.get_by_role("option", name="Kafka").click()
    submit_form(page, "Search")
    expect(page.locator(".documents h2")).to_have_text(["Priya Raman"])
    follow_link(page, "Priya Raman")
    expect(page.locator("#matches")).to_contain_text("Data Engineer")
    expect(page.locator("#alike")).to_contain_text("Ruby Okafor")
    check_page(page)
    page.locator("mark", has_text="Kafka").first.click()
    check_page(page)
    submit_form(page, "Remove the tag")
    expect(page.locator("mark", has_text="Kafka")).to_have_count(0)
    click_button(page, "Add a tag")
    page.get_by_label("Wording", exact=True).fill("leak alerts")
    page.get_by_label("Type", exact=True).select_option("technical_skill")
    submit_form(page, "Add")
    expect(page.locator("mark", has_text="leak alerts")).to_have_count(1)


def erase_candidate(page, graph, output_directory):
    click_button(page, "Export data")
    personal_data = download_file(page, "JSON", output_directory / "held.json").read_text()
    page.keyboard.press("Escape")
    assert "priya.raman@example.com" in personal_data
    assert "Call Raman on Monday" in personal_data
    click_button(page, "Forget")
    click_button(page, "Erase for good")
    expect(page.get_by_role("heading", name="Erased")).to_be_visible()
    check_page(page)
    follow_link(page, "Back to the candidates")
    expect(page.locator(".documents > li")).to_have_count(2)
    follow_link(page, "Import")
    assert "priya" not in page.content().lower()
    actions = [record.action for record in reversed(graph.access.list_audit_records().items)]
    assert actions == [
        "export shortlist",
        "run cypher",
        "correct: remove",
        "correct: add",
        "export candidate",
        "forget candidate",
    ]
    files = [path for path in Path(graph.context.settings.home).rglob("*") if path.is_file()]
    assert [path for path in files if b"Raman" in path.read_bytes()] == []
