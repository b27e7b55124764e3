import random

import numpy as np
import pytest

from talentgraph.nlp.encoders.phrase import PhraseEncoder
from talentgraph.nlp.grouping.alias_tables import load_alias_table
from talentgraph.nlp.linking import neighbours
from talentgraph.nlp.linking.hypernyms import find_hypernyms
from talentgraph.pipeline.linking import link_hypernyms_and_neighbours
from talentgraph.records import Entity, Label
from talentgraph.vectors import normalize_vectors
from tests.support.extractions import (
    link_repost,
    make_ad_extraction,
    make_cv_extraction,
    make_entity,
    write_extractions,
)

FREQUENT_WORDINGS = [
    *("account reconciliation", "Excel", "payroll", "welding", "TIG welding", "Java", "Access", "management"),
    *("title:Store Manager", "title:Nurse", "title:Manager", "language:English"),
]


@pytest.fixture(scope="module")
def encoder():
    return PhraseEncoder.load()


@pytest.mark.parametrize(
    ("phrase", "parent"),
    [
        ("reconciling vendor statements", "account reconciliation"),
        ("Excel macros", "Excel"),
        ("weekly payroll", "payroll"),
        ("MIG welding", "welding"),
        ("title:Retail Store Manager", "title:Store Manager"),
        ("title:Oncology Nurse", "title:Nurse"),
        ("medication reconciliation", None),
        ("JavaScript", None),
        ("Java EE", None),
        ("access control", None),
        ("pain management", None),
        ("title:Assistant Store Manager", None),
        ("title:Nurse Recruiter", None),
        ("language:English Sign Language", None),
    ],
)
def test_rare_phrase_gets_its_implied_hypernym_or_none(encoder, phrase, parent):
    document_counts = {make_entity(wording): 2 for wording in FREQUENT_WORDINGS} | {make_entity(phrase): 1}
    assert find_hypernyms(document_counts, encoder) == (
        {make_entity(phrase).key: make_entity(parent).key} if parent else {}
    )


def test_a_parent_has_no_parent(encoder):
    document_counts = {
        make_entity("welding"): 2,
        make_entity("MIG welding"): 1,
        make_entity("aluminium MIG welding"): 1,
    }
    assert list(find_hypernyms(document_counts, encoder).values()) == [make_entity("welding").key] * 2


def test_neighbours_are_mutually_nearest_across_batches(monkeypatch):
    class FixedEncoder:
        vectors = normalize_vectors(np.random.default_rng(0).normal(size=(60, 4)).astype(np.float32))

        def encode(self, names):
            return self.vectors[[int(name) for name in names]]

    monkeypatch.setattr(neighbours, "_BATCH_SIZE", 16)
    scores = np.round(FixedEncoder.vectors @ FixedEncoder.vectors.T - 2 * np.eye(60), 3)
    nearest = np.argsort(-scores, kind="stable")[:, : neighbours.MAX_NEIGHBOURS]
    expected = {
        (f"title:{a:02}", f"title:{b:02}")
        for a in range(60)
        for b in nearest[a]
        if a < b and a in nearest[b] and scores[a, b] >= neighbours.MIN_NEIGHBOUR_SIMILARITY
    }
    similarities = neighbours.find_related_entity_pairs(
        {Entity(f"title:{n:02}", str(n)): 2 for n in range(60)}, FixedEncoder()
    )
    assert len(expected) > 50
    assert set(similarities) == expected


def test_family_members_are_related_and_in_the_alias_tables(encoder):
    similarities = neighbours.find_related_entity_pairs(
        {make_entity(wording): 1 for wording in ("Tableau", "Power BI", "payroll")}, encoder
    )
    assert list(similarities) == [(make_entity("Power BI").key, make_entity("Tableau").key)]
    listed = {
        entry.entity.key for label in Label for entry in load_alias_table(label).by_joined_words.values()
    }
    assert {key for pair in neighbours.load_interchangeable_pairs() for key in pair} <= listed


def read_links(store):
    rows = store.read(
        "MATCH (a)-[l:KIND_OF|RELATED_TO]->(b) RETURN a.name AS a, type(l) AS type, b.name AS b"
    )
    return sorted(tuple(row.values()) for row in rows)


DOCUMENTS = [
    make_ad_extraction("a1", "account reconciliation", "TIG welding", "MIG welding"),
    make_cv_extraction("c1", "account reconciliation", "TIG welding", "MIG welding"),
    make_cv_extraction("c2", "reconciling vendor statements"),
]
HYPERNYM_LINK = ("Vendor statement reconciliation", "KIND_OF", "Account reconciliation")
NEIGHBOUR_LINK = ("MIG welding", "RELATED_TO", "TIG welding")


@pytest.mark.parametrize("seed", range(3))
def test_links_do_not_depend_on_the_order_of_arrival(store, encoder, seed):
    for document in random.Random(seed).sample(DOCUMENTS, 3):
        write_extractions(store, document)
        link_hypernyms_and_neighbours(store, encoder)
    assert read_links(store) == [NEIGHBOUR_LINK, HYPERNYM_LINK]
    assert link_hypernyms_and_neighbours(store, encoder).changed_count == 0


def test_phrase_that_becomes_frequent_loses_its_hypernym(store, encoder):
    write_extractions(store, *DOCUMENTS)
    link_hypernyms_and_neighbours(store, encoder)
    write_extractions(store, make_cv_extraction("c3", "reconciled vendor statements"))
    link_hypernyms_and_neighbours(store, encoder)
    assert NEIGHBOUR_LINK in read_links(store)
    assert HYPERNYM_LINK not in read_links(store)


def test_repost_does_not_increase_document_frequency(store, encoder):
    write_extractions(
        store,
        *DOCUMENTS[:2],
        *(make_ad_extraction(id, "reconciling vendor statements") for id in ("a2", "a3")),
    )
    link_repost(store, "a3", "a2")
    link_hypernyms_and_neighbours(store, encoder)
    assert HYPERNYM_LINK in read_links(store)


def test_an_empty_graph_has_no_links(store, encoder):
    assert link_hypernyms_and_neighbours(store, encoder).changed_count == 0


def test_approximate_search_has_high_recall(encoder, monkeypatch):
    document_counts = {
        entry.entity: 2 for entry in load_alias_table(Label.TECHNICAL_SKILL).by_joined_words.values()
    }
    exact = neighbours.find_related_entity_pairs(document_counts, encoder)
    monkeypatch.setattr(neighbours, "MAX_EXACT_SEARCH_ROWS", 600)
    monkeypatch.setattr(neighbours, "_ROWS_PER_PIVOT", 20)
    assert len(
        exact.items() & neighbours.find_related_entity_pairs(document_counts, encoder).items()
    ) > 0.95 * len(exact)
