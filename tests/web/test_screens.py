"""URLs that survive reload and Back, invalid input and failed requests, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from talentgraph import TalentGraph
from talentgraph.graph.store import load_query
from talentgraph.queries.browsing import subgraph
from tests.support.board_server import FakeBoardServer
from tests.support.hiring import load_ads, load_cvs
from tests.support.pages import (
    check_navigation,
    check_page,
    click_button,
    download_file,
    enter_text,
    fail_next_request,
    follow_link,
    open_page,
    submit_form,
)
from tests.support.sample_files import build_plain_pdf
from tests.support.web import MARKUP, OWNER_SECRET, wait_for_import


@pytest.fixture
def sign_in(sign_in, graph):
    load_cvs(graph)
    return sign_in


def test_a_pasted_ad_and_cypher_keep_their_urls_and_invalid_fields_keep_the_list(sign_in, graph):
    with sign_in(failed_request_count=2) as page:
        page.get_by_label("Paste an ad").fill("Analyst at Quokka\nYou need SQL.")
        submit_form(page, "Find candidates")
        names = page.locator(".match h3")
        enter_text(page, "Add a requirement", "Excel")
        page.locator("#added select").select_option(label="Must")
        expect(names).to_have_text(["Bo Lind"])
        enter_text(page, "Least years", "-3")
        expect(page.locator("#results .alert")).to_contain_text("“-3” is not applied")
        page.locator("#added select").select_option(label="Nice")
        expect(names).to_have_count(3)
        page.locator("#added select").select_option(label="Must")
        enter_text(page, "Least years", "")
        expect(page.locator("#results .alert")).to_have_count(0)
        expect(names).to_have_text(["Bo Lind"])

        url = page.url
        assert "Quokka" not in url
        page.reload()
        follow_link(page, "Bo Lind")
        page.go_back()
        expect(names).to_have_text(["Bo Lind"])
        check_page(page)

        submit_form(page, "Sign out")
        page.goto(url)
        page.get_by_label("Token").fill(graph.access.add_token("lee", read_only=True))
        submit_form(page, "Sign in")
        expect(names).to_have_text(["Bo Lind"])

        follow_link(page, "Queries")
        page.get_by_role("textbox", name="Cypher").fill("MATCH (c {name: 'Bo Lind'}) RETURN c")
        submit_form(page, "Show as a graph")
        assert "Lind" not in page.url
        follow_link(page, "Ads")
        page.go_back()
        page.locator(".node").click()
        fail_next_request(page, re.compile("offset="))
        click_button(page, "Add more: Technical skill")
        expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
        click_button(page, "Add more: Technical skill")
        expect(page.locator(".node", has_text="Excel")).to_have_count(1)


def test_invalid_fields_are_reported_and_the_others_applied(owner_client, graph):
    load_ads(graph)
    load_cvs(graph)
    fields = {"ad": "data", "mark": "must:Python", "add": "Pyhtonn", "years": "-3", "save": "true"}
    response = owner_client.post("/", data=fields)
    assert (response.status_code, response.text.count('class="match"')) == (200, 2)
    assert 'value="Pyhtonn"' in response.text
    assert response.text.count('role="alert"') == 2
    assert graph.ads.get_preferences("data") == {"must": ["Python"]}
    assert "enter it again" in owner_client.get("/?draft=unknown").text


@pytest.mark.parametrize("path", ["//example.invalid/", "https://example.invalid/", "/\\example.invalid"])
def test_signing_in_redirects_only_to_this_server(anonymous_client, path):
    location = anonymous_client.post("/sign-in", data={"token": OWNER_SECRET, "next": path}).headers[
        "Location"
    ]
    assert location[0] == "/"
    assert location[1] not in "/\\"


def test_blind_review_and_a_clients_page(sign_in, viewer, graph):
    with sign_in(failed_request_count=1) as page:
        page.goto("/?ad=data")
        page.get_by_label("Blind review").check()
        expect(page.locator(".match h3").first).to_contain_text("Candidate ")
        page.locator(".match").first.get_by_role("button", name="Save").click()
        page.get_by_label("Note, if you like").fill("Call Ruiz")
        fail_next_request(page, "**/api/decisions")
        click_button(page, "Confirm")
        expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
        click_button(page, "Confirm")
        expect(page.locator(".note")).to_contain_text("Call […]")
        page.locator("[name=compare]").first.check()
        expect(page.get_by_text("1 ticked")).to_be_visible()
        expect(page.get_by_role("link", name="Another ad")).to_have_attribute("href", "/?anonymous=true")
        check_navigation(page, viewer, ".note", "Call […]")
        assert not re.search(r"Ruiz|\bana\b|Acme", page.content() + page.url)
        assert [decision.candidate for decision in graph.list_decisions("ad", "data")] == ["ana"]

        click_button(page, "Export")
        page.get_by_label("Anonymous").check()
        check_page(page)
        with page.expect_download() as download:
            click_button(page, "Printable page")
        assert download.value.suggested_filename == "data-engineer-shortlist.html"
        assert not re.search("Ruiz|Call", download.value.path().read_text(encoding="utf-8"))
        page.keyboard.press("Escape")

        follow_link(page, "Board")
        page.locator(".stage h3 a").click()
        expect(page.locator(".text")).to_contain_text("Built data pipelines")
        assert not re.search(r"Ruiz|\bana\b|Acme", page.content())
        follow_link(page, "Show who this is")
        expect(page.locator("h1")).to_have_text("Ana Ruiz")


def test_dropped_files_accumulate_and_progress_survives_a_failed_request(sign_in, graph, tmp_path):
    (tmp_path / "cvs/new").mkdir(parents=True)
    (tmp_path / "cvs/new/di.txt").write_text("Di Vance\nAnalyst\nSkills: SQL, Tableau")
    (tmp_path / "empty.txt").touch()
    with sign_in(failed_request_count=1) as page:
        page.goto("/import")
        session, box = page.context.new_cdp_session(page), page.locator(".drop b").bounding_box()
        for count, name in enumerate(("cvs", "empty.txt"), 1):
            data = {"items": [], "files": [str(tmp_path / name)], "dragOperationsMask": 1}
            for type in ("dragEnter", "dragOver", "drop"):
                session.send(
                    "Input.dispatchDragEvent", {"type": type, "x": box["x"], "y": box["y"], "data": data}
                )
            expect(page.locator("[type=file]")).to_have_js_property("files.length", count)
        with graph.context.store.hold_lock(load_query("acquire_write_lock")):
            submit_form(page, "Import")
            fail_next_request(page, "**/import")
            page.wait_for_event("requestfailed")
        expect(page.locator("#report .badge").first).to_have_text("Partly failed")
        expect(page.locator("#report progress")).to_have_count(0)
        expect(page.get_by_role("alert")).to_have_count(0)


def test_an_edited_export_updates_its_rows_and_pages_show_names(owner_client, graph):
    def upload_export(*rows):
        files = {"files": ("people.csv", "\n".join(["id,name,email,text", *rows]))}
        return wait_for_import(
            owner_client, owner_client.post("/api/imports", data={"kind": "cv"}, files=files)
        )[1]

    ana, bo = "1,Ana Ruiz,ana@example.com,Data engineer with SQL", "2,Bo Lind,bo@example.com,Analyst with SQL"
    first, _ = upload_export(ana, bo)
    report = upload_export(f"{ana} and Python", bo, "3,Cy Moss,,Rust developer")
    assert sorted(result["status"] for result in report) == ["added", "unchanged", "updated"]
    assert upload_export("1,Di Vance,di@example.com,Data engineer with SQL")[0]["status"] == "added"

    load_ads(graph)
    table = owner_client.get("/queries/shortlist", params={"ad": "Data Engineer"}).text
    assert f'<a href="/candidates/{first["id"]}">Ana Ruiz</a>' in table
    graph.corrections.remove(first["id"], "sql")
    assert "Ana Ruiz does not have SQL (technical skill)" in owner_client.get("/corrections").text
    graph.corrections.merge_duplicates(first["id"], "2")
    assert ">Bo Lind</a>" in owner_client.get("/duplicates?joined=true").text


def test_an_uploaded_file_shows_beside_its_text_and_never_runs(sign_in, viewer, owner_client):
    page_file = f"<html><body><p>Di Vance</p><p>Skills: SQL</p>{MARKUP}</body></html>".encode()
    files = [("files", ("cv.pdf", build_plain_pdf())), ("files", ('Zoë "x".html', page_file))]
    response = owner_client.post("/api/imports", data={"kind": "cv"}, files=files)
    pdf, html = sorted(
        wait_for_import(owner_client, response)[1], key=lambda item: item["origin"] != "cv.pdf"
    )
    download = owner_client.get("/api/originals/file", params={"kind": "cv", "id": html["id"]})
    assert (download.content, download.headers["Content-Type"]) == (page_file, "application/octet-stream")
    assert download.headers["Content-Disposition"].startswith("attachment;")
    with sign_in(failed_request_count=1) as page:
        page.goto(f"/candidates/{pdf['id']}")
        fail_next_request(page, "**/api/originals/preview*")
        follow_link(page, "Show cv.pdf")
        check_navigation(page, viewer, "#originals", "Hide")
        for tab in (page, viewer):
            expect(tab.locator(".preview")).to_have_js_property("naturalHeight", 1600)
        check_page(page)


def test_a_feed_reports_its_failure_and_skipped_jobs_and_its_ads_close(chromium, serve_app, graph):
    with (
        FakeBoardServer() as board_server,
        TalentGraph.open(
            home=graph.context.settings.home, allowed_hosts=board_server.host, embed_after_share=2
        ) as allowed,
        serve_app(allowed) as client,
        open_page(chromium, str(client.base_url.join(f"/?token={OWNER_SECRET}"))) as page,
    ):
        page.goto("/import")
        address = board_server.add_greenhouse_board({1: "Run the payroll in Excel.", 2: ""})
        page.get_by_label("A careers page").fill(address)
        submit_form(page, "Add")
        expect(page.locator("#report .lines")).to_contain_text("Job 2")
        expect(page.locator("#report progress")).to_have_count(0)
        board_server.pages.clear()
        page.get_by_role("button", name="Read now").click()
        expect(page.locator("#report .badge.bad").first).to_have_text("Failed")
        check_page(page)
        page.locator("[data-open=remove-1]").click()
        click_button(page, "Remove and close its ads")
        expect(page.locator("#sources")).to_contain_text("None yet")
    assert graph.cypher("MATCH (a:Ad) RETURN a.status AS status") == [{"status": "closed"}]


def test_catalogue_rows_link_a_large_graph_has_a_notice_and_personal_data_is_readable(
    sign_in, graph, tmp_path, monkeypatch
):
    monkeypatch.setattr(subgraph, "MAX_SUBGRAPH_NODES", 2)
    with sign_in() as page:
        page.goto("/queries/shortlist")
        page.locator("[name=ad]").fill("Data Engineer")
        submit_form(page, "Show as a graph")
        expect(page.locator(".notice")).to_contain_text("The first 2 of")
        submit_form(page, "Show as a table")
        check_page(page)
        follow_link(page, "Ana Ruiz")
        click_button(page, "Export data")
        page_file = download_file(page, "Readable page", tmp_path / "ana.html")
    assert "<h1>Ana Ruiz</h1>" in page_file.read_text(encoding="utf-8")
