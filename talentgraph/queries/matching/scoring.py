"""Scores CVs against one ad. A score depends on no other CV, unless a recruiter gives examples."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from talentgraph.career import SENIORITY_LEVELS
from talentgraph.nlp.encoders.phrase import Vectors
from talentgraph.nlp.judging.evidence import Matrix
from talentgraph.nlp.judging.judge import Judge, Judgements, PreparedCriteria
from talentgraph.nlp.judging.record import VECTOR_SCALE, CvBatch, count_selected_years
from talentgraph.nlp.judging.rules import Mark
from talentgraph.nlp.judging.topic import AdTopic, estimate_off_topic
from talentgraph.queries.matching.essentials import build_loss_inputs, compute_essential_losses
from talentgraph.queries.matching.results import Requirement
from talentgraph.vectors import normalize_vectors

Signals = dict[str, NDArray[np.float32]]
"""For each part of the score, a value from 0 to 1 for each CV. That of a deduction is the share left."""

# `python -m scripts.train_judge` prints a fit. These rank as well, and weigh the marks more.
DEFAULT_POINTS = {"requirements": 30, "titles": 12, "experience": 3, "background": 55}
DEDUCTIONS = ("essentials", "seniority")
"""Each of these parts deducts a share of the points before it. Its weight is a percentage of that share."""
DEFAULT_WEIGHTS = DEFAULT_POINTS | dict.fromkeys(DEDUCTIONS, 100)
DEFAULT_REQUIRED_YEARS = 3
"""The years that earn the full experience points if the ad states none."""
SENIORITY_RANKS = dict(zip(SENIORITY_LEVELS, (0, 1, 2, 3, 3.3, 3.8, 5, 6), strict=True))

_RANK_GAPS = (-4, -3, -2, -1, 0, 1, 2, 3, 4)
"""How far the CV's rank is below or above the job's range of ranks."""
_RANK_GAP_LOSSES = (0.75, 0.45, 0.3, 0, 0, 0, 0.33, 0.5, 0.8)
_LONG_CV_SENIORITY_SCALE = 0.7
"""In a long CV, the similarities already reflect some of the grade."""
_MIN_TOPIC_BREVITY = 0.1
"""The topic model reads no longer CV, since its similarities can be trusted."""
_GRADE_HALF_LIFE_MONTHS = 18
# A position counts as relevant experience by half from the first similarity, and in full from the second.
_RELEVANT_TITLE_SIMILARITIES = np.array([0.3, 0.45], np.float32)
_PROFILE_SHARE = 0.25
_CHUNK_SIZE = 512


@dataclass(frozen=True, slots=True)
class MatchQuery:
    """An ad with a recruiter's preferences applied, ready to score many CVs."""

    requirements: list[Requirement]
    """The key ones come first."""
    judge: Judge
    criteria: PreparedCriteria
    """One for each key requirement, and then one for experience in the role."""
    profile: Vectors
    embedding: Vectors
    topic: AdTopic
    years: float | None
    seniority: str
    weights: Mapping[str, float]
    """The points of each part, which add up to 100, and the weights of the `DEDUCTIONS`."""
    example_embedding: Vectors | None = None

    @property
    def retrieval_embedding(self) -> Vectors:
        """The CVs nearest to this are pre-ranked first."""
        if self.example_embedding is None:
            return self.embedding
        share = self.weights["examples"] / 100
        return normalize_vectors((1 - share) * self.embedding + share * self.example_embedding)

    @property
    def key_requirements(self) -> Sequence[Requirement]:
        return self.requirements[: len(self.criteria.criteria) - 1]


class ScoredBatch(NamedTuple):
    batch: CvBatch
    judgements: Judgements
    signals: Signals
    title_similarities: NDArray[np.float32]
    """CVs by positions."""
    relevant_years: NDArray[np.float32]
    has_musts: NDArray[np.bool_]
    essential_losses: Matrix
    off_topic: NDArray[np.float32]
    """The share of its similarities that each CV loses because its latest job may be other work."""


def compute_summary_signals(
    query: MatchQuery, summaries: NDArray[Any], embeddings: NDArray[np.int8]
) -> Signals:
    """Return the signals that need no passages."""
    gaps = compute_seniority_gaps(query, summaries)
    titles, profiles = (
        _rescale_cosines(compute_cosines(summaries[field], query.profile), 0.1, 0.8)
        for field in ("titles", "profile")
    )
    learned = _rescale_cosines(compute_cosines(embeddings, query.embedding), 0, 0.7)
    signals = {
        "titles": titles,
        # The profiles were fitted to no grades, so they hold up in occupations that had few.
        "background": _PROFILE_SHARE * profiles + (1 - _PROFILE_SHARE) * learned,
        "seniority": np.asarray(1 - np.interp(gaps, _RANK_GAPS, _RANK_GAP_LOSSES), np.float32),
    }
    if query.example_embedding is not None:
        signals["examples"] = _rescale_cosines(compute_cosines(embeddings, query.example_embedding), 0.1, 0.9)
    return signals


def score_batch(query: MatchQuery, batch: CvBatch) -> ScoredBatch:
    all_judgements, requirements = query.judge.judge_batch(query.criteria, batch), query.key_requirements
    judgements, role = all_judgements.select_requirements(slice(-1)), query.criteria.criteria[-1]
    similarities = np.zeros(batch.summaries["grades"].shape, np.float32)
    similarities[batch.summaries["grades"] >= 0] = compute_cosines(batch.title_vectors, query.profile)
    is_relevant = similarities.T[..., None] >= _RELEVANT_TITLE_SIMILARITIES
    relevant_years = count_selected_years(batch.summaries, is_relevant).mean(axis=1)
    signals = compute_summary_signals(query, batch.summaries, batch.embeddings)
    signals["experience"] = (relevant_years / max(query.years or DEFAULT_REQUIRED_YEARS, 1)).clip(max=1)
    signals["requirements"] = judgements.credits @ np.array([each.share for each in requirements], np.float32)
    brevity = judgements.evidence.brevity[:, 0]
    signals["seniority"] += (1 - signals["seniority"]) * (1 - brevity) * (1 - _LONG_CV_SENIORITY_SCALE)
    # A few words decide the vectors of a short CV, so its similarities are drawn towards its marks.
    topic_weights = (brevity - _MIN_TOPIC_BREVITY).clip(0)
    is_short = topic_weights[batch.cv_indexes] > 0
    off_topic = np.zeros_like(brevity)
    if is_short.any():
        off_topic = topic_weights * estimate_off_topic(query.judge.parameters, query.topic, batch, is_short)
    for name in ("titles", "background"):
        signals[name] += (brevity - off_topic) * signals["requirements"] - brevity * signals[name]
    if role.entities:
        signals["titles"] = (signals["titles"] + 2 * all_judgements.credits[:, -1]) / 3
    inputs = build_loss_inputs(requirements, query.criteria, judgements)
    losses = compute_essential_losses(query.judge.parameters["loss_layer"], inputs).round(2)
    signals["essentials"] = (1 - losses).prod(axis=1)
    has_musts = (judgements.marks[:, [each.must for each in requirements]] == Mark.MET).all(axis=1)
    return ScoredBatch(batch, judgements, signals, similarities, relevant_years, has_musts, losses, off_topic)


def compute_points(signals: Signals, weights: Mapping[str, float]) -> dict[str, NDArray[np.float64]]:
    """Return each part's points. They are rounded as they are shown, so that they add up to the score."""
    points = {
        name: (weight * signals[name].astype(float)).round(2)
        for name, weight in weights.items()
        if name not in DEDUCTIONS
    }
    for name in DEDUCTIONS:
        share = ((1 - signals[name].astype(float)) * weights[name] / 100).clip(max=1)
        points[name] = 0 - (share * sum(points.values())).round(2)
    return points


def sum_points(signals: Signals, weights: Mapping[str, float]) -> NDArray[np.float64]:
    scores: NDArray[np.float64] = np.sum([*compute_points(signals, weights).values()], axis=0)
    return scores.round(2).clip(0)


def compute_seniority_gaps(query: MatchQuery, summaries: NDArray[Any]) -> NDArray[np.float32]:
    """Return how far each CV's rank is outside the job's range, which widens with the years asked."""
    lowest = SENIORITY_RANKS[query.seniority]
    ranks = compute_seniority_ranks(summaries)
    highest = lowest + 0.25 + 0.3 * math.log1p(query.years or 0.5)
    return np.asarray(ranks - ranks.clip(lowest, highest), np.float32)


def compute_seniority_ranks(summaries: NDArray[Any]) -> NDArray[np.float32]:
    """Return the mean rank of each CV's recent positions. A CV without positions counts as junior."""
    grades, months = summaries["grades"], summaries["months"].astype(np.float32)
    starts, stops = months[..., 0], months[..., 1]
    decay = np.float32(-1 / _GRADE_HALF_LIFE_MONTHS)
    weights = (np.exp2(decay * starts) - np.exp2(decay * np.maximum(stops, starts + 1))) * (grades >= 0)
    ranks = np.array(list(SENIORITY_RANKS.values()), np.float32)[grades]
    prior_weight = np.float32(1e-6)
    mean_ranks: NDArray[np.float32] = (
        np.einsum("ij,ij->i", weights, ranks) + prior_weight * SENIORITY_RANKS["junior"]
    ) / (np.einsum("ij->i", weights) + prior_weight)
    return mean_ranks


def compute_cosines(quantized_vectors: NDArray[np.int8], unit_vector: Vectors) -> NDArray[np.float32]:
    # Products of integers are exact, so a CV's cosine does not depend on its batch.
    integer_vector = (unit_vector * 512).round()
    cosines = np.empty(len(quantized_vectors), np.float32)
    for start in range(0, len(cosines), _CHUNK_SIZE):
        chunk = slice(start, start + _CHUNK_SIZE)
        cosines[chunk] = quantized_vectors[chunk].astype(np.float32) @ integer_vector
    return cosines / np.float32(512 * VECTOR_SCALE)


def _rescale_cosines(cosines: NDArray[np.float32], unrelated: float, best: float) -> NDArray[np.float32]:
    return ((cosines - np.float32(unrelated)) / np.float32(best - unrelated)).clip(0, 1)
