"""Marks each requirement for each CV: the models, within the bounds that facts set."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from talentgraph.nlp.encoders.phrase import Vectors
from talentgraph.nlp.judging.classifier import (
    build_pair_features,
    build_requirement_features,
    compute_mark_logits,
)
from talentgraph.nlp.judging.criteria import Criterion
from talentgraph.nlp.judging.evidence import Evidence, Matrix, collect_evidence, compute_sigmoid
from talentgraph.nlp.judging.inputs import WordIndex, build_requirement_terms
from talentgraph.nlp.judging.record import CvBatch, MatchRecord, quantize_vectors
from talentgraph.nlp.judging.relevance import (
    Parameters,
    WordScores,
    encode_requirements,
    score_passages,
    score_words,
)
from talentgraph.nlp.judging.rules import FULL_COVERAGE, Mark, find_max_marks, find_min_marks, find_shortfalls
from talentgraph.nlp.judging.similarity import AdContent, apply_tower, build_ad_inputs, build_cv_inputs
from talentgraph.nlp.judging.vocabulary import JUDGE_PATH, Vocabulary
from talentgraph.records import DocumentKind
from talentgraph.vectors import QuantizedVectors

MET_PROBABILITY, MET_LITERAL_PROBABILITY, RELATED_PROBABILITY = 0.56, 0.7, 0.45
RELATED_CREDIT = 0.35
"""The confidence in a requirement that is certainly related and not met."""
FULL_CREDIT_CONFIDENCE = 0.8
"""Above this, a higher confidence only means that the CV repeats the ad's words."""


class PreparedCriteria:
    """All that depends on the requirements alone. It caches the words' scores, so one thread must use it."""

    def __init__(
        self, judge: "Judge", criteria: Sequence[Criterion], narrower_keys: Mapping[str, Sequence[str]] = {}
    ) -> None:
        """`narrower_keys` lists the entities that are a kind of each entity."""
        self.criteria, self._parameters = criteria, judge.parameters
        self.terms = build_requirement_terms(criteria, judge.vocabulary, narrower_keys)
        self.encoded = encode_requirements(judge.parameters, self.terms)
        self.features = build_requirement_features(criteria, self.encoded)
        self._word_index = WordIndex(self.terms, judge.vocabulary)
        self._word_scores: WordScores | None = None

    def collect_evidence(self, batch: CvBatch) -> tuple[Evidence, Matrix]:
        """Also return the logit of each passage for each requirement."""
        words = self._word_index.add_batch(batch)
        word_scores = score_words(self._parameters, self.encoded, words)
        if self._word_scores:
            word_scores = WordScores(*map(np.vstack, zip(self._word_scores, word_scores, strict=True)))
        self._word_scores, scores = word_scores, score_passages(self.encoded, word_scores, words.incidence)
        exact_matches = self._word_index.find_exact_matches(words)
        return collect_evidence(
            batch, self.criteria, self.terms, self.encoded, scores, exact_matches
        ), scores.logits


class Judgements(NamedTuple):
    """All but the last two are CVs by requirements."""

    marks: NDArray[np.integer]
    credits: Matrix
    """From 0 to 1."""
    shortfalls: NDArray[np.integer]
    evidence: Evidence
    passage_logits: Matrix
    """Passages by requirements."""

    def select_requirements(self, columns: slice) -> "Judgements":
        return Judgements(
            self.marks[:, columns],
            self.credits[:, columns],
            self.shortfalls[:, columns],
            Evidence(*(matrix[:, columns] for matrix in self.evidence)),
            self.passage_logits[:, columns],
        )


class Judge:
    def __init__(self, vocabulary: Vocabulary, parameters: Parameters) -> None:
        self.vocabulary, self.parameters = vocabulary, parameters

    @classmethod
    @cache
    def load(cls) -> Self:
        with np.load(JUDGE_PATH) as file:
            parameters = {name: file[name] for name in file if name != "terms"}
        parameters["vectors"] = QuantizedVectors(parameters["vectors"], parameters.pop("vector_scales"))
        return cls(Vocabulary.load(), parameters)

    def save(self, path: Path) -> None:
        vectors = QuantizedVectors.from_floats(self.parameters["vectors"][:])
        terms = np.frombuffer("\n".join(self.vocabulary.terms).encode(), np.uint8)
        arrays = {**self.parameters, "vectors": vectors.steps, "vector_scales": vectors.scales}
        np.savez_compressed(path, terms=terms, **arrays)

    def embed_cvs(self, records: Sequence[MatchRecord]) -> list[MatchRecord]:
        """Return `records` with their `embedding`."""
        inputs = build_cv_inputs(self.parameters, CvBatch.from_records(records))
        embeddings = quantize_vectors(self._embed(DocumentKind.CV, inputs))
        return [
            record._replace(embedding=embedding.tobytes())
            for record, embedding in zip(records, embeddings, strict=True)
        ]

    def embed_ad(self, ad: AdContent) -> Vectors:
        inputs = build_ad_inputs(self.parameters, self.vocabulary, ad)
        return np.asarray(self._embed(DocumentKind.AD, inputs)[0], np.float32)

    def _embed(self, kind: DocumentKind, inputs: NDArray[np.float64]) -> NDArray[np.float64]:
        hidden_layer, output_layer = self.parameters[f"{kind}_hidden"], self.parameters[f"{kind}_output"]
        return np.asarray(apply_tower(self.parameters["projection"], hidden_layer, output_layer, inputs))

    def judge_batch(self, prepared: PreparedCriteria, batch: CvBatch) -> Judgements:
        criteria = prepared.criteria
        evidence, passage_logits = prepared.collect_evidence(batch)
        pair_features = build_pair_features(evidence, criteria)
        logits = compute_mark_logits(self.parameters, pair_features, prepared.features)
        shortfalls = find_shortfalls(evidence, criteria)
        max_marks = find_max_marks(evidence, criteria, shortfalls)
        min_marks = find_min_marks(evidence, criteria, shortfalls)

        met = np.maximum(compute_sigmoid(logits[..., 0]) * (max_marks == Mark.MET), min_marks == Mark.MET)
        related = compute_sigmoid(logits.max(axis=-1)) * (max_marks > Mark.MISSING)
        is_unconfirmed = [each.is_literal for each in criteria] & (evidence.coverage < FULL_COVERAGE)
        is_met = met >= np.where(is_unconfirmed, MET_LITERAL_PROBABILITY, MET_PROBABILITY)
        marks = np.where(is_met, Mark.MET, np.maximum(min_marks, related >= RELATED_PROBABILITY))
        confidence = (met + RELATED_CREDIT * (related - met).clip(0)) * (marks > Mark.MISSING)
        # Rounding hides the floating-point differences between batches.
        credits = (confidence / FULL_CREDIT_CONFIDENCE).clip(max=1).round(2)
        return Judgements(marks, credits, shortfalls, evidence, passage_logits)
