"""Applications, ads, fields, alerts and the bias report in Chromium."""

import re

from playwright.sync_api import expect

from talentgraph.web.alert_polling import poll_for_alerts
from tests.support.hiring import CVS, EXPORT, load_cvs, read_board
from tests.support.pages import (
    check_navigation,
    check_page,
    click_button,
    enter_text,
    fail_next_request,
    follow_link,
    submit_form,
)
from tests.support.waiting import wait_until
from tests.support.web import MARKUP


def test_applicants_move_across_the_board(sign_in, viewer, graph):
    load_cvs(graph, "ana")
    with sign_in(failed_request_count=1) as page:
        page.goto("/board?ad=data")
        follow_link(page, "Add applicants")
        expect(page.get_by_label("The ad that they applied to")).to_have_value("Data Engineer")
        files = [
            {"name": f"{id}.txt", "mimeType": "text/plain", "buffer": CVS[id].encode()} for id in ("bo", "cy")
        ]
        page.set_input_files("[type=file]", files)
        submit_form(page, "Import")
        expect(page.locator("#report .lines .badge")).to_have_text(["Added", "Added"])

        page.goto("/?ad=data")
        expect(page.locator(".match")).to_have_count(3)
        page.get_by_label("Applicants").check()
        expect(page.locator(".match .badge")).to_have_text(["Applied", "Applied"])
        follow_link(page, "Board")
        page.get_by_label("All shown in new").check()
        check_page(page)
        click_button(page, "Move")
        expect(page.get_by_role("region", name="Screening").locator("li")).to_have_count(2)

        page.get_by_label("Select Bo Lind").check()
        page.get_by_label("Move the ticked to").select_option("rejected")
        page.get_by_label("Note, or reason").fill(MARKUP)
        fail_next_request(page, "**/api/applications/move")
        click_button(page, "Move")
        expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
        click_button(page, "Move")
        expect(page.get_by_role("region", name="Rejected")).to_contain_text(MARKUP)
        page.reload()
        follow_link(page, "Bo Lind")
        expect(page.locator("#history li").first).to_contain_text("Moved to rejected by owner")
        page.go_back()
        expect(page.get_by_role("region", name="Rejected")).to_contain_text("Bo Lind")

        viewer.goto("/board?ad=data")
        expect(viewer.get_by_role("checkbox")).to_have_count(0)
        follow_link(viewer, "Ad and history")
        expect(viewer.locator("#history li")).to_have_count(5)
    assert list(read_board(graph)) == ["screening", "rejected"]


def test_an_ad_is_written_marked_edited_closed_and_removed(sign_in, graph):
    load_cvs(graph)
    with sign_in(failed_request_count=1) as page, sign_in(graph.access.add_token("lee")) as colleague:
        follow_link(page, "Write an ad")
        page.get_by_label("Job title").fill("Analyst")
        page.get_by_label("Employer").fill(MARKUP)
        page.get_by_label("Text").fill("You need SQL and Excel.")
        check_page(page)
        submit_form(page, "Save")
        page.get_by_label("Excel").first.select_option(label="Must")
        expect(page.locator(".match h3")).to_have_text(["Bo Lind"])
        click_button(page, "Save Bo Lind")
        click_button(page, "Confirm")
        expect(page.locator(".match .badge")).to_have_text(["Saved"])

        colleague.reload()
        expect(colleague.locator("#open-ads li").first).to_contain_text("1 new")
        check_page(colleague)
        follow_link(colleague, "Analyst")
        expect(colleague.locator(".match")).to_have_count(1)
        assert colleague.get_by_label("Excel").first.input_value().startswith("must")

        for editor in (page, colleague):
            follow_link(editor, "Ad and history")
            follow_link(editor, "Edit")
            editor.get_by_label("Employer").fill("")
        submit_form(colleague, "Save")
        click_button(page, "Save")
        expect(page.get_by_role("alert")).to_contain_text("changed meanwhile")
        page.go_back()
        expect(page.locator(".facts")).not_to_contain_text("Company")
        submit_form(page, "Close the ad")
        colleague.goto("/")
        expect(colleague.locator("#open-ads")).not_to_contain_text("Analyst")
        click_button(page, "Remove")
        submit_form(page, "Remove for good")
    assert graph.browsing.count_documents_and_entities().ads == 2


def test_a_new_match_is_on_the_first_page_until_it_is_cleared(sign_in, viewer, graph):
    load_cvs(graph)
    with poll_for_alerts(graph):
        wait_until(graph.alerts.list_pending)
    with sign_in(failed_request_count=1) as page:
        check_page(page)
        follow_link(page, "1 new match")
        check_navigation(page, viewer, "#alerts", "Ana Ruiz")
        follow_link(page, "Ana Ruiz")
        expect(page.locator("#answer")).to_contain_text("Listed, at number 1")
        page.goto("/")
        fail_next_request(page, "**/api/alerts/dismiss")
        click_button(page, "Clear these")
        expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
        click_button(page, "Clear these")
        expect(page.locator("#alerts")).to_be_hidden()
        page.reload()
        expect(page.locator("#open-ads")).not_to_contain_text("new match")


def test_blind_review_holds_from_the_first_page_to_the_history(sign_in, viewer, graph):
    load_cvs(graph, applied_to="data")
    graph.alerts.check()
    with sign_in() as page:

        def check_anonymity():
            assert not re.search(r"Ruiz|Lind|Moss|\bana\b|Acme", page.content() + page.url)

        follow_link(page, "Blind review")
        check_navigation(page, viewer, "#alerts li", "Candidate ")
        check_anonymity()
        follow_link(page, "1 new match")
        check_anonymity()
        page.locator("#alerts li a").click()
        expect(page.locator("#answer")).to_contain_text("Listed, at number 1")
        for link in ("Board", "Ad and history"):
            check_anonymity()
            follow_link(page, link)
        expect(page.locator("#matches li")).to_have_count(3)
        check_anonymity()
        follow_link(page, "Shortlist")
        follow_link(page, "Show names")
        expect(page.locator("#alerts")).to_contain_text("Ana Ruiz")


def test_filters_combine_and_survive_navigation(sign_in, viewer, graph, tmp_path):
    rows = [
        ("Di Fox", "Leeds", "2026-05-01", "referral", "C1"),
        ("Ed Roy", "Bradford", "2026-05-01", "referral", "A1"),
        ("Flo Yu", "Bradford", "2019-05-01", "referral", "C1"),
        ("Gus Ito", "Leeds", "2026-05-01", "agency", "C1"),
        ("Hal Orr", "Cardiff", "2026-05-01", "referral", "C1"),
        ("Ida Poe", "Paris", "2026-05-01", "referral", "C1"),
    ]
    lines = ['{0},{1},{2},{3},"{0}\nSkills: Python, SQL\nLanguages: French {4}"'.format(*row) for row in rows]
    (tmp_path / "export.csv").write_text("\n".join(["name,location,updated,source,text", *lines]))
    graph.ingest(tmp_path / "export.csv", "cv")
    with sign_in(failed_request_count=1) as page:
        page.goto("/?ad=data")
        fail_next_request(page, page.url.partition("?")[0])
        page.get_by_label("List length").select_option("25")
        expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
        for label, text, expected_count in (
            ("Place", "England; Wales", 5),
            ("Near", "Leeds", 4),
            ("Languages", "French B2", 3),
            ("CV dated since", "2025", 2),
            ("Source", "referral", 1),
        ):
            enter_text(page, label, text)
            expect(page.locator(".match")).to_have_count(expected_count)
        page.wait_for_url("**source=referral**")
        check_navigation(page, viewer, ".match h3", "Di Fox")


def test_a_duplicate_is_merged_by_name(sign_in, graph):
    load_cvs(graph)
    graph.corrections.set_name("cy", "Bo Lind")
    with sign_in() as page:
        page.goto("/candidates/bo")
        click_button(page, "Rename or merge")
        page.get_by_label("The same person as").fill("Bo Li")
        page.get_by_role("option", name="Bo Lind").click()
        expect(page.get_by_label("The same person as")).to_have_value("Bo Lind")
        submit_form(page, "Merge")
    assert graph.browsing.count_documents_and_entities().candidates == 2


def test_the_bias_report_shows_the_rankings_seen(sign_in, viewer, graph):
    load_cvs(graph, applied_to="data")
    graph.applications.move("data", "ana", "hired")
    with sign_in(failed_request_count=1) as page:
        page.goto("/?ad=data&applicants=true")
        follow_link(page, "Ads")
        follow_link(page, "Bias audit")
        check_navigation(page, viewer, "#rankings", "3 listed for owner")
        fail_next_request(page, "**/bias")
        for rows, expected in (
            ("ana,f", "cannot be reached"),
            ("nobody,f", "No value under"),
            ("ana,f\nbo,m\ncy,m", "Low 0.00"),
        ):
            file = {"name": "groups.csv", "mimeType": "text/csv", "buffer": f"id,sex\n{rows}".encode()}
            page.set_input_files("[type=file]", file)
            click_button(page, "Show the rates")
            expect(page.locator("main")).to_contain_text(expected)
        check_page(page)
        page.reload()
        expect(page.locator("#report")).to_contain_text("No report yet")


def test_fields_filter_and_are_edited(sign_in, viewer, graph, tmp_path):
    (tmp_path / "export.csv").write_text(EXPORT, encoding="utf-8")
    graph.ingest(tmp_path / "export.csv", "cv", source="hr")
    with sign_in(failed_request_count=1) as page:
        page.goto("/?ad=data")
        page.get_by_label("Fields").fill("salary <= 60k; owner = Kim")
        page.keyboard.press("Enter")
        expect(page.locator(".match")).to_have_count(1)
        expect(page.locator(".match")).to_contain_text("£38,000")
        follow_link(page, "Di Fox")
        click_button(page, "Add a field")
        page.get_by_label("Field", exact=True).fill("Age")
        page.get_by_label("Value").fill("36")
        click_button(page, "Save")
        expect(page.get_by_role("alert")).to_contain_text("never stored")
        page.keyboard.press("Escape")
        click_button(page, "Edit Expected salary")
        page.get_by_label("Value").fill("£70,000")
        submit_form(page, "Save")
        check_page(page)
        check_navigation(page, viewer, "#fields", "£70,000")
        page.go_back()
        expect(page.get_by_text("Nobody is listed")).to_be_visible()
