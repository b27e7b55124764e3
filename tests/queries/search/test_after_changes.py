"""Search after a migration, a correction or an ingest. Each test has a graph of its own."""

import pytest

from talentgraph.pipeline.migrations.runner import apply_migrations
from talentgraph.records import Document, DocumentKind
from tests.queries.search.records import load_records, search_ids

SEARCH_PROPERTIES = """
MATCH (n:Ad|Candidate|Entity)
RETURN n {.search_text, .search_phones, .search_caption, .search_name, .search_title} AS properties
ORDER BY n.id, n.key
"""


@pytest.fixture
def graph(empty_graph, tmp_path):
    return load_records(empty_graph(), tmp_path)


@pytest.mark.changes_schema
def test_migration_gives_format_8_the_properties_and_indexes_of_a_new_graph(graph):
    store = graph.context.store
    expected = store.read(SEARCH_PROPERTIES)
    store.write("MATCH (n) REMOVE n.search_text, n.search_phones, n.search_caption, n.search_name")
    store.write("MATCH (n:Ad|Candidate) REMOVE n.search_title")
    store.write("MATCH (n) REMOVE n.place_keys")
    store.write("DROP INDEX candidate_text")
    store.write("CREATE FULLTEXT INDEX candidate_text FOR (c:Candidate) ON EACH [c.text]")
    apply_migrations(store, 8)
    assert store.read(SEARCH_PROPERTIES) == expected
    assert search_ids(graph, "nunez OR java") == "p1 p5"


def test_migration_makes_symbols_and_titles_of_format_21_searchable(graph):
    store = graph.context.store
    graph.ingest(Document(DocumentKind.CV, "dev", "Languages: R, C++", title="Asst.Manager"), "cv")
    store.write("MATCH (c:Candidate {id: 'dev'})-[has:HAS]->() DELETE has")
    store.write("MATCH (c:Candidate {id: 'dev'}) SET c.search_text = c.text REMOVE c.search_title")
    apply_migrations(store, 21)
    assert [hit.id for hit in graph.search("R AND C++ AND title:manager AND NOT C#").hits] == ["dev"]


def test_a_renamed_entity_is_found_under_every_name(graph):
    key = "technical_skill:kubernetes"
    graph.corrections.rename(key, "Helmsman")
    graph.corrections.rename(key, "Contâiner Platform")
    for query in ("kubernetes", "k8s", "helmsman", '"container platform"', "platform", "contain*"):
        assert search_ids(graph, query) == "p2", query
    for text in ("kuber", "contain", "platf"):
        assert [suggestion.id for suggestion in graph.browsing.suggest_completions(text)] == [key]
    assert graph.browsing.find_entity_by_wording("container platform").key == key


def test_a_denial_in_a_newer_cv_covers_the_older_one(graph):
    for id, text in (
        ("older", "I have no Scala experience."),
        ("newer", "I use SQL daily.\nI have no Scala experience."),
    ):
        graph.ingest([Document(DocumentKind.CV, id, text)], kind="cv")
    graph.corrections.merge_duplicates("older", "newer")
    assert graph.browsing.get_document(DocumentKind.CV, "older").text.count("Scala") == 2
    assert search_ids(graph, "scala") == ""


def test_a_merged_entity_is_found_under_both_names(graph):
    graph.corrections.merge("technical_skill:java", "technical_skill:python")
    assert graph.browsing.find_entity_by_wording("java").key == "technical_skill:python"


def test_an_umlaut_and_its_transcription_find_each_other(graph):
    cvs = [
        Document(DocumentKind.CV, "umlaut", "I weld steel.", name="Manuel Müller"),
        Document(DocumentKind.CV, "transcribed", "Manuel Mueller\nI drive trucks."),
        Document(DocumentKind.CV, "plain", "Manuel Muller\nI worked as a pot washer."),
    ]
    graph.ingest(cvs, kind="cv")
    for query in ("Mueller", '"manuel mueller"', "muel*"):
        assert search_ids(graph, query) == "transcribed umlaut", query
    assert search_ids(graph, "MÜLLER") == "plain transcribed umlaut"
    assert search_ids(graph, "poet") == ""
