"""Stores a taxonomy's concepts, with the MAPS_TO links from entities to them."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import NamedTuple

from more_itertools import chunked

from talentgraph.graph.store import Row, Store, Transaction, load_query
from talentgraph.records import Entity, Label
from talentgraph.taxonomy import Concept, Pillar

_BATCH_SIZE = 2_000


class TaxonomyState(NamedTuple):
    version: str
    """A digest of the concepts and the encoder's name."""
    encoder: str | None


def read_taxonomy_state(store: Store) -> TaxonomyState | None:
    return next((TaxonomyState(**row) for row in store.read(load_query("taxonomy/read_state"))), None)


def replace_taxonomy(
    store: Store, state: TaxonomyState, concepts: Sequence[Concept], vectors: Sequence[list[int] | None]
) -> None:
    """Replace it in one transaction, so that a failure leaves the previous taxonomy intact."""
    rows = [asdict(concept) | {"vector": vector} for concept, vector in zip(concepts, vectors, strict=True)]

    def replace_concepts(tx: Transaction) -> None:
        tx.run(load_query("taxonomy/delete_taxonomy"))
        for batch in chunked(rows, _BATCH_SIZE):
            tx.run(load_query("taxonomy/add_concepts"), concepts=batch)
        tx.run(load_query("taxonomy/write_state"), **state._asdict())

    store.run_transaction(replace_concepts)


def remove_taxonomy(store: Store) -> None:
    store.write_under_lock(load_query("taxonomy/delete_taxonomy"))


def read_concepts(store: Store, pillar: Pillar) -> tuple[list[Concept], list[list[int] | None]]:
    rows = store.read(load_query("taxonomy/read_concepts"), pillar=pillar)
    concepts = [
        Concept(row["uri"], pillar, row["name"], tuple(row["aliases"]), row["description"]) for row in rows
    ]
    return concepts, [row["vector"] for row in rows]


def read_unmapped_entities(store: Store, label: Label) -> list[Entity]:
    return [Entity(**row) for row in store.stream(load_query("taxonomy/read_unmapped_entities"), type=label)]


def write_concept_mappings(
    store: Store,
    state: TaxonomyState,
    entities: Sequence[Entity],
    matches: Sequence[tuple[Concept, float] | None],
) -> None:
    rows = [
        {"key": entity.key, "name": entity.name} | ({"uri": match[0].uri, "score": match[1]} if match else {})
        for entity, match in zip(entities, matches, strict=True)
    ]
    store.write_under_lock(
        load_query("taxonomy/write_concept_mappings"), version=state.version, entities=rows
    )


def read_taxonomy_counts(store: Store) -> list[Row]:
    return store.read(load_query("taxonomy/count_concepts"))
