"""Phrase embeddings as sums of static word vectors that were trained on job text.

Thousands of phrases take milliseconds, so entity vectors need no storage. The vectors do not depend on the
graph, so every installation gets the same scores.
"""

import re
from collections.abc import Sequence
from functools import cache
from itertools import count, pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from talentgraph.vectors import QuantizedVectors, hash_to_unit_vector, normalize_vectors

DEFAULT_VECTORS_PATH = Path(__file__).parents[1] / "models" / "phrases.npz"
PHRASE_DIMENSIONS = 256

Vectors = NDArray[np.float32]

_WORD = re.compile(r"[^\W_]+[+#]*")


def tokenize_phrase(phrase: str) -> list[str]:
    return _WORD.findall(phrase.casefold()) or [phrase]


def build_bigrams(words: Sequence[str]) -> list[str]:
    return [f"{first} {second}" for first, second in pairwise(words)]


class PhraseEncoder:
    """Holds a vector for each known word and frequent bigram. Informative terms have a larger norm."""

    def __init__(self, terms: Sequence[str], vectors: Vectors | QuantizedVectors) -> None:
        self._term_indexes = {term: row for row, term in enumerate(terms)}
        self._vectors = vectors
        self._median_norm = float(np.median(np.linalg.norm(vectors[:: len(terms) // 500 + 1], axis=1)))

    @classmethod
    @cache
    def load(cls, path: Path = DEFAULT_VECTORS_PATH) -> "PhraseEncoder":
        with np.load(path) as file:
            return cls(
                file["terms"].tobytes().decode().split("\n"), QuantizedVectors(file["steps"], file["scales"])
            )

    def save(self, path: Path) -> None:
        vectors = QuantizedVectors.from_floats(self._vectors[:])
        terms = np.frombuffer("\n".join(self._term_indexes).encode(), np.uint8)
        np.savez_compressed(path, terms=terms, steps=vectors.steps, scales=vectors.scales)

    def encode(self, phrases: Sequence[str]) -> Vectors:
        """Return unit vectors, whose dot product is the cosine similarity of two phrases."""
        return normalize_vectors(self.encode_unnormalized(phrases))

    def encode_unnormalized(self, phrases: Sequence[str]) -> Vectors:
        """Return vectors whose norm reflects how informative each phrase is, for weighted sums."""
        vectors = np.zeros((len(phrases), PHRASE_DIMENSIONS), np.float32)
        words = [tokenize_phrase(phrase) for phrase in phrases]
        terms = [
            [*phrase_words, *filter(self._term_indexes.__contains__, build_bigrams(phrase_words))]
            for phrase_words in words
        ]
        # Vectorized by term position, which is much faster than one phrase at a time.
        active = list(range(len(phrases)))
        for position in count():
            if not (
                active := [phrase_index for phrase_index in active if len(terms[phrase_index]) > position]
            ):
                break
            rows = [self._term_indexes.get(terms[phrase_index][position], -1) for phrase_index in active]
            term_vectors = self._vectors[rows]
            for index in np.flatnonzero(np.array(rows) < 0):
                term_vectors[index] = self._encode_unknown_word(terms[active[index]][position])
            vectors[active] += term_vectors
        vectors /= np.sqrt([len(phrase_words) for phrase_words in words], dtype=np.float32)[:, None]
        return vectors

    def _encode_unknown_word(self, word: str) -> Vectors:
        """Return a vector seeded by `word`, so that an unknown word is similar only to itself."""
        return hash_to_unit_vector(word, PHRASE_DIMENSIONS) * np.float32(self._median_norm)
