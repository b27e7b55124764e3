"""Resolved places on nodes: filters, search, migration, backup and exports."""

import json
from importlib import import_module

import pytest

from talentgraph.errors import InputError
from tests.queries.search.records import get_record_ids, load_records, search_ids

AD = "Welder or clerk with Python"
PLACES = "MATCH (d:Ad|Candidate) RETURN d.town, d.coordinates, d.place_keys, d.search_text ORDER BY d.id"


@pytest.fixture(scope="module")
def graph(empty_graph, tmp_path_factory):
    return load_records(empty_graph(), tmp_path_factory.mktemp("export"))


def test_a_country_finds_its_towns(graph):
    assert get_record_ids(graph.match(AD, place="Schweiz")) == ["p3"]
    assert search_ids(graph, "Poland OR Spain") == "p1 p2"


def test_a_misspelled_filter_gets_a_suggestion(graph):
    with pytest.raises(InputError, match="Did you mean Zürich"):
        graph.match(AD, place="Zurcih")


def test_coordinates_are_a_point_and_are_exported_as_numbers(graph):
    [row] = graph.cypher(
        "MATCH (a:Ad), (c:Candidate {town: 'Zürich'})"
        " RETURN c.id AS id, c.coordinates AS point,"
        " point.distance(a.coordinates, c.coordinates) / 1000 AS km"
    )
    assert row["km"] == pytest.approx(965, abs=10)
    expected = {"latitude": 47.37, "longitude": 8.55}
    assert row["point"] == expected
    assert json.loads(json.dumps(graph.export(row["id"]), default=str))["coordinates"] == expected
    assert expected.items() <= graph.to_networkx().nodes[f"candidate:{row['id']}"].items()


def test_the_migration_and_a_restore_give_the_places_of_a_fresh_load(graph, tmp_path):
    store = graph.context.store
    expected = store.read(PLACES)
    graph.backup(tmp_path / "graph.jsonl.gz")
    store.write(
        "MATCH (d:Ad|Candidate) WHERE d.town IS NOT NULL"
        " WITH d, d.search_text AS text"
        " SET d.search_text = left(text, size(text) - size(last(split(text, '\n'))) - 1)"
        " REMOVE d.town, d.country, d.coordinates, d.place_keys"
    )
    for _ in range(2):
        import_module("talentgraph.pipeline.migrations.0015_places").migrate_data(store)
        assert store.read(PLACES) == expected
    graph.restore(tmp_path / "graph.jsonl.gz", replace=True)
    assert store.read(PLACES) == expected
