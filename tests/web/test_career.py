"""A candidate's career in Chromium: its corrections, and the questions that lead from it."""

import pytest
from playwright.sync_api import expect

from talentgraph.career import Credential, Education
from tests.support.careers import make_career_extraction
from tests.support.extractions import write_extractions
from tests.support.pages import check_page, click_button, follow_link, open_page, submit_form
from tests.support.web import OWNER_SECRET


@pytest.fixture
def sign_in_url(owner_client, store):
    write_extractions(
        store,
        make_career_extraction(
            "ana",
            ("Junior Accountant", "<b>Borealis</b>", "2015", "2017"),
            ("Senior Accountant", "Acme Ltd", "2018-01", "2020-06"),
            educations=[Education("MSc", "Statistics", "University of York", "in_progress")],
            credentials=[Credential("CPA", "expired", year=2019)],
        ),
        make_career_extraction("ben", ("Clerk", "Globex", "2016", "2019")),
    )
    return f"{str(owner_client.base_url).rstrip('/')}/?token={OWNER_SECRET}"


def test_entries_are_shown_corrected_added_and_removed(chromium, sign_in_url, graph):
    with open_page(chromium, sign_in_url, failed_request_count=1) as page:
        page.goto("/candidates/ana")
        dialog, positions = page.get_by_role("dialog"), page.locator(".timeline > li")
        expect(positions).to_contain_text(["Jan 2018 – Jun 2020", "<b>Borealis</b>"])
        expect(page.locator("#credentials")).to_contain_text("CPA expired 2019")
        check_page(page)

        click_button(page, "Edit CPA")
        dialog.get_by_label("Status").select_option("held")
        dialog.get_by_label("Year").fill("")
        submit_form(page, "Save")
        expect(page.locator("#credentials .badge")).to_have_text("held")
        assert [hit.id for hit in graph.search("credential:cpa").hits] == ["ana"]

        click_button(page, "Add position")
        dialog.get_by_label("Title").fill("Finance Manager")
        dialog.get_by_label("Start").fill("last May")
        dialog.get_by_label("End").fill("present")
        click_button(page, "Add")
        expect(dialog.get_by_role("alert")).to_contain_text("start must be YYYY-MM")
        dialog.get_by_label("Start").fill("2021-05")
        submit_form(page, "Add")
        expect(positions).to_contain_text(["May 2021 – present", "Senior", "Junior"])

        click_button(page, "Edit MSc, Statistics")
        submit_form(page, "Remove")
        expect(page.locator("#education")).to_contain_text("None was found")


def test_a_search_field_is_completed_and_an_employer_explored(chromium, sign_in_url):
    with open_page(chromium, sign_in_url) as page:
        page.goto("/candidates")
        search = page.get_by_role("combobox")
        search.fill("title:accountant employer:acm")
        page.get_by_role("option", name="Acme Ltd").click()
        expect(search).to_have_value('title:accountant employer:"Acme Ltd" ')
        submit_form(page, "Search")
        expect(page.locator(".documents > li")).to_have_count(1)

        page.locator(".documents h2 a").click()
        follow_link(page, "Acme Ltd")
        expect(page.locator(".node")).to_have_count(2)
        follow_link(page, "Who was there")
        expect(page.locator(".documents > li")).to_have_count(1)
