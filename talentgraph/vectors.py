"""Unit vectors, as the phrase encoder and the graph embeddings use them."""

import hashlib
from typing import Any

import numpy as np
from numpy.typing import NDArray


def normalize_vectors(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    normalized: NDArray[np.float32] = vectors / np.maximum(
        np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9
    )
    return normalized


def hash_to_unit_vector(name: str, dimensions: int) -> NDArray[np.float32]:
    """Return a vector that is the same on every machine, and nearly orthogonal to that of any other name."""
    noise = np.frombuffer(hashlib.shake_128(name.encode(errors="replace")).digest(dimensions), np.int8)
    return normalize_vectors(noise.astype(np.float32))


class QuantizedVectors:
    """Six-bit vectors, of which only the rows that are read are converted to floats."""

    def __init__(self, steps: NDArray[np.int8], scales: NDArray[np.float32]) -> None:
        self.steps, self.scales = steps, scales

    @classmethod
    def from_floats(cls, vectors: NDArray[np.float32]) -> "QuantizedVectors":
        """Six bits do not affect rankings, and compress better than eight."""
        scales = np.abs(vectors).max(axis=1, keepdims=True).clip(1e-9) / 31
        return cls(np.round(vectors / scales).astype(np.int8), scales)

    def __getitem__(self, rows: Any) -> NDArray[np.float32]:
        vectors: NDArray[np.float32] = self.steps[rows] * self.scales[rows]
        return vectors
