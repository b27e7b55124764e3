"""Projects entity embeddings to two dimensions, for the entity map."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from talentgraph.graph.store import Store, load_query

Matrix = NDArray[np.float32]

MAX_POINTS = 300
TSNE_NEIGHBOURS = 30
TSNE_STEPS = 300


@dataclass(frozen=True, slots=True)
class ProjectedEntity:
    key: str
    name: str
    documents: int
    x: float
    """From 0 to 1, as `y` is."""
    y: float


def project_entity_embeddings(store: Store, label: str) -> list[ProjectedEntity]:
    """Return the most frequent entities of `label`, or of all labels. Empty until the graph is embedded."""
    rows = store.read(load_query("read_entity_embeddings", __package__), label=label, limit=MAX_POINTS)
    if len(rows) < 3:
        return []
    vectors = np.array([row.pop("embedding") for row in rows], np.float32)
    positions = _compute_scaled_tsne(vectors.tobytes(), len(rows))
    return [
        ProjectedEntity(**row, x=round(x, 4), y=round(y, 4))
        for row, (x, y) in zip(rows, positions, strict=True)
    ]


@lru_cache(8)
def _compute_scaled_tsne(vectors: bytes, row_count: int) -> list[list[float]]:
    positions = compute_tsne(np.frombuffer(vectors, np.float32).reshape(row_count, -1))
    scaled: list[list[float]] = (
        (positions - positions.min(axis=0)) / (np.ptp(positions, axis=0) + 1e-9)
    ).tolist()
    return scaled


def compute_tsne(vectors: Matrix) -> Matrix:
    """Run t-SNE on the cosine nearest-neighbour graph. PCA initialization makes it deterministic."""
    unit_vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    ranks = np.argsort(np.argsort(-unit_vectors @ unit_vectors.T))
    attraction = np.where((ranks > 0) & (ranks <= TSNE_NEIGHBOURS), 1 / np.sqrt(ranks + 1), 0).astype(
        np.float32
    )
    attraction = (attraction + attraction.T) / (2 * attraction.sum())
    positions: Matrix = (
        1e-2 * np.linalg.svd(unit_vectors - unit_vectors.mean(axis=0), full_matrices=False)[0][:, :2]
    )
    velocity = np.zeros_like(positions)
    for step in range(TSNE_STEPS):
        dx, dy = (axis[:, None] - axis for axis in positions.T)
        kernel = 1 / (1 + dx * dx + dy * dy)
        np.fill_diagonal(kernel, 0)
        # Early exaggeration forms the clusters. A weaker attraction then leaves space for their names.
        force = ((4 if step < TSNE_STEPS // 4 else 0.7) * attraction - kernel / kernel.sum()) * kernel
        velocity = 0.8 * velocity - len(positions) / 2 * (
            force.sum(axis=1)[:, None] * positions - force @ positions
        )
        positions = positions + velocity
    return positions
