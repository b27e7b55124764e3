"""The matching index follows the graph."""

import sqlite3
import time
from contextlib import closing

import pytest

from talentgraph.errors import UnavailableError
from talentgraph.pipeline.submissions import node_writer
from talentgraph.queries.matching.index import MatchIndex
from talentgraph.records import DocumentKind
from tests.support.errors import raises_code
from tests.support.extractions import make_cv_extraction, write_extractions


@pytest.fixture
def index(tmp_path):
    index = MatchIndex(tmp_path, DocumentKind.CV)
    yield index
    index.close()


def read_all(index, store):
    rows = range(len(index.synchronize(store).embeddings))
    return {entry.id: entry.record for entry in index.read_entries(rows)}


def test_it_follows_additions_edits_and_deletions(index, store):
    write_extractions(store, make_cv_extraction("ana", "Python"), make_cv_extraction("bo", "Welding"))
    before = read_all(index, store)
    write_extractions(store, make_cv_extraction("ana", "Python", "SQL"), make_cv_extraction("cy", "Payroll"))
    store.run_transaction(lambda tx: node_writer.delete_document_nodes(tx, ["cv:bo"]))
    after = read_all(index, store)
    assert (before.keys(), after.keys()) == ({"ana", "bo"}, {"ana", "cy"})
    assert after["ana"] != before["ana"]


def test_it_sees_an_edit_from_a_machine_whose_clock_is_behind(index, store, monkeypatch):
    write_extractions(store, make_cv_extraction("ana", "Python"))
    write_extractions(store, make_cv_extraction("bo", "Welding"))
    before, edited, late_time = read_all(index, store), make_cv_extraction("ana", "SQL"), time.time() - 100
    monkeypatch.setattr(node_writer.time, "time", lambda: late_time)
    write_extractions(store, edited)
    assert read_all(index, store)["ana"] != before["ana"]


def test_two_processes_can_share_the_file(index, store, tmp_path):
    other = MatchIndex(tmp_path, DocumentKind.CV)
    for id in ("ana", "bo"):
        write_extractions(store, make_cv_extraction(id, "Python", id))
        assert read_all(other, store) == read_all(index, store)
    other.close()


def test_forget_overwrites_the_entry_at_once(graph):
    cvs = make_cv_extraction("ana", "Python"), make_cv_extraction("zebedee", "Welding", "title:Welder")
    write_extractions(graph.context.store, *cvs)
    graph.match("You need Python.")
    index = graph.context.match_indexes[DocumentKind.CV]
    [entry] = index.read_entries(index.find_rows(["zebedee"]))
    traces = [b"zebedee", entry.record.embedding, entry.record.summary]
    directory = graph.context.settings.home / "index"

    def find_traces():
        return [trace for trace in traces if any(trace in path.read_bytes() for path in directory.iterdir())]

    assert find_traces() == traces
    graph.forget("zebedee", rebuild=False)
    assert find_traces() == []


@pytest.mark.parametrize("name", ["cv.sqlite", "cv.embeddings", "cv.sketches"])
def test_a_deleted_file_is_rebuilt(index, store, tmp_path, name):
    write_extractions(store, make_cv_extraction("ana", "Python"), make_cv_extraction("bo", "Welding"))
    expected = [array.tobytes() for array in index.synchronize(store)]
    index.close()
    (tmp_path / name).unlink()
    assert [array.tobytes() for array in index.synchronize(store)] == expected


def test_an_index_of_another_model_is_overwritten(index, store, tmp_path):
    with closing(sqlite3.connect(tmp_path / "cv.sqlite")) as database:
        database.executescript(
            "CREATE TABLE state (source); INSERT INTO state VALUES ('other');"
            "CREATE TABLE documents (id, written_at); INSERT INTO documents VALUES ('zebedee', 1)"
        )
    write_extractions(store, make_cv_extraction("ana", "Python"))
    assert read_all(index, store).keys() == {"ana"}
    assert b"zebedee" not in (tmp_path / "cv.sqlite").read_bytes()


def test_a_damaged_file_is_named_in_the_error(index, store, tmp_path):
    (tmp_path / "cv.sqlite").write_bytes(b"not a database" * 100)
    with raises_code(UnavailableError, "match_index_unusable"):
        index.synchronize(store)
