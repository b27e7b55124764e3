"""Matching after the graph changes. Each test has a graph of its own."""

import pytest

from talentgraph.api.matching import Pasted
from talentgraph.ingest.documents import make_document
from talentgraph.records import DocumentKind
from tests.support.hiring import load_ads, load_cvs

AD = "data"
NEW_CV = """Data Engineer

Experience
Data Engineer, Northwind Freight, Jan 2018 - Dec 2023
- Built data pipelines in Python and SQL, and scheduled them with Airflow.

Education
Master's degree in Computer Science
"""


@pytest.fixture
def graph(graph):
    load_ads(graph)
    load_cvs(graph)
    return graph


def test_jobs_lists_open_ads_only(graph, store):
    assert AD in [match.id for match in graph.jobs("ana")]
    store.write("MATCH (a:Ad {id: $id}) SET a.status = 'closed'", id=AD)
    assert AD not in [match.id for match in graph.jobs("ana")]


def test_a_new_candidate_is_found_at_once_and_changes_no_other_score(graph):
    before = graph.match(AD)
    graph.ingest(make_document(DocumentKind.CV, "late", NEW_CV), "cv")
    after = graph.match(AD)
    assert "late" in [match.id for match in after[:2]]
    assert [match for match in after if match.id != "late"] == before


def test_entity_merges_apply_to_a_pasted_ad(graph):
    graph.corrections.merge("technical_skill:rust", "Python")
    [requirement] = graph.requirements(Pasted("You need experience with Rust."))
    assert requirement.name == "Python"
