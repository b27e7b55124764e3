"""Search and completion find what a list shows, however it is typed."""

import pytest

from talentgraph.records import DocumentKind
from tests.queries.search.records import get_record_ids, load_records, search_ids


@pytest.fixture(scope="module")
def graph(empty_graph, tmp_path_factory):
    return load_records(empty_graph(), tmp_path_factory.mktemp("export"))


@pytest.mark.parametrize(
    ("expected", "queries"),
    [
        ("p1", ["Jose Nunez", '"JOSÉ NÚÑEZ"', "nun*", "chef", "JN77@correo.example"]),
        ("p1", ["McDonald's", "McDonald’s", "McDonald´s", "McDonalds", "McDonald's AND chef"]),
        ("p1", ["612345678", "+34612345678", "0034 612 345 678", "612-34-56-78", "(+34) 612 345678"]),
        ("p2", ["Soren Weiss", "søren weiß", "lodz", "ŁÓDŹ", "L’Oreal", "acme", "kuber*"]),
        ("p2", ["2125550147", "+1 (212) 555-0147", "212 555 0147", "welder AND (212.555.0147 OR zzz)"]),
        ("p3", ["Renée O’Brien", "Zürich", "o'bri*", "globex"]),
        ("p3", ["02079460958", "+44 20 7946 0958", "+44 (0)20 7946 0958", "+447700900123"]),
        ("p5", ["java", "jav*", "(415) 555-0147"]),
        ("p4", ["python AND NOT java"]),
        ("p1 p2 p3 p4", ["NOT java"]),
        ("", ["(646) 555-0147", "612345679"]),
    ],
)
def test_search_finds_candidates(graph, expected, queries):
    assert {query: search_ids(graph, query) for query in queries} == dict.fromkeys(queries, expected)


@pytest.mark.parametrize("query", ["rooftop", "cafe", "java", "Muller's", "kobenhavn"])
def test_an_ad_is_found_by_any_word(graph, query):
    assert get_record_ids(graph.browse(DocumentKind.AD, query).items) == ["job"]


@pytest.mark.parametrize(
    ("kind", "text", "expected"),
    [
        (DocumentKind.CV, "jose nun", ["p1"]),
        (DocumentKind.CV, "weiss lodz", ["p2"]),
        (DocumentKind.CV, "o’brien", ["p3"]),
        (DocumentKind.CV, "jn77@", ["p1"]),
        (DocumentKind.CV, "+1 212 555 0147", ["p2"]),
        (DocumentKind.CV, "málaga", ["p4", "p1"]),
        (DocumentKind.CV, "rien", ["p3"]),
        (DocumentKind.CV, 'jose" OR (* \\', []),
        (DocumentKind.CV, "ab" * 2000, []),
        (DocumentKind.AD, "muller's", ["job"]),
    ],
)
def test_documents_are_completed_with_name_matches_first(graph, kind, text, expected):
    assert get_record_ids(graph.browsing.suggest_completions(text, kind)) == expected


def test_a_name_is_completed_among_many_matching_titles(graph):
    store = graph.context.store
    store.write(
        "UNWIND range(1, 500) AS number CREATE (:Candidate {id: 'x' + number, title: 'Baker', "
        "name: CASE number WHEN 400 THEN 'Tom Baker' END, "
        "search_caption: CASE number WHEN 400 THEN 'tom baker' ELSE '' END + '\\nbaker'})"
    )
    suggestions = graph.browsing.suggest_completions("bak", DocumentKind.CV)
    store.write("MATCH (c:Candidate {title: 'Baker'}) DELETE c")
    assert suggestions[0].name == "Tom Baker"


@pytest.mark.parametrize(("place", "expected"), [("lodz", ["p2"]), ("Zürich", ["p3"]), ("lod", [])])
def test_the_place_filter_ignores_accents(graph, place, expected):
    assert get_record_ids(graph.match("Welder or clerk with Python", place=place)) == expected
