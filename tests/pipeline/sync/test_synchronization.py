import json
import time
from datetime import date, timedelta

import pytest

from talentgraph import TalentGraph
from talentgraph.errors import InputError, NotFoundError
from talentgraph.graph import sources
from talentgraph.graph.leases import hold_lease
from talentgraph.records import Document, DocumentKind
from tests.support.board_server import GREENHOUSE, FakeResponse
from tests.support.errors import raises_code
from tests.support.waiting import wait_until

JOBS = {1: "Make lunch for forty.", 2: "Run the payroll in Excel."}


def get_statuses(graph):
    rows = graph.context.store.read("MATCH (a:Ad) RETURN a.id AS id, a.status AS status")
    return {row["id"].removeprefix("acme:"): row["status"] for row in rows}


def sync_source(graph):
    [result] = graph.sources.sync()
    return result.source


@pytest.fixture
def board(graph, site):
    graph.sources.add(site.add_greenhouse_board(JOBS), "ad", name="acme")
    assert sync_source(graph).result == "2 added"
    return site


def test_sync_updates_edited_ads_closes_removed_ads_and_reopens_relisted_ads(graph, board):
    graph.ingest([Document(DocumentKind.AD, "acme:from-a-file", "Drive a forklift.")], "ad")
    board.add_greenhouse_board({1: "Make lunch for fifty."})
    assert sync_source(graph).result == "1 updated, 1 closed"
    assert get_statuses(graph) == {"1": "open", "2": "closed", "from-a-file": "open"}
    board.add_greenhouse_board(JOBS)
    assert sync_source(graph).result == "1 updated, 1 unchanged, 1 reopened"
    assert set(get_statuses(graph).values()) == {"open"}


@pytest.mark.parametrize(
    "response",
    [
        FakeResponse(status=404),
        FakeResponse(status=503, headers={"Retry-After": "7200"}),
        "<html>Down for maintenance</html>",
        {"jobs": [], "meta": {"total": 0}},
        {"jobs": [{"id": 1, "title": "Job 1", "content": JOBS[1]}], "meta": {"total": 2}},
    ],
)
def test_an_incomplete_listing_closes_no_ad_and_records_an_error(graph, board, response):
    board.add_route(GREENHOUSE, response)
    sync_source(graph)
    assert "No ad was closed" in graph.sources.list()[0].error
    assert set(get_statuses(graph).values()) == {"open"}
    board.add_greenhouse_board(JOBS)
    assert not sync_source(graph).error


def test_retry_after_delays_the_next_sync(graph, board):
    board.add_route(GREENHOUSE, FakeResponse(status=429, headers={"Retry-After": "7200"}))
    source = sync_source(graph)
    assert source.due_at - source.synced_at == pytest.approx(7200)


def test_a_board_that_returns_410_is_not_polled_until_a_manual_sync_succeeds(graph, board):
    board.add_route(GREENHOUSE, FakeResponse(status=410))
    source = sync_source(graph)
    assert "withdrawn for good" in source.error
    assert source.due_at > time.time() + 10 * 365 * 86_400
    board.add_greenhouse_board(JOBS)
    source = sync_source(graph)
    assert source.due_at - source.synced_at == pytest.approx(3600)


def test_an_unchanged_board_closes_only_an_ad_loaded_after_its_removal(graph, board):
    listing = FakeResponse(board.pages[GREENHOUSE], headers={"ETag": "1"})
    board.add_route(
        GREENHOUSE, lambda request: FakeResponse(status=304) if request.headers["If-None-Match"] else listing
    )
    sync_source(graph)
    assert sync_source(graph).result == "nothing new"
    graph.ingest(
        [Document(DocumentKind.AD, "acme:3", "Drive a forklift.", fields={"board": "greenhouse-acme"})], "ad"
    )
    assert sync_source(graph).result == "1 closed"
    assert get_statuses(graph) == {"1": "open", "2": "open", "3": "closed"}


def test_an_ad_closes_after_its_deadline_and_reopens_if_it_is_extended(graph, site):
    def sync_with_deadline(days):
        job = {"id": 1, "content": JOBS[1], "application_deadline": str(date.today() + timedelta(days))}
        graph.sources.add(site.add_route(GREENHOUSE, {"jobs": [job]}), "ad", name="acme")
        sync_source(graph)
        return get_statuses(graph)["1"]

    assert [sync_with_deadline(days) for days in (1, -1, -1, 5)] == ["open", "closed", "closed", "open"]


def test_an_ad_missing_from_an_rss_feed_closes_after_a_month(graph, site):
    def serve_feed(id):
        item = f"<item><guid>{id}</guid><title>Cook</title><description>{JOBS[id]}</description></item>"
        return site.add_route("/rss", f'<rss version="2.0"><channel>{item}</channel></rss>')

    graph.sources.add(serve_feed(1), "ad", name="acme")
    sync_source(graph)
    serve_feed(2)
    sync_source(graph)
    assert get_statuses(graph) == {"1": "open", "2": "open"}
    graph.context.store.write("MATCH (a:Ad) SET a.unlisted_since = a.unlisted_since - 31 * 86400")
    sync_source(graph)
    assert get_statuses(graph) == {"1": "closed", "2": "open"}


def test_a_linked_page_closes_on_410_and_not_on_an_error_page(graph, site):
    for id in (1, 2, 3):
        job = {"@type": "JobPosting", "identifier": id, "title": f"Cook {id}", "description": JOBS[1]}
        site.add_route(f"/jobs/{id}", f'<script type="application/ld+json">{json.dumps(job)}</script>')
    url = site.add_route("/jobs", "".join(f'<a href="/jobs/{id}">Cook</a>' for id in (1, 2, 3)))
    with TalentGraph.open(home=graph.context.settings.home, allowed_hosts=site.host) as permissive_graph:
        permissive_graph.sources.add(url, "ad", name="acme")
        sync_source(permissive_graph)
        site.add_route("/jobs/1", "<html>Something went wrong</html>")
        site.add_route("/jobs/2", FakeResponse(status=410))
        sync_source(permissive_graph)
    assert get_statuses(graph) == {"1": "open", "2": "closed", "3": "open"}


def test_a_directory_sync_reads_only_new_changed_and_failed_files(graph, tmp_path):
    inbox = tmp_path / "inbox"
    inbox.mkdir()
    (inbox / "ana.txt").write_text("Ana Ruiz\nAccountant with ten years of payroll and Excel.")
    graph.sources.add(inbox, "cv")
    assert [sync_source(graph).result for _ in range(2)] == ["1 added", "nothing new"]
    (inbox / "bo.txt").touch()
    assert all("bo.txt" in sync_source(graph).error for _ in range(2))
    (inbox / "bo.txt").write_text("Bo Chen\nRegistered Nurse with wound care experience.")
    (inbox / "ana.txt").write_text("Ana Ruiz\nAccountant with eleven years of payroll and Excel.")
    assert (sync_source(graph).result, graph.sources.list()[0].error) == ("1 updated, 1 added", "")
    assert {result.status for result in graph.ingest(inbox, "cv")} == {"unchanged"}
    inbox.rename(tmp_path / "elsewhere")
    assert "is not accessible" in sync_source(graph).error


def test_a_source_with_a_running_sync_is_skipped(graph, board):
    with hold_lease(graph.context.store, "source acme"):
        assert not graph.sources.sync(graph.sources.list()[0].name)[0].ran
    assert not graph.sources.sync(if_due=True)[0].ran
    assert len(board.requests) == 1


def test_a_lease_is_renewed_while_held_and_expires_otherwise(store):
    def read_expiry():
        return store.read("MATCH (l:Lease) RETURN l.until AS until")[0]["until"]

    with hold_lease(store, "job", seconds=3) as first:
        first_expiry = read_expiry()
        wait_until(lambda: read_expiry() >= first_expiry + 3.5, timeout=60)
        with hold_lease(store, "job") as second:
            assert (first, second) == (True, False)
    store.write("MATCH (l:Lease) SET l.holder = 'killed', l.until = timestamp() / 1000.0 - 1")
    with hold_lease(store, "job") as third:
        assert third


def test_an_address_from_the_web_api_is_not_trusted(graph, site, tmp_path):
    with pytest.raises(InputError, match="https://"):
        graph.sources.add(tmp_path, "cv", typed=False)
    graph.sources.add(site.add_greenhouse_board(JOBS), "ad", typed=False)
    assert "not a public address" in sync_source(graph).error
    assert not site.requests


def test_jobs_lists_open_ads_only(graph, site):
    text = "Accountant\nExperience with payroll, Excel and SQL."
    graph.ingest([Document(DocumentKind.CV, "cv:1", text)], "cv")
    graph.sources.add(site.add_greenhouse_board({1: text, 2: f"{text} Fluent German."}), "ad", name="acme")
    sync_source(graph)
    assert {match.id for match in graph.jobs("cv:1")} == {"acme:1", "acme:2"}
    site.add_greenhouse_board({1: text})
    sync_source(graph)
    assert [match.id for match in graph.jobs("cv:1")] == ["acme:1"]


def test_sources_can_be_added_and_removed(graph, board, tmp_path):
    assert (
        graph.sources.add(board.make_url(GREENHOUSE), "ad", name="acme", every_seconds=60).every_seconds == 60
    )
    with raises_code(InputError, "source_name_taken"):
        graph.sources.add(tmp_path, "cv", name="acme")
    with pytest.raises(InputError, match="is not a directory"):
        graph.sources.add(tmp_path / "absent", "cv")
    assert graph.sources.remove("acme", close_ads=True) == 2
    with pytest.raises(NotFoundError):
        sources.find_source(graph.context.store, "acme")


def test_source_commands_validate_intervals_and_hide_passwords(graph, site, cli):
    url = site.add_greenhouse_board(JOBS).replace("//", "//ana:swordfish@")
    assert "is not an interval" in cli("sources", "add", "ads", url, "--every", "5").stderr
    assert cli("sources", "add", "ads", url, "--every", "90 minutes").returncode == 0
    site.add_greenhouse_board({})
    assert cli("sources", "sync").returncode == 1
    output = cli("sources", "list", "--json").stdout
    row = json.loads(output)
    assert (row["name"], row["every"], "No jobs were found" in row["error"]) == (
        "greenhouse-acme",
        "90m",
        True,
    )
    assert "swordfish" not in output


@pytest.mark.posix
def test_credentials_are_sent_but_neither_stored_in_the_graph_nor_listed(graph, site, cli):
    address = site.add_greenhouse_board(JOBS).replace("//", "//ana:swordfish@") + "?api_key=swordfish"
    graph.sources.add(address, "ad", name="acme")
    assert sync_source(graph).result == "2 added"
    assert site.requests[0].headers["Authorization"] == "Basic YW5hOnN3b3JkZmlzaA=="
    site.add_route(GREENHOUSE, FakeResponse(status=403))
    assert "403" in sync_source(graph).error
    all_nodes = graph.context.store.read("MATCH (n) RETURN properties(n) AS properties")
    assert "swordfish" not in repr(all_nodes) + cli("sources", "list", "--json").stdout

    [password_path] = (
        path for path in graph.context.settings.home.glob("passwords/*") if path.read_text() == address
    )
    assert password_path.stat().st_mode & 0o077 == 0
    password_path.unlink()
    assert sync_source(graph).error_code == graph.sources.list()[0].error_code == "source_password_missing"
    graph.sources.add(address, "ad", name="acme")
    assert graph.sources.remove("acme", close_ads=True) == 2
    assert not password_path.exists()
