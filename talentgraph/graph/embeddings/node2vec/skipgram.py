"""Skip-gram with negative sampling over the walks.

One thread trains while another samples walks. Several training threads would not be deterministic.
"""

import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numba import njit
from numpy.typing import NDArray

from talentgraph.graph.embeddings.node2vec.options import NODE2VEC_DIMENSIONS, Node2VecOptions
from talentgraph.graph.embeddings.node2vec.walks import Adjacency
from talentgraph.progress import Progress, ignore_progress

_LEARNING_RATE = 0.075
_NEGATIVE_SAMPLES = 5
"""Negative samples shared by a window. Their total weight equals that of one per context node."""
_BATCH_WALKS = 2048
"""Walks held in memory at once."""
_CACHE_LINE_FLOATS = 16


def train_node2vec(
    graph: Adjacency, options: Node2VecOptions, progress: Progress = ignore_progress
) -> NDArray[np.float32]:
    """Return one vector for each node, determined by the seed. An isolated node keeps its initial vector."""
    rng = np.random.default_rng(options.seed)
    degrees = graph.weighted_degrees
    vectors, contexts = _allocate_aligned_zeros(len(degrees)), _allocate_aligned_zeros(len(degrees))
    vectors += (rng.random(vectors.shape, np.float32) - np.float32(0.5)) / NODE2VEC_DIMENSIONS
    connected = np.flatnonzero(degrees)
    if not len(connected):
        return vectors
    starts = np.concatenate([rng.permutation(connected) for _ in range(options.walks)])
    noise = _build_noise_table(degrees)
    # A node takes one step for its whole window, and a wide window would make it overshoot.
    learning_rate = _LEARNING_RATE * min(1, 10 / options.window)
    gradient = np.empty(NODE2VEC_DIMENSIONS, np.float32)
    with progress("Training Node2Vec", len(starts)) as advance, ThreadPoolExecutor(1) as trainer:
        pending_batch = trainer.submit(float)
        for offset in range(0, len(starts), _BATCH_WALKS):
            batch = starts[offset : offset + _BATCH_WALKS]
            walks = graph.sample_walks(batch, options.length, options.p, options.q, int(rng.integers(2**32)))
            window_sizes = rng.integers(1, options.window + 1, walks.shape)
            negatives = noise[rng.integers(len(noise), size=(*walks.shape, _NEGATIVE_SAMPLES))]
            learning_rates = learning_rate * (1 - np.arange(offset, offset + len(batch)) / len(starts))
            pending_batch.result()
            pending_batch = trainer.submit(
                _train_batch, vectors, contexts, walks, window_sizes, negatives, learning_rates, gradient
            )
            advance(len(batch))
        pending_batch.result()
    # As in GloVe, the sum of a node's two vectors predicts its links better than either.
    return vectors + contexts


def _allocate_aligned_zeros(row_count: int) -> NDArray[np.float32]:
    """Return zeros whose rows start on a cache line, so that no SIMD load straddles two lines."""
    padded = np.zeros(row_count * NODE2VEC_DIMENSIONS + _CACHE_LINE_FLOATS, np.float32)
    start = -(padded.ctypes.data // padded.itemsize) % _CACHE_LINE_FLOATS
    return padded[start : start + row_count * NODE2VEC_DIMENSIONS].reshape(row_count, NODE2VEC_DIMENSIONS)


def _build_noise_table(degrees: NDArray[np.float64]) -> NDArray[np.int32]:
    """Repeat each node by its frequency to the power 3/4. In walks, that is proportional to its degree."""
    frequencies = degrees**0.75
    repeats = np.ceil(frequencies / frequencies.mean() * 16).astype(np.int64)
    return np.repeat(np.arange(len(degrees), dtype=np.int32), repeats)


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _train_batch(
    vectors: NDArray[np.float32],
    contexts: NDArray[np.float32],
    walks: NDArray[np.int32],
    window_sizes: NDArray[np.int64],
    negatives: NDArray[np.int32],
    learning_rates: NDArray[np.float64],
    gradient: NDArray[np.float32],
) -> float:
    """Update the vectors in place. The return value only keeps the compiler from dropping the prefetch."""
    prefetch_sum = np.float32(0)
    for row in range(walks.shape[0]):
        # Reading a walk's vectors first lets their cache misses overlap: twice as fast on a large graph.
        for position in range(walks.shape[1]):
            for d in range(0, NODE2VEC_DIMENSIONS, _CACHE_LINE_FLOATS):
                prefetch_sum += vectors[walks[row, position], d] + contexts[walks[row, position], d]
                for draw in range(_NEGATIVE_SAMPLES):
                    prefetch_sum += contexts[negatives[row, position, draw], d]
        for position in range(walks.shape[1]):
            node = walks[row, position]
            window_start = max(position - window_sizes[row, position], 0)
            window_end = min(position + window_sizes[row, position] + 1, walks.shape[1])
            noise_weight = (window_end - window_start - 1) / _NEGATIVE_SAMPLES
            for d in range(NODE2VEC_DIMENSIONS):
                gradient[d] = 0
            # The window's nodes come first, then the negative samples.
            for slot in range(window_start, window_end + _NEGATIVE_SAMPLES):
                if slot == position:
                    continue
                context = (
                    walks[row, slot] if slot < window_end else negatives[row, position, slot - window_end]
                )
                dot = np.float32(0)
                for d in range(NODE2VEC_DIMENSIONS):
                    dot += vectors[node, d] * contexts[context, d]
                probability = 1 / (1 + math.exp(min(-float(dot), 20.0)))
                step = np.float32(
                    learning_rates[row]
                    * (1 - probability if slot < window_end else -probability * noise_weight)
                )
                for d in range(NODE2VEC_DIMENSIONS):
                    gradient[d] += step * contexts[context, d]
                for d in range(NODE2VEC_DIMENSIONS):
                    contexts[context, d] += step * vectors[node, d]
            for d in range(NODE2VEC_DIMENSIONS):
                vectors[node, d] += gradient[d]
    return float(prefetch_sum)
