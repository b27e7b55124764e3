"""Accepted uploads survive the server, and neither they nor their reports keep a forgotten person."""

import io
import re
import subprocess
import sys
import time
import zipfile
from os import environ

import httpx
import pytest

from talentgraph import TalentGraph
from talentgraph.errors import UnavailableError
from talentgraph.graph.store import load_query
from talentgraph.pipeline import loading
from talentgraph.pipeline.upload_spool import Upload
from talentgraph.records import Document, DocumentKind
from talentgraph.web import import_jobs
from tests.support.web import get_error_code, wait_for_import

ANA_CV = b"Ana Ruiz\nana@ruiz.example\nAccountant\nSkills\nExcel, payroll"
BO_CV = b"Bo Lind\nNurse\nSkills\nWound care"


@pytest.fixture
def settings(graph, tmp_path):
    """The shared Neo4j, with a data directory for this test alone."""
    address = graph.context.local_server.start()
    return {
        "home": tmp_path,
        "neo4j_uri": address.uri,
        "neo4j_password": address.password,
        "embed_after_share": 2,
        "retention_days": 1,
    }


@pytest.fixture
def server_graph(settings):
    with TalentGraph.open(
        settings["neo4j_uri"], **{k: v for k, v in settings.items() if k != "neo4j_uri"}
    ) as graph:
        yield graph


def post_files(client, files, **options):
    return client.post("/api/imports", data={"kind": "cv", **options}, files=[("files", f) for f in files])


def read_all_files(directory):
    return b"".join(path.read_bytes() for path in directory.rglob("*") if path.is_file())


def list_names(graph):
    return sorted(
        row["name"] for row in graph.context.store.read("MATCH (c:Candidate) RETURN c.name AS name")
    )


def get_report_text(client, response):
    job_id = response.json()["id"]
    paths = ("/api/imports", f"/api/imports/{job_id}/report", f"/import?job={job_id}")
    return "".join(client.get(path).raise_for_status().text for path in paths).lower()


@pytest.mark.posix
@pytest.mark.parametrize("stop_method", ["kill", "terminate"])
def test_an_accepted_upload_is_loaded_after_a_restart(
    server_graph, settings, serve_app, tmp_path, stop_method
):
    env = environ | {f"TALENTGRAPH_{name.upper()}": str(value) for name, value in settings.items()}
    command = [sys.executable, "-u", "-m", "talentgraph", "serve", "--port=0"]
    with subprocess.Popen(
        command, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as server:
        try:
            url, token = next(
                filter(None, (re.search(r"(http\S+)/\S*token=(\S+)", line) for line in server.stdout))
            ).groups()
            headers = {"Authorization": f"Bearer {token}"}
            # While the write lock is held, nothing can be loaded.
            with (
                httpx.Client(base_url=url, headers=headers, timeout=60, trust_env=False) as client,
                server_graph.context.store.open_session() as session,
                session.begin_transaction() as transaction,
            ):
                transaction.run(load_query("acquire_write_lock")).consume()
                responses = [post_files(client, [("cv.txt", text)]) for text in (ANA_CV, BO_CV)]
                getattr(server, stop_method)()
                time.sleep(1)
            server.wait(120)
        finally:
            server.kill()
    archives = list(tmp_path.glob("uploads/*.zip"))
    assert archives
    assert not any(path.stat().st_mode & 0o077 for path in (tmp_path / "uploads", *archives))
    with serve_app(server_graph) as client:
        job, _ = wait_for_import(client, responses[1])
    assert (job["counts"], list_names(server_graph)) == ({"added": 1}, ["Ana Ruiz", "Bo Lind"])
    assert not read_all_files(tmp_path / "uploads")


def test_an_upload_waits_while_the_database_is_unavailable(server_graph, serve_app, monkeypatch):
    errors, write = [UnavailableError("disk_full", "The disk is full.")] * 2, loading.write_batch

    def fail_twice(batch, store):
        if errors:
            raise errors.pop()
        return write(batch, store)

    monkeypatch.setattr(loading, "write_batch", fail_twice)
    monkeypatch.setattr(import_jobs, "RETRY_DELAY_SECONDS", 0)
    with serve_app(server_graph) as client:
        job, _ = wait_for_import(client, post_files(client, [("cv.txt", BO_CV)]))
    assert (job["counts"], job["error"], errors) == ({"added": 1}, "", [])


def test_an_upload_for_a_queue_that_does_not_exist_is_not_accepted(server_graph, serve_app):
    with serve_app(server_graph) as client:
        assert get_error_code(post_files(client, [("cv.txt", BO_CV)], queue="true")) == "unavailable"
    assert server_graph.uploads.spool.list_uploads() == []


def test_a_resumed_upload_does_not_overwrite_a_later_version(server_graph):
    upload = Upload(DocumentKind.AD, 1, source="ats")
    server_graph.uploads.accept_upload(upload, [("ads.csv", b"id,text\n7,Accountant with Excel\n")])
    server_graph.ingest([Document(DocumentKind.AD, "ats:7", "Accountant with Excel and SQL")], "ad")
    assert [result.status for result in server_graph.uploads.load_upload(upload)] == ["skipped"]


def test_forget_removes_a_person_from_stored_uploads(server_graph, tmp_path):
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as members:
        for name, content in (("ruiz.txt", ANA_CV), ("ruiz-letter.txt", b""), ("lind.txt", BO_CV)):
            members.writestr(name, content)
    upload = Upload(DocumentKind.CV, 1)
    server_graph.uploads.accept_upload(upload, [("cvs.zip", archive.getvalue())])
    (partial_directory := tmp_path / "uploads" / ".talentgraph-killed").mkdir()
    (partial_directory / "partial.zip").write_bytes(ANA_CV)
    (cv_path := tmp_path / "cv.txt").write_bytes(ANA_CV)
    [ana] = server_graph.ingest(cv_path, "cv")

    [receipt] = server_graph.forget(ana.id)
    assert receipt.queued_copies == 1
    assert b"ruiz" not in read_all_files(tmp_path / "uploads").lower()
    assert sorted(result.status for result in server_graph.uploads.load_upload(upload)) == ["added", "failed"]
    assert list_names(server_graph) == ["Bo Lind"]


@pytest.mark.parametrize("interface", ["web", "cli", "retention"])
def test_no_report_identifies_a_forgotten_person(server_graph, serve_app, cli, interface):
    files = [("ruiz.txt", ANA_CV), ("ruiz-copy.txt", ANA_CV), ("lind.txt", BO_CV)]
    with serve_app(server_graph) as client:
        response = post_files(client, [*files, ("ruiz-letter.txt", b"")])
        [ana_id] = [
            line["id"] for line in wait_for_import(client, response)[1] if line["origin"] == "ruiz.txt"
        ]
        if interface == "web":
            client.delete(f"/api/candidates/{ana_id}").raise_for_status()
        elif interface == "cli":
            assert cli("forget", ana_id, "--yes", "--rebuild-later").returncode == 0
        else:
            server_graph.context.store.write(
                "MATCH (s:Submission) WHERE s.key CONTAINS 'ruiz' SET s.received_at = 1"
            )
            assert server_graph.expire() == [ana_id]
        repeated_response = post_files(client, files + files[:1])
        wait_for_import(client, repeated_response)
        for text in (get_report_text(client, response), get_report_text(client, repeated_response)):
            assert ("ruiz" in text, "lind.txt" in text) == (False, True)


def test_a_running_import_does_not_identify_a_forgotten_person(server_graph, serve_app, monkeypatch):
    write = loading.write_batch

    def write_then_forget(batch, store):
        results = write(batch, store)
        server_graph.forget(results[0].id)
        return results

    monkeypatch.setattr(loading, "write_batch", write_then_forget)
    with serve_app(server_graph) as client:
        response = post_files(client, [("ruiz.txt", ANA_CV), ("lind.txt", BO_CV)])
        assert wait_for_import(client, response)[0]["counts"] == {"added": 2}
        text = get_report_text(client, response)
    assert ("ruiz" in text, "lind.txt" in text) == (False, True)
