"""Related entities: mutual nearest neighbours by phrase vector, and listed families."""

from collections.abc import Mapping
from functools import cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from talentgraph.nlp.encoders.phrase import PhraseEncoder, Vectors
from talentgraph.nlp.grouping import entity_for
from talentgraph.nlp.grouping.alias_tables import list_entity_aliases
from talentgraph.nlp.grouping.normalization import read_data_rows
from talentgraph.nlp.linking.hypernyms import LINKED_LABELS
from talentgraph.records import Entity, Label

MIN_NEIGHBOUR_SIMILARITY = 0.8
# Unlisted phrases that share a rare word score high whatever they mean. Listed names seldom share one.
MIN_LISTED_NEIGHBOUR_SIMILARITY = 0.65
MAX_NEIGHBOURS = 5
_BATCH_SIZE = 512
MAX_EXACT_SEARCH_ROWS = 8_000
_ROWS_PER_PIVOT, _CELLS_PER_ROW = 200, 6

KeyPair = tuple[str, str]


def find_related_entity_pairs(
    document_counts: Mapping[Entity, int], encoder: PhraseEncoder
) -> dict[KeyPair, float]:
    """Return the similarity of each pair of keys that are in one family or are mutual nearest neighbours."""
    similarities = {}
    for label in LINKED_LABELS:
        frequent = [
            entity for entity, count in document_counts.items() if count > 1 and entity.label is label
        ]
        frequent.sort(key=lambda entity: entity.key)
        vectors = encoder.encode([entity.name for entity in frequent])
        listed_rows = np.flatnonzero([bool(list_entity_aliases(entity)) for entity in frequent])
        for rows, min_similarity in (
            (np.arange(len(frequent)), MIN_NEIGHBOUR_SIMILARITY),
            (listed_rows, MIN_LISTED_NEIGHBOUR_SIMILARITY),
        ):
            for left, right, similarity in _find_mutual_neighbours(vectors[rows], min_similarity):
                similarities[frequent[rows[left]].key, frequent[rows[right]].key] = similarity
    keys = {entity.key for entity in document_counts}
    for pair in load_interchangeable_pairs():
        if keys.issuperset(pair):
            similarities[pair] = max(similarities.get(pair, 0), MIN_NEIGHBOUR_SIMILARITY)
    return similarities


@cache
def load_interchangeable_pairs() -> frozenset[KeyPair]:
    """Return the sorted key pairs of interchangeable entities that vectors miss: Tableau and Power BI."""
    rows = (
        sorted(entity_for(Label(label), name).key for name in names)
        for label, names in read_data_rows("families")
    )
    return frozenset(pair for keys in rows for pair in combinations(keys, 2))


def _find_mutual_neighbours(vectors: Vectors, min_similarity: float) -> list[tuple[int, int, float]]:
    if len(vectors) < 2:
        return []
    blocks = []
    for cell in _cluster_by_nearest_pivots(vectors):
        members = vectors[cell]
        for start in range(0, len(cell), _BATCH_SIZE):
            scores = members[start : start + _BATCH_SIZE] @ members[start:].T
            rows, columns = np.divmod(np.flatnonzero(scores >= min_similarity), scores.shape[1])
            rows, columns = rows[rows < columns], columns[rows < columns]
            blocks.append((cell[rows + start], cell[columns + start], scores[rows, columns]))
    lefts, rights, scores = (np.concatenate(part) for part in zip(*blocks, strict=True))
    unique_indexes = np.unique(lefts * len(vectors) + rights, return_index=True)[1]
    lefts, rights, scores = lefts[unique_indexes], rights[unique_indexes], scores[unique_indexes]
    # Rounding makes a pair's score independent of its position in a batch.
    scores = np.round(scores.astype(np.float64), 3)
    sources, targets = np.concatenate([lefts, rights]), np.concatenate([rights, lefts])
    order = np.lexsort((targets, -np.tile(scores, 2), sources))
    ranks = np.empty_like(order)
    ranks[order] = np.arange(len(order)) - np.searchsorted(sources[order], sources[order])
    is_mutual = (ranks.reshape(2, -1) < MAX_NEIGHBOURS).all(axis=0)
    return list(
        zip(lefts[is_mutual].tolist(), rights[is_mutual].tolist(), scores[is_mutual].tolist(), strict=True)
    )


def _cluster_by_nearest_pivots(vectors: Vectors) -> list[NDArray[np.intp]]:
    """Return overlapping groups of row indexes, one per pivot. Nearly every close pair shares a group."""
    if len(vectors) <= MAX_EXACT_SEARCH_ROWS:
        return [np.arange(len(vectors))]
    pivots = vectors[::_ROWS_PER_PIVOT]
    blocks = np.array_split(vectors, len(vectors) // _BATCH_SIZE)
    nearest = np.concatenate(
        [np.argsort(block @ pivots.T)[:, -_CELLS_PER_ROW:].flatten() for block in blocks]
    )
    return np.split(
        np.argsort(nearest, kind="stable") // _CELLS_PER_ROW, np.cumsum(np.bincount(nearest))[:-1]
    )
