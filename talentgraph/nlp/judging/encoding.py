"""Encodes a document as its `MatchRecord`."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from talentgraph.career import SENIORITY_LEVELS, Position
from talentgraph.nlp.encoders.phrase import PhraseEncoder, Vectors
from talentgraph.nlp.grouping.specializations import list_implied_entities
from talentgraph.nlp.judging.passages import Passage, sort_positions, split_passages
from talentgraph.nlp.judging.record import (
    PASSAGE_DTYPE,
    STATUSES,
    SUMMARY_DTYPE,
    Group,
    MatchRecord,
    quantize_vectors,
)
from talentgraph.nlp.judging.vocabulary import TOKEN_DTYPE, Vocabulary, hash_entity_key
from talentgraph.records import DocumentKind, Extraction, Label
from talentgraph.vectors import normalize_vectors

# A position's weight among the titles halves with this many months of later work.
TITLE_HALF_LIFE_MONTHS = 72
# Titles outside the positions, but for the CV's first, are often other people's: "reported to the director".
OTHER_TITLE_WEIGHT = 0.05


def encode_document(extraction: Extraction, vocabulary: Vocabulary | None = None) -> MatchRecord:
    """An ad's record has only its profile. `vocabulary` defaults to that of the packaged judge."""
    summary = np.zeros((), SUMMARY_DTYPE)
    summary["profile"] = quantize_vectors(np.array(extraction.profile or 0))
    if extraction.document.kind is DocumentKind.AD:
        return MatchRecord(summary.tobytes())
    positions = sort_positions(extraction.career)
    summary["grades"] = -1
    summary["grades"][: len(positions)] = [SENIORITY_LEVELS.index(each.seniority) for each in positions]
    summary["months"][: len(positions)] = np.reshape(months := _compute_month_offsets(positions), (-1, 2))

    mentions = tuple(mention for mention in extraction.mentions if mention.entity.label is Label.TITLE)
    titles = {edge.entity.key: edge.entity.phrase for edge in replace(extraction, mentions=mentions).edges}
    phrases = [titles.get(position.title_key or "", position.title or "") for position in positions]
    vectors = _encode_titles([*phrases, *titles.values()])
    weights = [0.5 ** (start / TITLE_HALF_LIFE_MONTHS) for start, _ in months]
    weights += [OTHER_TITLE_WEIGHT if index else 1 for index in range(len(titles))]
    summary["titles"] = quantize_vectors(normalize_vectors(np.array(weights, np.float32) @ vectors))
    return MatchRecord(
        summary.tobytes(),
        quantize_vectors(vectors[: len(positions)]).tobytes(),
        *encode_passages(split_passages(extraction), vocabulary or Vocabulary.load()),
    )


def encode_passages(passages: Sequence[Passage], vocabulary: Vocabulary) -> tuple[bytes, bytes]:
    """Return the `passages` and `tokens` of a record."""
    rows, tokens = [], []
    for passage in passages:
        entities = [*passage.entities, *list_implied_entities(passage.entities)]
        ids = vocabulary.encode([passage.text, *(entity.phrase for entity in entities)])
        ids += dict.fromkeys(hash_entity_key(entity.key) for entity in entities)
        if ids or Group.EDUCATION <= passage.group < Group.LANGUAGE:
            status, years = STATUSES.index(passage.status), min(int(passage.stated_years), 60)
            rows.append((passage.span, len(ids), passage.group, status, years, passage.year))
            tokens += ids
    return np.array(rows, PASSAGE_DTYPE).tobytes(), np.array(tokens, TOKEN_DTYPE).tobytes()


def _encode_titles(phrases: Sequence[str]) -> Vectors:
    return PhraseEncoder.load().encode(phrases) * np.array(list(map(bool, phrases)), np.bool_)[:, None]


def _compute_month_offsets(positions: Sequence[Position]) -> list[tuple[int, int]]:
    """Return the range of each position in months of work before the latest one. Undated ones come last."""
    worked_months = sorted({month for position in positions for month in position.month_range}, reverse=True)
    offsets = {month: offset for offset, month in enumerate(worked_months)}
    ranges, next_offset = [], len(offsets)
    for position in positions:
        if months := position.month_range:
            ranges.append((offsets[months[-1]], offsets[months[0]] + 1))
        else:
            ranges.append((next_offset, next_offset := next_offset + min(position.months or 0, 720)))
    return ranges
