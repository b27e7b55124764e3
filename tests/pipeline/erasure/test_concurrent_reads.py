"""A query that overlaps an erasure still finds the deleted nodes, but without their properties."""

import pytest

from talentgraph.errors import NotFoundError
from talentgraph.records import DocumentKind
from tests.support.extractions import make_ad_extraction, make_cv_extraction, write_extractions


@pytest.fixture
def graph_during_erasure(graph, store):
    """The graph as such a query sees it while the entity Zig is deleted."""
    write_extractions(
        store,
        make_ad_extraction("ad", "Python"),
        make_cv_extraction("ana", "Python", "Zig"),
        make_cv_extraction("bo", "Python"),
    )
    store.write("MATCH (e:Entity {key: 'technical_skill:zig'}) REMOVE e.name")
    return graph


def test_lists_omit_an_entity_that_is_being_deleted(graph_during_erasure):
    assert [tag.name for tag in graph_during_erasure.browsing.get_document(DocumentKind.CV, "ana").tags] == [
        "Python"
    ]
    assert graph_during_erasure.browsing.suggest_completions("zig") == []
    assert [node.name for node in graph_during_erasure.browsing.get_neighbourhood("cv:ana").nodes] == [
        "ana",
        "Python",
    ]
    assert [facet.name for facet in graph_during_erasure.browse(DocumentKind.CV, "python").facets] == [
        "Python"
    ]


def test_a_document_that_is_being_deleted_is_not_found(graph_during_erasure, store):
    store.write("MATCH (c:Candidate {id: 'ana'}) REMOVE c.text")
    with pytest.raises(NotFoundError):
        graph_during_erasure.browsing.get_document(DocumentKind.CV, "ana")


def test_a_shortlist_omits_what_is_being_deleted(graph_during_erasure, store):
    assert [match.id for match in graph_during_erasure.match("ad")] == ["ana", "bo"]
    store.write("MATCH (c:Candidate {id: 'ana'}) REMOVE c.text")
    store.write("MATCH (c:Candidate {id: 'bo'}) REMOVE c.id")
    assert graph_during_erasure.match("ad") == []


def test_a_search_omits_a_candidate_who_is_being_deleted(graph_during_erasure, store):
    store.write("MATCH (c:Candidate {id: 'bo'}) REMOVE c.id")
    assert [hit.id for hit in graph_during_erasure.search("python").hits] == ["ana"]
