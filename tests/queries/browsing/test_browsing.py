"""Subgraphs, tagged text, the entity projection, cached results and facets."""

import numpy as np

from talentgraph.queries.browsing.documents import EntityTag, TaggedDocument
from talentgraph.queries.browsing.projection import compute_tsne
from talentgraph.records import DocumentKind, Label
from tests.support.extractions import make_ad_extraction, make_cv_extraction, write_extractions


def test_the_neighbours_of_a_node_with_ten_thousand_edges_are_paged(graph, store):
    write_extractions(store, make_ad_extraction("job", "Python"))
    store.write(
        "MATCH (e:Entity) UNWIND range(1, 10000) AS n "
        "CREATE (:Candidate {id: toString(n)})-[:HAS {count: n}]->(e)"
    )
    first = graph.browsing.get_neighbourhood("technical_skill:python", limit=2)
    assert [node.ref for node in first.nodes] == ["technical_skill:python", "ad:job", "cv:10000", "cv:9999"]
    assert first.totals == {"ad": 1, "cv": 10_000}
    [link] = graph.browsing.get_neighbourhood("technical_skill:python", "cv", offset=2, limit=1).links
    assert (link.source, link.type, link.target) == ("cv:9998", "HAS", "technical_skill:python")


def test_a_subgraph_has_the_nodes_that_rows_contain_or_name(graph, store):
    write_extractions(store, make_cv_extraction("ana", "Python", "SQL"), make_cv_extraction("bo", "Java"))
    for query in ("MATCH p = ()-[:HAS]->({name: 'SQL'}) RETURN p", "RETURN 'ana' AS id, ['SQL'] AS met"):
        subgraph = graph.browsing.build_subgraph(graph.cypher(query))
        assert {node.ref for node in subgraph.nodes} == {"cv:ana", "technical_skill:sql"}
        assert [(link.source, link.target) for link in subgraph.links] == [("cv:ana", "technical_skill:sql")]


def test_a_truncated_subgraph_keeps_the_first_rows_and_counts_all(graph, store, monkeypatch):
    monkeypatch.setattr("talentgraph.queries.browsing.subgraph.MAX_SUBGRAPH_NODES", 2)
    write_extractions(store, make_cv_extraction("ana", "SQL"), make_cv_extraction("bo", "Java"))
    subgraph = graph.browsing.build_subgraph([["bo", "Java"], ["ana", "SQL"]])
    assert ([node.name for node in subgraph.nodes][1], len(subgraph.links), subgraph.total) == ("Java", 1, 4)


def test_overlapping_mentions_lose_no_text():
    first_tag, second_tag = (
        EntityTag(key, key, Label.TITLE, None, [start], [end])
        for key, start, end in (("a", 2, 6), ("b", 4, 8))
    )
    segments = list(
        TaggedDocument(
            DocumentKind.CV, "x", None, None, "0123456789", {}, [second_tag, first_tag]
        ).split_at_mentions()
    )
    assert segments == [("01", None), ("2345", first_tag), ("6789", None)]


def test_tsne_keeps_clusters_apart():
    rng = np.random.default_rng(0)
    cluster = np.repeat(np.arange(4), 40)
    vectors = rng.normal(size=(4, 128))[cluster] + rng.normal(size=(160, 128))
    coordinates = compute_tsne(vectors.astype(np.float32))
    nearest = np.argsort(np.linalg.norm(coordinates[:, None] - coordinates, axis=2))[:, 1]
    assert (cluster[nearest] == cluster).all()


def test_every_change_invalidates_a_cached_result(graph, store):
    def read_supply():
        return [
            (row["name"], row["ads"], row["candidates"])
            for row in graph.browsing.run_cached_query("supply_and_demand")
        ]

    write_extractions(store, make_ad_extraction("job", "Python"), make_cv_extraction("ana", "Python"))
    assert graph.browsing.run_cached_query("supply_and_demand") is graph.browsing.run_cached_query(
        "supply_and_demand"
    )
    assert read_supply() == [("Python", 1, 1)]
    write_extractions(store, make_cv_extraction("ana", "Java"))
    assert read_supply() == [("Python", 1, 0)]
    graph.corrections.rename("python", "Python 3")
    assert read_supply() == [("Python 3", 1, 0)]
    store.write("MATCH (a:Ad) SET a.status = 'closed', a.closed_because = 'left'")
    assert read_supply() == []


def test_the_facets_of_a_long_list_are_estimated_from_an_even_sample(graph, store, monkeypatch):
    write_extractions(
        store, *(make_cv_extraction(f"{n:02}", "Python", *["SQL"] * (n < 20)) for n in range(60))
    )
    exact = {facet.name: facet.documents for facet in graph.browse(DocumentKind.CV, "python").facets}
    monkeypatch.setattr("talentgraph.queries.browsing.listing.MAX_COUNTED_DOCUMENTS", 30)
    monkeypatch.setattr("talentgraph.queries.browsing.listing.ESTIMATE_SAMPLE_SIZE", 30)
    facets = graph.browse(DocumentKind.CV, "python").facets
    estimated = {facet.name: facet.documents for facet in facets if facet.is_estimate}
    assert estimated == exact == {"Python": 60, "SQL": 20}
