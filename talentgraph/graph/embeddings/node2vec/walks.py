"""Second-order biased random walks on a weighted, undirected graph."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numba import njit
from numpy.typing import ArrayLike, NDArray

_MAX_REJECTIONS = 16
"""Rejected proposals after which a step weighs every neighbour, which bounds the time for any p and q."""


@dataclass(frozen=True, slots=True)
class Adjacency:
    """CSR format: the sorted neighbours of `n` are `neighbours[offsets[n]:offsets[n + 1]]`."""

    offsets: NDArray[np.int64]
    neighbours: NDArray[np.int32]
    cumulative: NDArray[np.float64]
    """The weight of all edges before each position in `neighbours`, and last the total."""

    @classmethod
    def from_edges(cls, node_count: int, sources: ArrayLike, targets: ArrayLike, weights: ArrayLike) -> Self:
        """Build it from edges in any order and direction. The weights of repeated edges are summed."""
        source_nodes, target_nodes = np.asarray(sources, np.int64), np.asarray(targets, np.int64)
        cells = np.append(source_nodes * node_count + target_nodes, target_nodes * node_count + source_nodes)
        order = np.argsort(cells, kind="stable")
        cells.sort()
        cumulative = np.zeros(len(cells) + 1)
        np.cumsum(np.take(np.asarray(weights, np.float64), order, mode="wrap"), out=cumulative[1:])
        del source_nodes, target_nodes, order
        is_first = np.ones(len(cumulative), bool)
        is_first[1:-1] = cells[1:] != cells[:-1]
        cells = cells[is_first[:-1]]
        return cls(
            offsets=np.searchsorted(cells, np.arange(node_count + 1) * node_count),
            neighbours=(cells % max(node_count, 1)).astype(np.int32),
            cumulative=cumulative[is_first],
        )

    @property
    def weighted_degrees(self) -> NDArray[np.float64]:
        """The total weight of each node's edges."""
        return np.diff(self.cumulative[self.offsets])

    def sample_walks(
        self, starts: ArrayLike, length: int, p: float, q: float, seed: int
    ) -> NDArray[np.int32]:
        """Return one row of `length` nodes for each node in `starts`, which must have a neighbour."""
        start_nodes = np.asarray(starts)
        walks = np.empty((len(start_nodes), length), np.int32)
        walks[:, 0] = start_nodes
        _fill_walks(self.offsets, self.neighbours, self.cumulative, walks, 1 / p, 1 / q, seed)
        return walks


@njit(cache=True, nogil=True)
def _fill_walks(
    offsets: NDArray[np.int64],
    neighbours: NDArray[np.int32],
    cumulative: NDArray[np.float64],
    walks: NDArray[np.int32],
    return_bias: float,
    outward_bias: float,
    seed: int,
) -> None:
    """Fill the rows by rejection sampling, which needs no table for each pair of nodes."""
    np.random.seed(seed)
    max_bias = max(return_bias, outward_bias, 1.0)
    for step in range(1, walks.shape[1]):
        for row in range(walks.shape[0]):
            low, high = offsets[walks[row, step - 1]], offsets[walks[row, step - 1] + 1]
            previous = walks[row, max(step - 2, 0)]
            chosen = low
            for _ in range(_MAX_REJECTIONS):
                threshold = cumulative[low] + np.random.random() * (cumulative[high] - cumulative[low])
                chosen = _find_floor_index(cumulative, low, high, threshold)
                if step == 1 or return_bias == outward_bias == 1.0:
                    break
                bias = _compute_transition_bias(
                    offsets, neighbours, previous, neighbours[chosen], return_bias, outward_bias
                )
                if np.random.random() * max_bias < bias:
                    break
            else:
                total = 0.0
                for edge in range(low, high):
                    bias = _compute_transition_bias(
                        offsets, neighbours, previous, neighbours[edge], return_bias, outward_bias
                    )
                    weight = bias * (cumulative[edge + 1] - cumulative[edge])
                    total += weight
                    if np.random.random() * total < weight:
                        chosen = edge
            walks[row, step] = neighbours[chosen]


@njit(cache=True)
def _compute_transition_bias(
    offsets: NDArray[np.int64],
    neighbours: NDArray[np.int32],
    previous: int,
    node: int,
    return_bias: float,
    outward_bias: float,
) -> float:
    if node == previous:
        return return_bias
    index = _find_floor_index(neighbours, offsets[previous], offsets[previous + 1], node)
    return 1.0 if neighbours[index] == node else outward_bias


@njit(cache=True)
def _find_floor_index(
    values: NDArray[np.float64] | NDArray[np.int32], low: int, high: int, value: float
) -> int:
    """Bisect `values[low:high]`. `np.searchsorted` would take seconds longer to compile."""
    while high - low > 1:
        middle = (low + high) >> 1
        if values[middle] <= value:
            low = middle
        else:
            high = middle
    return low
