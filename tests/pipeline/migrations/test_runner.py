from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from talentgraph import TalentGraph
from talentgraph.errors import InputError
from talentgraph.pipeline.migrations.runner import FORMAT_VERSION, migrate_graph
from tests.support.errors import raises_code
from tests.support.extractions import make_cv_extraction, write_extractions


@pytest.fixture
def set_format(store):
    def write_format(number):
        store.write("MATCH (g:TalentGraph) SET g.format = $number", number=number)

    yield write_format
    write_format(FORMAT_VERSION)


def read_formats(store):
    return [row["format"] for row in store.read("MATCH (g:TalentGraph) RETURN g.format AS format")]


def test_the_graph_records_its_format(store):
    assert read_formats(store) == [FORMAT_VERSION]


@pytest.mark.changes_schema
def test_an_interrupted_migration_is_finished_even_by_concurrent_runners(store, set_format):
    indexes = "SHOW INDEXES YIELD name, state ORDER BY name"
    before = store.read(indexes)
    for schema_object in (
        "INDEX ad_record_id",
        "INDEX ad_written_at",
        "CONSTRAINT ad_id",
        "CONSTRAINT talentgraph_id",
    ):
        store.write(f"DROP {schema_object}")
    set_format(0)
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(migrate_graph, [store] * 3))
    assert store.read(indexes) == before
    assert read_formats(store) == [FORMAT_VERSION]


def test_a_newer_format_is_refused_and_unchanged(graph, store, set_format):
    set_format(FORMAT_VERSION + 1)
    with (
        TalentGraph.open(home=graph.context.settings.home) as other,
        raises_code(InputError, "graph_format_too_new"),
    ):
        other.cypher("RETURN 1")
    assert read_formats(store) == [FORMAT_VERSION + 1]


def test_format_7_gains_the_features_that_a_new_candidate_has(store, set_format):
    write_extractions(store, make_cv_extraction("ana", "Python"), make_cv_extraction("blank"))
    features_query = "MATCH (c:Candidate) RETURN c.features AS features ORDER BY c.id"
    written = store.read(features_query)
    store.write("MATCH (c:Candidate) REMOVE c.features")
    set_format(7)
    migrate_graph(store)
    assert store.read(features_query) == written
    assert written[0]["features"]


@pytest.mark.parametrize(("version", "text"), [(25, "Welding, Level II"), (27, "Welding, Series 7 and 66")])
def test_only_a_cv_with_a_designator_gets_new_features(store, set_format, version, text):
    welder = make_cv_extraction("ana", "Welding")
    welder = replace(welder, document=replace(welder.document, text=text))
    write_extractions(store, welder, make_cv_extraction("ben", "Python"))
    features_query = "MATCH (c:Candidate) RETURN c.features AS features ORDER BY c.id"
    [written, _] = store.read(features_query)
    store.write("MATCH (c:Candidate) SET c.features = 'outdated'")
    set_format(version)
    migrate_graph(store)
    assert store.read(features_query) == [written, {"features": "outdated"}]
