import csv
import io

import pytest

from talentgraph.api.matching import Pasted, Stored
from talentgraph.errors import InputError
from talentgraph.ingest.documents import make_document
from talentgraph.records import DocumentKind

AD_TEXT = "You need Python and SQL to build our data pipelines."
JOB = Stored("job")


@pytest.fixture(autouse=True)
def documents(graph):
    graph.ingest(
        make_document(DocumentKind.AD, "job", AD_TEXT, title="Data Engineer", fields={"company": "Acme"}),
        "ad",
    )
    texts = {
        "ana": "Ana Ruiz\nData Engineer\nSkills: Python, SQL",
        "bo": "Bo Lind\nAnalyst\nSkills: SQL, Excel",
    }
    graph.ingest([make_document(DocumentKind.CV, id, text) for id, text in texts.items()], "cv")


def list_history(graph, candidate):
    return [(event.action, event.note, event.by) for event in graph.list_history(DocumentKind.CV, candidate)]


def read_edges(store):
    rows = store.read("MATCH (c)-[r:CONSIDERED_FOR]->() RETURN c.id, r.verdict, r.note, r.by")
    return [tuple(row.values()) for row in rows]


def test_no_later_decision_erases_a_note(graph, store):
    graph.decide(JOB, "ana", "saved", "Call on Monday.", by="kim")
    graph.decide(JOB, "ana", "dismissed", by="lee")
    assert read_edges(store) == [("ana", "dismissed", "Call on Monday.", "lee")]
    graph.add_note(JOB, "ana", "She asked for more pay.", by="kim")
    assert read_edges(store) == [("ana", "dismissed", "She asked for more pay.", "lee")]
    graph.decide(JOB, "ana", None, by="lee")
    assert read_edges(store) == []
    assert list_history(graph, "ana") == [
        ("saved", "Call on Monday.", "kim"),
        ("dismissed", "", "lee"),
        ("noted", "She asked for more pay.", "kim"),
        ("withdrawn", "", "lee"),
    ]
    first, _ = csv.DictReader(io.StringIO(graph.export_shortlist(JOB, "csv")[0].decode("utf-8-sig")))
    assert first["Note"] == "Call on Monday.\nShe asked for more pay."
    with pytest.raises(InputError, match="empty"):
        graph.add_note(JOB, "ana", " ")


def test_a_merge_joins_two_histories_and_a_split_separates_them(graph, store):
    graph.decide(JOB, "ana", "saved", "First.")
    graph.decide(JOB, "bo", "dismissed", "Second.")
    graph.corrections.merge_duplicates("ana", "bo")
    graph.decide(JOB, "bo", "saved", "Third.")
    assert [note for _, note, _ in list_history(graph, "ana")] == ["First.", "Second.", "Third."]
    assert read_edges(store) == [("ana", "saved", "Third.", "")]
    graph.corrections.part_duplicate("bo")
    assert sorted(read_edges(store)) == [("ana", "saved", "First.", ""), ("bo", "saved", "Third.", "")]


@pytest.mark.parametrize("text", [AD_TEXT, f"DATA ENGINEER\r\n\r\n{AD_TEXT}\n"])
def test_pasting_a_stored_ad_shows_its_decisions_and_stores_no_copy(graph, text):
    graph.decide(JOB, "ana", "dismissed", "Took another job.")
    shortlist = graph.shortlist(Pasted(text))
    assert (shortlist.ad.id, shortlist.decisions["ana"].note) == ("job", "Took another job.")
    assert [match.id for match in shortlist.matches] == ["bo"]
    assert graph.decide(Pasted(text), "bo", "saved") == "job"
    assert graph.browsing.count_documents_and_entities().ads == 1


def test_a_dismissed_candidate_is_in_no_ranking_for_that_ad(graph, tmp_path):
    (tmp_path / "ad.txt").write_text(f"Data Engineer\n{AD_TEXT}")
    graph.decide(JOB, "ana", "dismissed", by="kim")
    for ad in ("job", tmp_path / "ad.txt"):
        assert [match.id for match in graph.match(ad, 1)] == ["bo"]
    assert [row["id"] for row in graph.query("shortlist", ad="job")] == ["bo"]
    assert graph.jobs("ana") == []
    assert graph.why("job", "ana").ruled_out == ("Dismissed by kim.",)
    assert graph.match("Data Engineer\nWe use Python.", 1)[0].id == "ana"


def test_erasure_removes_the_history(remote, store):
    remote.decide(JOB, "ana", "saved", "Call on Monday.")
    remote.forget("ana")
    assert store.read("MATCH ()-[r:DECISION_EVENT|CONSIDERED_FOR]->() RETURN r") == []


def test_a_withdrawal_during_a_merge_stays_with_the_verdict_that_it_ended(graph, store):
    graph.decide(JOB, "bo", "saved")
    graph.decide(JOB, "ana", "dismissed")
    graph.corrections.merge_duplicates("ana", "bo")
    graph.decide(JOB, "ana", None)
    graph.corrections.part_duplicate("bo")
    assert read_edges(store) == [("bo", "saved", "", "")]
