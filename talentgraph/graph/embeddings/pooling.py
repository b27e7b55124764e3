"""Vectors for documents and rare entities, pooled from the trained vectors of the common entities.

An entity is common if it occurred in two or more documents at the last training, and rare otherwise.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from talentgraph.graph.embeddings.node2vec.options import NODE2VEC_DIMENSIONS
from talentgraph.records import EntityKey, Label
from talentgraph.vectors import hash_to_unit_vector, normalize_vectors

Vector: TypeAlias = NDArray[np.float32]

HYPERNYM_WEIGHT = 0.5
"""The weight of a rare entity, relative to the common entity that represents it."""
_UNKNOWN_ENTITY_WEIGHT = 0.1
_MAX_NGRAM_WORDS = 3
# These labels barely indicate an occupation, and would connect otherwise unrelated documents.
_TYPE_WEIGHTS: Mapping[str, float] = {Label.SOFT_SKILL: 0.3, Label.LANGUAGE: 0.3, Label.EDUCATION_LEVEL: 0.3}


@cache
def compute_term_weight(count: int) -> float:
    """Return the weight of an entity that a document mentions `count` times."""
    return 1 + math.log(max(count, 1))


def compute_entity_weight(key: str, frequency: int, document_count: int) -> float:
    """Return the weight of a common entity that `frequency` of the documents have."""
    return _TYPE_WEIGHTS.get(EntityKey.parse(key).label, 1.0) * math.log(1 + document_count / frequency)


@lru_cache(maxsize=8192)
def list_ngram_keys(key: str) -> list[str]:
    """Return the keys of the shorter n-grams of an entity, such as "python" for "python scripting"."""
    label, _, form = key.partition(":")
    words = form.split()
    return [
        f"{label}:{' '.join(words[start : start + size])}"
        for size in range(1, min(_MAX_NGRAM_WORDS + 1, len(words)))
        for start in range(len(words) - size + 1)
    ]


@dataclass(frozen=True, slots=True)
class EmbeddingPooler:
    """Pools the entity vectors of one training.

    A vector made here depends on the keys and counts given and on nothing else about a document, so
    two CVs with the same entities get the same one, whether stored before the training, after it, or never.
    """

    common: Mapping[str, Vector]
    """Each common entity's vector, times its weight."""
    parents: Mapping[str, str]
    """The hypernym of each rare entity that has one."""

    def embed_document(self, counts: Mapping[str, int]) -> Vector:
        """Return the normalized weighted mean of one or more entities' vectors."""
        keys = sorted(counts)
        weights = np.array([compute_term_weight(counts[key]) for key in keys], np.float32)
        return normalize_vectors(weights @ self._stack_entity_vectors(keys))

    def embed_rare_entities(self, keys: Sequence[str], document_vector: Vector) -> dict[str, Vector]:
        """Return the normalized sum of each entity's estimated vector and that of a document that has it."""
        sums = self._stack_entity_vectors(keys) + document_vector
        return dict(zip(keys, normalize_vectors(sums), strict=True))

    def _stack_entity_vectors(self, keys: Sequence[str]) -> Vector:
        rows = [self.common[key] if key in self.common else self._estimate_entity_vector(key) for key in keys]
        return np.array(rows, np.float32).reshape(-1, NODE2VEC_DIMENSIONS)

    def _estimate_entity_vector(self, key: str) -> Vector:
        parent = self.parents.get(key, "")
        proxy_keys = [parent] if parent in self.common else list_ngram_keys(key)
        if proxy_vectors := [self.common[proxy] for proxy in proxy_keys if proxy in self.common]:
            return sum(proxy_vectors[1:], proxy_vectors[0]) * np.float32(HYPERNYM_WEIGHT / len(proxy_vectors))
        # A small hashed vector keeps documents similar if they share only unknown entities.
        return hash_to_unit_vector(key, NODE2VEC_DIMENSIONS) * np.float32(_UNKNOWN_ENTITY_WEIGHT)
