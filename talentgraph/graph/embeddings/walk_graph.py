"""The graph that Node2Vec walks, and the entity embeddings that result."""

import sys
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from talentgraph.graph.embeddings.node2vec.walks import Adjacency
from talentgraph.graph.embeddings.pooling import (
    HYPERNYM_WEIGHT,
    EmbeddingPooler,
    Vector,
    compute_entity_weight,
    compute_term_weight,
)
from talentgraph.graph.store import Store, load_query
from talentgraph.vectors import normalize_vectors


class DocumentEntityCounts(NamedTuple):
    kind: str
    id: str
    counts: Mapping[str, int]
    is_repost: bool = False


@dataclass(frozen=True, slots=True)
class GraphSnapshot:
    """The documents that have an entity, in an order that is independent of their arrival."""

    documents: list[DocumentEntityCounts]
    parents: Mapping[str, str]

    @classmethod
    def from_store(cls, store: Store) -> Self:
        # Millions of edges share far fewer keys, so the keys are interned.
        documents = [
            DocumentEntityCounts(kind, id, dict(zip(map(sys.intern, keys), counts, strict=True)), is_repost)
            for kind, id, keys, counts, is_repost in map(
                dict.values, store.stream(load_query("embeddings/read_entity_counts"))
            )
        ]
        documents.sort(key=lambda document: (document.kind, document.id))
        links = (
            (row["key"], row["parent"]) for row in store.stream(load_query("embeddings/read_all_parents"))
        )
        # Of several parents, the least key is kept.
        return cls(documents, dict(sorted(links, reverse=True)))


@dataclass(frozen=True, slots=True)
class WalkGraph:
    """A bipartite graph whose nodes are the common entities, in order, and then the documents."""

    weights: dict[str, float]
    """The weight of each common entity, from its rarity and type."""
    adjacency: Adjacency

    @classmethod
    def from_snapshot(cls, snapshot: GraphSnapshot) -> Self:
        """Build the graph. A rare entity is a leaf, so its edge moves to its hypernym or is dropped."""
        documents = [document.counts for document in snapshot.documents if not document.is_repost]
        frequencies: Counter[str] = Counter()
        for counts in documents:
            frequencies.update(_weight_entities_and_parents(counts, snapshot.parents).keys())
        weights = {
            key: compute_entity_weight(key, frequencies[key], len(documents))
            for key in sorted(key for key, count in frequencies.items() if count > 1)
        }
        nodes = {key: node for node, key in enumerate(weights)}
        edges = np.fromiter(
            (
                (node, nodes[key], term_weight * weights[key])
                for node, counts in enumerate(documents, start=len(nodes))
                for key, term_weight in _weight_entities_and_parents(counts, snapshot.parents).items()
                if key in nodes
            ),
            [("document", np.int32), ("entity", np.int32), ("weight", np.float64)],
        )
        node_count = len(nodes) + len(documents)
        return cls(
            weights, Adjacency.from_edges(node_count, edges["document"], edges["entity"], edges["weight"])
        )


@dataclass(frozen=True, slots=True)
class EntityEmbeddings:
    weights: Mapping[str, float]
    vectors: Mapping[str, Vector]

    @classmethod
    def from_node_vectors(cls, walk_graph: WalkGraph, node_vectors: Vector) -> Self:
        """Keep the entity vectors. A document's own vector ranks worse than the mean of its entities'."""
        vectors = node_vectors[: len(walk_graph.weights)]
        # Skip-gram vectors share a mean direction, which would make all documents similar. The mean
        # is shrunk, so that a graph with one common entity is not left with a vector of zeros.
        centred = normalize_vectors(vectors - vectors.sum(axis=0) / np.float32(len(vectors) + 10))
        return cls(walk_graph.weights, dict(zip(walk_graph.weights, centred, strict=True)))

    def create_pooler(self, parents: Mapping[str, str]) -> EmbeddingPooler:
        weighted = {key: vector * np.float32(self.weights[key]) for key, vector in self.vectors.items()}
        return EmbeddingPooler(weighted, parents)


def _weight_entities_and_parents(counts: Mapping[str, int], parents: Mapping[str, str]) -> dict[str, float]:
    parent_weights = {parents[key]: HYPERNYM_WEIGHT for key in counts if key in parents}
    return parent_weights | {key: compute_term_weight(count) for key, count in counts.items()}
