"""The classifier that weighs a CV's evidence for a requirement."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from talentgraph.nlp.judging.criteria import Criterion
from talentgraph.nlp.judging.evidence import Evidence, Matrix
from talentgraph.nlp.judging.relevance import Array, EncodedRequirements, Parameters


def compute_mark_logits(parameters: Parameters, pair_features: Array, requirement_features: Array) -> Array:
    """Return the logits of "met" and of "met or related", on the last axis. Training runs this too."""
    states = pair_features @ parameters["pair_layer"] + requirement_features @ parameters["requirement_layer"]
    return states.clip(0) @ parameters["mark_layer"] + parameters["mark_bias"]


def build_pair_features(evidence: Evidence, criteria: Sequence[Criterion]) -> NDArray[np.float32]:
    """Return the classifier's inputs, each of about unit scale, as CVs by requirements by features."""
    required_years = np.array([criterion.years or 0 for criterion in criteria], np.float32)
    entity_counts = np.array([max(len(criterion.entities), 1) for criterion in criteria], np.float32)
    first_years = Evidence._fields.index("total_years")
    years = np.stack(evidence[first_years:-1])
    features = np.concatenate(
        [
            np.stack(evidence[: Evidence._fields.index("passage_count")]) / 4 + 1,
            np.log1p(years) / 2,
            (years / required_years.clip(0.1)).clip(max=1.5) * (required_years > 0),
            [
                np.log1p(evidence.passage_count),
                np.log1p(evidence.cv_length) / 2,
                8 / (8 + evidence.cv_length),
                4 * evidence.topic_similarity,
                2 * evidence.coverage,
                3 * evidence.largest_gap,
                2 * evidence.exact_coverage,
                3 * evidence.largest_exact_gap,
                2 * evidence.record_coverage,
                3 * evidence.largest_record_gap,
                3 * evidence.largest_exact_record_gap,
                evidence.missing_name_words.clip(max=1),
                np.log1p(evidence.missing_name_words),
                np.log1p(evidence.unlike_name_words),
                np.log1p(evidence.other_name_words) * evidence.missing_name_words.clip(max=1) / 2,
                evidence.entity_count.clip(max=1),
                evidence.entity_count / entity_counts,
                evidence.level_margin.clip(-3, 0) / 2,
                evidence.level_margin < 0,
                np.log1p(evidence.years_since) / 2,
                evidence.is_stale,
            ],
        ],
        dtype=np.float32,
    )
    return np.moveaxis(features, 0, -1)


def build_requirement_features(criteria: Sequence[Criterion], encoded: EncodedRequirements) -> Matrix:
    """Return the classifier's inputs that are the same for every CV, as requirements by features."""
    rows = [
        [
            *criterion.attributes,
            np.log1p(criterion.years or 0),
            (criterion.level or 0) / 4,
            criterion.proficiency / 4,
        ]
        for criterion in criteria
    ]
    concentration = (encoded.term_shares**2).sum(1, keepdims=True)
    return np.hstack([rows, concentration, encoded.coefficients / 5], dtype=np.float32)
