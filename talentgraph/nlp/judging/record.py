"""The compact record of a document that the judge and the scorer read. It has no text and no job's date."""

from base64 import b64decode, b64encode
from collections.abc import Sequence
from enum import IntEnum
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from talentgraph.nlp.encoders.phrase import PHRASE_DIMENSIONS
from talentgraph.nlp.judging.vocabulary import TOKEN_DTYPE, Vocabulary
from talentgraph.records import PROFICIENCY_LEVELS

MAX_POSITIONS = 12
"""A record has only the latest positions."""
ISCED_LEVEL_COUNT = 9
EMBEDDING_DIMENSIONS = 128
VECTOR_SCALE = 250
"""No component of a unit phrase vector is much above 0.5."""

SUMMARY_DTYPE = np.dtype(
    [
        ("profile", "i1", PHRASE_DIMENSIONS),
        ("titles", "i1", PHRASE_DIMENSIONS),
        # Each position's range, in months of work before the latest one. So gaps leave no trace.
        ("months", "<i2", (MAX_POSITIONS, 2)),
        # Each position's index in `SENIORITY_LEVELS`, or -1 for no position.
        ("grades", "i1", MAX_POSITIONS),
    ]
)
PASSAGE_DTYPE = np.dtype(
    [
        ("span", "<u4", 2),
        ("token_count", "<u2"),
        ("group", "u1"),
        ("status", "u1"),
        ("stated_years", "u1"),
        ("year", "<u2"),
    ]
)


class Group(IntEnum):
    """A passage's role. The first four each start a range, and the comments say what is added to them."""

    TITLE = 0  # The position's index, from the latest.
    DUTY = TITLE + MAX_POSITIONS  # The same.
    EDUCATION = DUTY + MAX_POSITIONS  # The ISCED level, or 0.
    LANGUAGE = EDUCATION + ISCED_LEVEL_COUNT  # The proficiency's rank from 1, or 0.
    HEADER = LANGUAGE + len(PROFICIENCY_LEVELS) + 1
    SKILLS = HEADER + 1
    OTHER = HEADER + 2
    CREDENTIAL = HEADER + 3
    BASIC = HEADER + 4
    NOT_HELD = HEADER + 5
    DISCLAIMED = HEADER + 6


GROUP_COUNT = Group.DISCLAIMED + 1
STATUSES = (
    "held",
    "basic",
    "expired",
    "in_progress",
    "incomplete",
    "denied",
    "aspired",
    "third_party",
    "removed",
    "brief",
)


class MatchRecord(NamedTuple):
    summary: bytes
    title_vectors: bytes = b""
    """One quantized vector for each position."""
    passages: bytes = b""
    tokens: bytes = b""
    embedding: bytes = b""
    """Set by `Judge.embed_cvs`. The graph does not store it, since it changes with the judge."""

    @classmethod
    def from_property(cls, value: str) -> Self:
        summary, title_vectors, passages, hashes = map(b64decode, value.split(","))
        tokens = Vocabulary.load().resolve_hashes(np.frombuffer(hashes, TOKEN_DTYPE))
        return cls(summary, title_vectors, passages, tokens.tobytes())

    def to_property(self) -> str:
        """Return the `features` of a node, as text, which every export and JSON result can hold.

        It has hashes in place of row numbers, so it stays valid when the judge is trained again.
        """
        hashes = Vocabulary.load().restore_hashes(np.frombuffer(self.tokens, TOKEN_DTYPE))
        return b",".join(
            map(b64encode, (self.summary, self.title_vectors, self.passages, hashes.tobytes()))
        ).decode()


class CvBatch(NamedTuple):
    """The concatenated arrays of several records."""

    summaries: NDArray[Any]
    title_vectors: NDArray[np.int8]
    passages: NDArray[Any]
    tokens: NDArray[np.uint32]
    embeddings: NDArray[np.int8]
    cv_indexes: NDArray[np.intp]
    """The CV of each passage."""
    token_starts: NDArray[np.int32]
    """The index of each passage's first token, and then the number of tokens."""

    @classmethod
    def from_records(cls, records: Sequence[MatchRecord]) -> Self:
        summaries, title_vectors, passages, tokens, embeddings = (
            b"".join(column) for column in zip(*records, strict=True)
        )
        passage_counts = [len(record.passages) // PASSAGE_DTYPE.itemsize for record in records]
        return cls(
            np.frombuffer(summaries, SUMMARY_DTYPE),
            np.frombuffer(title_vectors, np.int8).reshape(-1, PHRASE_DIMENSIONS),
            rows := np.frombuffer(passages, PASSAGE_DTYPE),
            np.frombuffer(tokens, TOKEN_DTYPE),
            np.frombuffer(embeddings, np.int8).reshape(-1, EMBEDDING_DIMENSIONS),
            np.repeat(np.arange(len(records)), passage_counts),
            np.append(np.int32(0), rows["token_count"].cumsum(dtype=np.int32)),
        )


def rank_proficiency(proficiency: str | None) -> int:
    return PROFICIENCY_LEVELS.index(proficiency) + 1 if proficiency else 0


def quantize_vectors(unit_vectors: NDArray[Any]) -> NDArray[np.int8]:
    quantized: NDArray[np.int8] = np.round(unit_vectors * VECTOR_SCALE).clip(-127, 127).astype(np.int8)
    return quantized


def count_selected_years(summaries: NDArray[Any], is_selected: NDArray[np.bool_]) -> NDArray[np.float32]:
    """Return the years in the selected positions, in which overlaps count once.

    `is_selected` is positions by CVs by selections, and the result is CVs by selections.
    """
    months = np.zeros(is_selected.shape[1:], np.int16)
    counted_until = months.copy()
    for (start, stop), selected in zip(
        summaries["months"].transpose(1, 2, 0)[..., None], is_selected, strict=True
    ):
        selected_stop = np.maximum(stop * selected, counted_until)
        months += (selected_stop - np.maximum(start, counted_until)).clip(0)
        counted_until = selected_stop
    return np.divide(months, 12, dtype=np.float32)
