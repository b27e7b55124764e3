"""Decodes the structure model's logits to spans with values and group numbers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from talentgraph.nlp.structure.labels import (
    EDUCATION_LABELS,
    HEAD_COLUMNS,
    LABEL_VALUES,
    LABELS,
    POSITION_LABELS,
    VALUES_BY_LABEL,
    StructureSpan,
)
from talentgraph.nlp.tagging.decoding import ScoreMatrix, TagScheme, decode_spans, find_overlapping_words
from talentgraph.nlp.tagging.windows import Offsets, TokenizedText
from talentgraph.records import Span

MIN_CONFIDENCE = 0.3
_TAG_SCHEME = TagScheme((LABELS,))
_MAX_GROUP_SIZE = 8
# Subtracted from a group's log-probability for each repeat of a label. Dates are often split in two spans.
_REPEAT_PENALTIES = {"title": 4.0, "employer": 3.0, "degree": 4.0, "school": 3.0}
_PROPER_NAME_LABELS = ("name", "employer", "school")
# Added to the log-probability that a capitalised word continues a proper name.
_CONTINUATION_BONUS = 2.0
# The text between two spans with this label that are parts of one value.
_PART_SEPARATORS = {"school": r" ?[-–] ", "location": ", "}
# Added to these logits, since another status removes a qualification that the person may have.
_PRIORS = {"completed": 2.0, "held": 1.0}
_PARENTHESIS_END = re.compile(r"[A-Za-z&. ]{0,12}\)")
_WHITE_SPACE = re.compile(r"\s")


def decode_structure_spans(text: str, tokenized: TokenizedText, logits: ScoreMatrix) -> list[StructureSpan]:
    """Return the spans in text order. `logits` has a row for each sub-word of `tokenized`."""
    tag_scores = _TAG_SCHEME.compute_word_scores(logits, tokenized.word_starts, head=0)
    value_logits, boundary_logits = (logits[tokenized.word_starts, columns] for columns in HEAD_COLUMNS[1:3])
    spans, boundary_odds = [], {}
    for span in decode_and_extend_spans(text, tokenized.words, tag_scores):
        word_indexes = find_overlapping_words(tokenized.words, span)
        value = _predict_span_attribute(span.label, value_logits[word_indexes].mean(axis=0))
        spans.append(StructureSpan(span.start, span.end, span.label, None, value, span.confidence))
        inside_logit, first_logit = boundary_logits[word_indexes].mean(axis=0)
        boundary_odds[span.start] = float(first_logit - inside_logit)
    groups: dict[int, int] = {}
    for labels in (POSITION_LABELS, EDUCATION_LABELS):
        members = [span for span in spans if span.label in labels]
        numbers = assign_spans_to_entries(
            [span.label for span in members], [boundary_odds[span.start] for span in members]
        )
        groups.update(zip((span.start for span in members), numbers, strict=True))
    return [replace(span, group=groups.get(span.start)) for span in spans]


def decode_and_extend_spans(text: str, words: Offsets, scores: ScoreMatrix) -> list[Span]:
    """Return the confident spans, correcting the model's tendency to truncate or split a long value."""
    spans: list[Span] = []
    for span in decode_multiline_spans(text, words, _boost_inside_tags_of_names(text, words, scores), LABELS):
        if span.confidence < MIN_CONFIDENCE or not any(map(str.isalnum, text[span.start : span.end])):
            continue
        if spans and _are_parts_of_one_value(text, spans[-1], span):
            spans[-1] = Span(
                spans[-1].start, span.end, span.label, max(spans[-1].confidence, span.confidence)
            )
        else:
            spans.append(_complete_punctuation(text, span))
    return spans


def _complete_punctuation(text: str, span: Span) -> Span:
    """Return `span` with balanced parentheses, and without a detached full stop or a logo's alt text."""
    wording = text[span.start : span.end].removesuffix(" logo")
    wording = wording if "(" in wording else wording.removesuffix(")")
    closing = wording.count("(") > wording.count(")") and _PARENTHESIS_END.match(text, span.end)
    end = closing.end() if closing else span.start + len(wording.removesuffix(" .").rstrip("( "))
    return Span(span.start, end, span.label, span.confidence)


def _boost_inside_tags_of_names(text: str, words: Offsets, scores: ScoreMatrix) -> ScoreMatrix:
    """Raise the I tag of a proper name at each capitalised word that is one space after another word."""
    is_continuation = [
        text[start].isupper() and text[start - 1 : start] == " " and text[start - 2 : start - 1].isalpha()
        for start, _ in words
    ]
    inside_tags = [2 * LABELS.index(label) + 2 for label in _PROPER_NAME_LABELS]
    scores = scores.copy()
    scores[np.ix_(is_continuation, inside_tags)] += _CONTINUATION_BONUS
    return np.minimum(scores, 0, out=scores)


def _are_parts_of_one_value(text: str, left: Span, right: Span) -> bool:
    separator = left.label == right.label and _PART_SEPARATORS.get(left.label)
    return bool(separator and re.fullmatch(separator, text[left.end : right.start]))


def decode_multiline_spans(
    text: str, words: Offsets, scores: ScoreMatrix, labels: Sequence[str]
) -> Iterator[Span]:
    """A structure model has line breaks as input, so they must not end its spans as they do the tagger's."""
    return decode_spans(_WHITE_SPACE.sub(" ", text), words, scores, labels)


def assign_spans_to_entries(labels: Sequence[str], boundary_odds: Sequence[float]) -> list[int]:
    """Return the group number of each span, in the segmentation with the highest score.

    `boundary_odds` holds the log-odds that each span is the first of its group.
    """
    best = [(0.0, 0)]
    for end in range(1, len(labels) + 1):
        best.append(
            max(
                (best[start][0] + boundary_odds[start] - _compute_entry_penalty(labels[start:end]), start)
                for start in range(max(0, end - _MAX_GROUP_SIZE), end)
            )
        )
    is_first = np.zeros(len(labels), np.int64)
    index = len(labels)
    while index:
        index = best[index][1]
        is_first[index] = 1
    return list(is_first.cumsum().tolist())


def _compute_entry_penalty(labels: Sequence[str]) -> float:
    return sum(_REPEAT_PENALTIES.get(label, 0.0) * (labels.count(label) - 1) for label in set(labels))


def _predict_span_attribute(label: str, logits: ScoreMatrix) -> str | None:
    values = VALUES_BY_LABEL.get(label, ())
    scores = {value: logits[LABEL_VALUES.index((label, value))] + _PRIORS.get(value, 0) for value in values}
    return max(scores, key=scores.__getitem__, default=None)
