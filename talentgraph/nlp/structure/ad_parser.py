"""Runs the ad model, and decodes its logits to clauses, sections and terms."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from talentgraph.nlp.gpu import GpuScorer
from talentgraph.nlp.structure.ad_labels import (
    AD_HEAD_COLUMNS,
    AD_SECTIONS,
    KEY_TAGS,
    MINOR_TAGS,
    NON_REQUIREMENT_SECTIONS,
    TERM_LABELS,
)
from talentgraph.nlp.structure.decoding import decode_multiline_spans
from talentgraph.nlp.structure.model import STRUCTURE_MODEL_DIRECTORY, StructureModel
from talentgraph.nlp.tagging.decoding import ScoreMatrix, find_overlapping_words
from talentgraph.nlp.tagging.windows import TokenizedText
from talentgraph.records import ClauseKind, Need, RequirementClause, Span

AD_WEIGHTS_FILE = "ad.onnx"
# No label of an ad depends on the current year.
_CURRENT_YEAR = 2027
# A word is in a clause from this share of the highest probability in its sentence. So a certain clause
# does not grow past its end, and a doubtful one is kept, with a low importance.
_RELATIVE_THRESHOLD, _MIN_THRESHOLD = 0.4, 0.04
_MINOR_WEIGHT, _BEGIN_WEIGHT = 0.25, 2
_MIN_TERM_CONFIDENCE = 0.5
_NON_REQUIREMENT_COLUMNS = [AD_SECTIONS.index(section) for section in NON_REQUIREMENT_SECTIONS]


class AdPrediction:
    """The ad model's class probabilities for each word of `text`. Methods take a character range."""

    def __init__(self, text: str, tokenized: TokenizedText, logits: ScoreMatrix) -> None:
        self.text, self._words = text, tokenized.words
        odds = (np.exp(logits[tokenized.word_starts, columns]) for columns in AD_HEAD_COLUMNS)
        self._clause_tags, self._term_tags, self._kinds, self._needs, sections = (
            head / head.sum(axis=1, keepdims=True) for head in odds
        )
        self._non_requirement_probabilities = sections[:, _NON_REQUIREMENT_COLUMNS].sum(axis=1)
        self._begin_inside = self._clause_tags[:, KEY_TAGS] + _MINOR_WEIGHT * self._clause_tags[:, MINOR_TAGS]

    def find_job_term_spans(self) -> list[Span]:
        """Return the spans with `TERM_LABELS`."""
        spans = decode_multiline_spans(self.text, self._words, np.log(self._term_tags), TERM_LABELS)
        return [span for span in spans if span.confidence >= _MIN_TERM_CONFIDENCE]

    def find_clause_ranges(self, start: int, end: int) -> list[tuple[int, int]]:
        """Return the range of each clause in one sentence."""
        indexes = self._select_words(start, end)
        begin, inside = self._begin_inside[indexes].T
        if (peak := (begin + inside).max(initial=0)) < _MIN_THRESHOLD:
            return []
        threshold = max(_RELATIVE_THRESHOLD * peak, _MIN_THRESHOLD)
        outside = (1 - begin - inside).clip(1e-6) * threshold / (1 - threshold)
        scores = np.column_stack([outside, _BEGIN_WEIGHT * begin, inside])
        scores[0, 1] += scores[0, 2]
        words = [(max(left - start, 0), right - start) for left, right in self._words[indexes]]
        spans = decode_multiline_spans(self.text[start:end], words, np.log(scores), ["clause"])
        return [(start + span.start, start + span.end) for span in spans]

    def classify_clause(self, start: int, end: int) -> RequirementClause:
        indexes = self._select_words(start, end)
        tags = self._clause_tags[indexes]
        # Kind and need are trained only inside clauses.
        weights = 1.001 - tags[:, 0]
        return RequirementClause(
            start,
            end,
            list(ClauseKind)[(weights @ self._kinds[indexes]).argmax()],
            list(Need)[(weights @ self._needs[indexes]).argmax()],
            importance=round(float(tags[:, KEY_TAGS].sum()) / max(len(tags), 1), 3),
        )

    def is_boilerplate(
        self, start: int, end: int, min_section_probability: float = 0.5, min_outside_probability: float = 0.8
    ) -> bool:
        """Return whether each word is in a non-requirement section, and outside any clause."""
        indexes = self._select_words(start, end)
        return bool(
            self._non_requirement_probabilities[indexes].min(initial=1) > min_section_probability
            and self._clause_tags[indexes, 0].min(initial=1) > min_outside_probability
        )

    def _select_words(self, start: int, end: int) -> slice:
        indexes = find_overlapping_words(self._words, Span(start, end, ""))
        return slice(indexes.start, indexes.stop)


@cache
def load_ad_model(gpu: GpuScorer | None) -> StructureModel:
    return StructureModel(STRUCTURE_MODEL_DIRECTORY / AD_WEIGHTS_FILE, gpu)


def predict_ad_structures(texts: Sequence[str], model: StructureModel) -> list[AdPrediction]:
    outputs = model.compute_logits(texts, _CURRENT_YEAR)
    return [AdPrediction(text, *output) for text, output in zip(texts, outputs, strict=True)]


def predict_ad_structure(text: str, model: StructureModel | None = None) -> AdPrediction:
    """`model` defaults to the packaged one."""
    return predict_ad_structures([text], model or load_ad_model(None))[0]
