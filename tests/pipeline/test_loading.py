import json
from dataclasses import replace

import pytest

from talentgraph import TalentGraph
from talentgraph.errors import TalentGraphError
from talentgraph.pipeline.submissions import node_writer
from talentgraph.pipeline.submissions.batch_writer import write_documents
from talentgraph.records import Document, DocumentKind, Entity, Extraction, Mention
from tests.support.documents import load_documents, make_ad, make_cv

ADS = [
    {"id": "1", "title": "Data Analyst", "text": "You must know Python and SQL. You will use Python daily."},
    {"id": "2", "title": "Developer", "text": "Experience with PYTHON is required. No Java needed."},
]


def ingest_rows(graph, path, rows, kind="ad"):
    path.write_text("\n".join(row if isinstance(row, str) else json.dumps(row) for row in rows))
    return [(result.id, result.status) for result in graph.ingest(path, kind, source="s")]


def read_elements(store):
    nodes = store.read("MATCH (n) RETURN elementId(n) AS id, labels(n), properties(n) ORDER BY id")
    return nodes, store.read("MATCH ()-[r]->() RETURN elementId(r) AS id, properties(r) ORDER BY id")


def list_ad_skills(store, id):
    query = "MATCH (:Ad {id: $id})-[:REQUIRES]->(e:TechnicalSkill) RETURN e.name AS name ORDER BY name"
    return [row["name"] for row in store.read(query, id=id)]


def test_documents_share_one_node_for_an_entity(graph, store, tmp_path):
    assert ingest_rows(graph, tmp_path / "ads.jsonl", ADS) == [("s:1", "added"), ("s:2", "added")]
    assert (list_ad_skills(store, "s:1"), list_ad_skills(store, "s:2")) == (["Python", "SQL"], ["Python"])
    assert store.read(
        "MATCH (a:Ad {status: 'open'})-[:REQUIRES {need: 'required'}]->(e:Entity {name: 'Python'})"
        "-[:OF_TYPE]->(t) RETURN e.key AS key, t.name AS type, count(a) AS ads"
    ) == [{"key": "technical_skill:python", "type": "technical_skill", "ads": 2}]


def test_an_edge_keeps_the_offsets_of_its_mentions(graph, store, tmp_path):
    ingest_rows(graph, tmp_path / "ads.jsonl", ADS)
    [row] = store.read(
        "MATCH (a {id: 's:1'})-[r]->({name: 'Python'}) RETURN a.text AS text, properties(r) AS edge"
    )
    starts = [row["text"].index("Python"), row["text"].rindex("Python")]
    assert (row["edge"]["starts"], row["edge"]["ends"]) == (starts, [start + 6 for start in starts])


def test_a_new_document_is_derived_once_and_before_the_write_lock(store, monkeypatch):
    calls, run_transaction = [], store.run_transaction
    monkeypatch.setattr(node_writer, "encode_features", lambda extraction: calls.append("derive") or "")
    monkeypatch.setattr(store, "run_transaction", lambda body: calls.append("lock") or run_transaction(body))
    load_documents(store, make_cv("ana", "Ana Ruiz", record_id="7"), make_ad("ad"))
    assert calls == ["derive", "derive", "lock"]


def test_the_tagging_processes_derive_the_nodes(graph, store, monkeypatch):
    monkeypatch.setattr(node_writer, "encode_features", lambda extraction: "derived by the writer")
    cvs = [make_cv(f"cv{number}", "Ana Ruiz", f"Python {number}") for number in range(32)]
    with TalentGraph.open(home=graph.context.settings.home, processes=2) as parallel_graph:
        assert {result.status for result in parallel_graph.ingest(cvs, "cv")} == {"added"}
    query = "MATCH (c:Candidate) WHERE c.features <> 'derived by the writer' RETURN count(c) AS count"
    assert store.read(query) == [{"count": 32}]


def test_loading_again_changes_nothing(graph, store, tmp_path):
    ingest_rows(graph, tmp_path / "ads.jsonl", ADS)
    before = read_elements(store)
    assert ingest_rows(graph, tmp_path / "ads.jsonl", ADS) == [("s:1", "unchanged"), ("s:2", "unchanged")]
    assert read_elements(store) == before


def test_an_edit_replaces_edges_and_leaves_no_orphan(graph, store, tmp_path):
    ingest_rows(graph, tmp_path / "ads.jsonl", ADS)
    edited = [{**ADS[0], "text": "You must know Tableau."}, ADS[1]]
    assert ingest_rows(graph, tmp_path / "ads.jsonl", edited) == [("s:1", "updated"), ("s:2", "unchanged")]
    assert (list_ad_skills(store, "s:1"), list_ad_skills(store, "s:2")) == (["Tableau"], ["Python"])
    assert store.read("MATCH (e:Entity {name: 'SQL'}) RETURN e") == []


def test_one_bad_document_does_not_stop_the_others(graph, tmp_path):
    rows = [ADS[0], "{broken", {"id": "3", "text": ""}, {"id": "x" * 10_000, "text": "Python"}, ADS[1]]
    statuses = [status for _, status in ingest_rows(graph, tmp_path / "ads.jsonl", rows)]
    assert statuses == ["added", "failed", "failed", "failed", "added"]


def test_a_word_too_long_for_an_index_does_not_stop_its_document(graph, store, tmp_path):
    text = f"You must have experience with Python, {'ab' * 6000} and SQL."
    assert ingest_rows(graph, tmp_path / "ads.jsonl", [{"id": "1", "text": text}]) == [("s:1", "added")]
    assert {"Python", "SQL"} <= set(list_ad_skills(store, "s:1"))


def test_a_write_that_fails_leaves_the_old_version_intact(graph, store, tmp_path):
    ingest_rows(graph, tmp_path / "ads.jsonl", ADS)
    before = read_elements(store)
    edit = Extraction(
        Document(DocumentKind.AD, "s:1", "Rust"), (Mention(0, 4, Entity("technical_skill:rust", "Rust")),)
    )
    with pytest.raises(TalentGraphError):
        # Neo4j refuses an indexed value of this size.
        fields = {"record_id": "x" * 40_000}
        write_documents(store, [replace(edit, document=replace(edit.document, fields=fields))])
    assert read_elements(store) == before


def test_text_stays_text(graph, store, tmp_path):
    id, text = "x'}) DETACH DELETE n //", "Needs Python'); MATCH (n) DELETE n; $text `x`"
    ingest_rows(graph, tmp_path / "ads.jsonl", [{"id": id, "text": text}])
    assert store.read("MATCH (a:Ad) RETURN a.id AS id, a.text AS text") == [{"id": f"s:{id}", "text": text}]
