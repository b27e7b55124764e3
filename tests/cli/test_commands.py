"""The `talentgraph` command."""

import json
import os
import signal
import socket
import subprocess
import sys
from functools import partial

import psutil
import pytest

CV = "Ana Silva\nData Analyst\nI have five years of experience with Python and SQL, and speak fluent German."


def parse_rows(result):
    assert result.returncode == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def assert_error(result, *words):
    assert (result.returncode, result.stdout) == (1, "")
    [line] = result.stderr.splitlines()
    assert all(word in line for word in words), line


@pytest.fixture
def cv_path(tmp_path):
    path = tmp_path / "ana.txt"
    path.write_text(CV)
    return path


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "talentgraph", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "neo4j", "pydantic", "onnxruntime", "celery", "fastapi", "httpx"}


def test_extract_needs_no_database(cli, cv_path, tmp_path):
    [row] = parse_rows(
        cli("extract", "cvs", cv_path, "--json", env={"TALENTGRAPH_HOME": str(tmp_path / "unused")})
    )
    entity_by_text = {
        row["text"][mention["start"] : mention["end"]]: mention["entity"] for mention in row["mentions"]
    }
    assert (entity_by_text["Python"], entity_by_text["German"]) == (
        "technical_skill:python",
        "language:german",
    )
    assert not (tmp_path / "unused").exists()


def test_ingest_match_why_and_jobs(cli, graph, cv_path, tmp_path):
    ad_path = tmp_path / "ad.md"
    ad_path.write_text("# Data Analyst\n\nYou must have experience with Python and forklift driving.")
    [added] = parse_rows(cli("ingest", "cvs", cv_path, "--json"))
    [match] = parse_rows(cli("match", ad_path, "--json"))
    assert (added["status"], match["id"], match["name"]) == ("added", added["id"], "Ana Silva")
    assert "Python" in [assessment["requirement"] for assessment in match["met"]]
    assert parse_rows(cli("match", "-", "--json", input=ad_path.read_text().removeprefix("# "))) == [match]
    explanation = cli("why", ad_path, added["id"], "--language", "French").stdout
    assert "ruled out" in explanation
    assert "I have five years of experience with Python" in explanation
    [stored] = parse_rows(cli("ingest", "ads", ad_path, "--json"))
    assert [(job["id"], job["score"]) for job in parse_rows(cli("jobs", cv_path, "--json"))] == [
        (stored["id"], match["score"])
    ]


def test_control_characters_in_a_document_are_not_printed(cli, graph, tmp_path):
    path = tmp_path / "cvs.jsonl"
    path.write_text(json.dumps({"id": "1", "title": "[bold]Analyst\x1b[2J", "text": "I use Python daily."}))
    graph.ingest(path, "cv")
    output = cli("match", "We need experience with Python").stdout
    assert "[bold]Analyst" in output
    assert "\x1b" not in output


def test_an_ascii_terminal_gets_no_traceback(cli_subprocess, tmp_path):
    path = tmp_path / "cvs.jsonl"
    path.write_text(json.dumps({"id": "é", "text": "I have experience with Python."}))
    result = cli_subprocess("extract", "cvs", path, "--source", "s", env={"PYTHONIOENCODING": "ascii"})
    assert (result.returncode, result.stdout.split()[0]) == (0, "s:?")


def test_a_missing_or_empty_file_starts_nothing(cli, cv_path, tmp_path):
    env = {"TALENTGRAPH_HOME": str(tmp_path / "unused")}
    (tmp_path / "empty.txt").touch()
    assert_error(cli("ingest", "cvs", cv_path, tmp_path / "gone.pdf", env=env), "gone.pdf", "does not exist")
    assert_error(cli("ingest", "cvs", tmp_path / "empty.txt", env=env), "empty.txt", "is empty")
    assert_error(cli("match", tmp_path / "empty.txt", env=env), "empty.txt", "is empty")
    assert not (tmp_path / "unused").exists()


@pytest.mark.parametrize(
    "unknown", ["nobody", "board:Senior Python Developer", "my cvs/Python developer.pdf"]
)
def test_an_unknown_id_is_not_treated_as_text(cli, graph, unknown):
    assert_error(cli("jobs", unknown), unknown, "neither")


def test_an_unreachable_neo4j_is_reported(cli):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        uri = f"bolt://127.0.0.1:{unused.getsockname()[1]}"
        assert_error(cli("embed", env={"TALENTGRAPH_NEO4J_URI": uri}), "Cannot reach", uri)


def test_another_neo4j_needs_the_right_password(cli, graph, tmp_path):
    address = graph.db.status()
    env = {"TALENTGRAPH_HOME": str(tmp_path / "unused"), "TALENTGRAPH_NEO4J_URI": address.uri}
    query = ("cypher", "RETURN 1 AS one", "--json")
    assert_error(cli(*query, env={**env, "TALENTGRAPH_NEO4J_PASSWORD": "wrong"}), "password")
    assert parse_rows(cli(*query, env={**env, "TALENTGRAPH_NEO4J_PASSWORD": address.password})) == [
        {"one": 1}
    ]
    assert not (tmp_path / "unused").exists()


def test_a_bad_setting_is_named(cli):
    assert_error(cli("embed", env={"TALENTGRAPH_NEO4J_MEMORY_MB": "lots"}), "TALENTGRAPH_NEO4J_MEMORY_MB")


def test_the_demo_is_isolated_and_leaves_no_process_running(cli, tmp_path, monkeypatch, request):
    request.addfinalizer(partial(signal.signal, signal.SIGTERM, signal.getsignal(signal.SIGTERM)))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    env = {"TALENTGRAPH_NEO4J_URI": "not-to-be-used", "PATH": os.devnull}
    shortlist = parse_rows(cli("demo", "--json", env=env))
    assert (len(shortlist), shortlist[0]["id"], shortlist[0]["fit"]) == (5, "sample:priya-raman", "strong")
    assert not list(tmp_path.glob("talentgraph-*"))
    commands = (" ".join(process.info["cmdline"] or ()) for process in psutil.process_iter(["cmdline"]))
    assert not [command for command in commands if str(tmp_path) in command]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_standard_input_is_decoded_like_a_file(run_json, graph, cv_path, encoding):
    graph.ingest(cv_path, "cv")
    [match] = run_json("match", "-", input="Data Analyst at a café\nYou’ll need Python.".encode(encoding))
    assert "Python" in [assessment["requirement"] for assessment in match["met"]]
