"""Uploads, sources and the queue, through the REST API."""

import io
import tempfile
import threading
import time
import zipfile

import pytest

from scripts.get_programs import ensure_program
from talentgraph import TalentGraph
from talentgraph.queue.document_queue import DocumentQueue
from talentgraph.queue.local_redis import LocalRedis
from tests.support.board_server import FakeBoardServer
from tests.support.web import get_error_code, wait_for_import

ANA = b"Ana Ruiz\nAccountant\nSkills\nExcel, payroll"
BO = b"Bo Lind\nNurse\nSkills\nWound care"


@pytest.fixture
def open_graph(graph):
    """A function that opens the shared graph with other settings, and never embeds after an import."""

    def open_with(**settings):
        return TalentGraph.open(home=graph.context.settings.home, embed_after_share=2, **settings)

    return open_with


@pytest.fixture
def client(serve_app, open_graph):
    with open_graph() as graph, serve_app(graph) as client:
        yield client


def upload_files(client, *files, **options):
    response = client.post(
        "/api/imports", data={"kind": "cv", **options}, files=[("files", f) for f in files]
    )
    return wait_for_import(client, response)[1]


def test_stopping_the_server_cancels_a_running_embedding(serve_app, graph, monkeypatch):
    started, finished = threading.Event(), threading.Event()

    def link_slowly(store, encoder, progress):
        with progress("Linking entities") as advance:
            started.set()
            for _ in range(600):
                time.sleep(0.1)
                advance(1)
        finished.set()

    monkeypatch.setattr("talentgraph.pipeline.embedding.link_hypernyms_and_neighbours", link_slowly)
    with serve_app(graph) as client:
        client.post("/api/imports", data={"kind": "cv"}, files={"files": ("ana.txt", ANA)})
        assert started.wait(120)
    assert not finished.is_set()


@pytest.mark.parametrize("source", ["", "inbox"])
def test_uploads_are_deduplicated_by_content_and_not_by_file_name(client, source):
    [ana], [bo], [repeated] = (
        upload_files(client, ("cv.txt", text), source=source) for text in (ANA, BO, ANA)
    )
    assert [result["status"] for result in (ana, bo, repeated)] == ["added", "added", "unchanged"]
    assert ana["id"] == repeated["id"] != bo["id"]
    assert client.get(f"/api/candidates/{ana['id']}").json()["name"] == "Ana Ruiz"


def test_every_file_is_reported_and_none_is_written_to_the_temporary_directory(client, tmp_path, monkeypatch):
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as members:
        members.writestr("ana.txt", ANA)
        members.writestr("__MACOSX/._ana.txt", bytes(2_000_000))
    # With no directory for temporary files, an upload that spilled to disk would fail.
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "absent"))
    report = upload_files(client, ("../../all.zip", archive.getvalue()), ("empty.txt", b""))
    assert [(result["origin"], result["status"]) for result in report] == [
        ("empty.txt", "failed"),
        ("all.zip/__MACOSX/._ana.txt", "skipped"),
        ("all.zip/ana.txt", "added"),
    ]


def test_an_export_with_a_source_is_updated_by_the_next_upload(client):
    def upload_export(text):
        rows = f"Nr.,Blurb\n7,{text}\n".encode()
        report = upload_files(client, ("people.csv", rows), source="ats", columns="id=Nr.\r\ntext = Blurb")
        return [(result["id"], result["status"]) for result in report]

    assert upload_export("Accountant with Excel") == [("ats:7", "added")]
    assert upload_export("Accountant with Excel and SQL") == [("ats:7", "updated")]


def test_a_directory_or_a_private_address_is_rejected_as_a_source(client, graph, tmp_path):
    assert get_error_code(client.post("/api/sources", json={"address": str(tmp_path)})) == "invalid"
    with FakeBoardServer() as board_server:
        address = board_server.add_greenhouse_board({1: "Run the payroll in Excel."})
        job, _ = wait_for_import(client, client.post("/api/sources", json={"address": address}))
        assert "not a public address" in job["error"]
        graph.sources.sync()
        assert board_server.requests == []


def test_an_allowed_board_is_read_and_its_password_is_not_shown(serve_app, open_graph):
    with (
        FakeBoardServer() as board_server,
        open_graph(allowed_hosts=board_server.host) as graph,
        serve_app(graph) as client,
    ):
        address = board_server.add_greenhouse_board({1: "Run the payroll in Excel."}).replace(
            "://", "://me:hunter2@"
        )
        job, _ = wait_for_import(client, client.post("/api/sources", json={"address": address}))
        assert (job["counts"], job["error"]) == ({"added": 1}, "")
        assert "hunter2" not in client.get("/api/sources").text + client.get("/import").text
        assert client.delete(f"/api/sources/{job['title']}").status_code == 204
        assert client.get("/api/sources").json()["items"] == []


@pytest.mark.posix
def test_with_redis_files_are_queued_and_failed_work_is_shown(serve_app, open_graph, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(ensure_program("redis-server")), prepend=":")
    with LocalRedis(tmp_path).run() as url, open_graph(broker_url=url) as graph, serve_app(graph) as client:
        assert [result["status"] for result in upload_files(client, ("cv.txt", ANA), queue="true")] == [
            "queued"
        ]
        with graph.queue.open_broker() as broker:
            DocumentQueue(broker).park_invalid_input("broken", "It has no text.")
        status = client.get("/api/queue").json()
        assert (status["waiting"], status["failed"]["total"]) == (1, 1)
        assert "It has no text." in client.get("/import").text
        assert get_error_code(client.post("/api/queue/retry", json={"id": "other"})) == "not_found"
        assert client.post("/api/queue/discard", json={"id": "broken"}).json() == ["broken"]


def test_a_cv_that_is_not_in_english_is_marked_and_listed_first(client):
    german = "Bo Lind\nIch bin seit fünf Jahren als Pflegerin auf einer Intensivstation tätig.".encode()
    first, second = upload_files(client, ("ana.txt", ANA), ("bo.txt", german))
    assert (first["origin"], first["status"], second["reason"]) == ("bo.txt", "added", "")
    assert "not in English" in first["reason"]
    assert "not in English" in client.get("/import").text


def test_a_report_expires_even_if_nobody_lists_the_imports(serve_app, open_graph, monkeypatch):
    with open_graph() as graph, serve_app(graph) as client:
        response = client.post("/api/imports", data={"kind": "cv"}, files={"files": ("ana.txt", ANA)})
        job, _ = wait_for_import(client, response)
        monkeypatch.setattr("talentgraph.web.import_jobs.REPORT_TTL_SECONDS", 0)
        assert client.get(f"/api/imports/{job['id']}/report").status_code == 404
