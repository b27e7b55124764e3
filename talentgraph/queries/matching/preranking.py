"""Estimates the scores of CVs that have not been judged, to choose which to judge next.

The estimate is a ridge regression from a CV's sketch to the scores so far for the same ad. So it follows the
score, and a recruiter's weights, without restating them.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from talentgraph.nlp.judging.evidence import Matrix
from talentgraph.nlp.judging.record import SUMMARY_DTYPE, CvBatch, Group
from talentgraph.queries.matching.scoring import MatchQuery, compute_summary_signals

_SIGNATURE_BITS = 8191
"""A prime, so that row numbers and hashes both spread evenly."""
_RIDGE_PENALTY = 0.02

SKETCH_DTYPE = np.dtype(
    [
        ("summary", SUMMARY_DTYPE),
        ("education_level", "u1"),
        ("passage_count", "<u2"),
        # A Bloom filter of the CV's tokens.
        ("signature", "u1", _SIGNATURE_BITS // 8 + 1),
    ]
)


def build_sketches(batch: CvBatch) -> NDArray[Any]:
    sketches, groups = np.zeros(len(batch.summaries), SKETCH_DTYPE), batch.passages["group"]
    sketches["summary"] = batch.summaries
    sketches["passage_count"] = np.bincount(batch.cv_indexes, minlength=len(sketches))
    is_degree = (groups >= Group.EDUCATION) & (groups < Group.LANGUAGE)
    np.maximum.at(
        sketches["education_level"], batch.cv_indexes[is_degree], groups[is_degree] - Group.EDUCATION
    )
    bits = np.zeros((len(sketches), _SIGNATURE_BITS), np.bool_)
    bits[np.repeat(batch.cv_indexes, batch.passages["token_count"]), batch.tokens % _SIGNATURE_BITS] = True
    sketches["signature"] = np.packbits(bits, axis=1, bitorder="little")
    return sketches


def build_sketch_features(query: MatchQuery, embeddings: NDArray[np.int8], sketches: NDArray[Any]) -> Matrix:
    """Return CVs by features. Each rises with the score, so their sum is an estimate too."""
    summaries, prepared = sketches["summary"], query.criteria
    token_ids, term_indexes = prepared.terms.matches.T.astype(np.int64)
    byte_indexes, shifts = np.divmod(token_ids % _SIGNATURE_BITS, 8)
    has_token = sketches["signature"][:, byte_indexes] >> shifts.astype(np.uint8) & 1
    coverage = (has_token.astype(np.float32) @ prepared.encoded.term_shares.T[term_indexes]).clip(max=1)
    signals = compute_summary_signals(query, summaries, embeddings)
    columns = [
        4 * signals.pop("background"),
        *signals.values(),
        coverage @ [*(requirement.share for requirement in query.key_requirements), 0] * 3,
        *(coverage.T / 4),
        *(
            (sketches["education_level"] >= level) / 4
            for level in {each.level for each in prepared.criteria}
            if level
        ),
        np.log1p(summaries["months"][..., 1].max(1)) / 10,
        np.log1p(sketches["passage_count"]) / 10,
    ]
    return np.array(columns, np.float32).T


def estimate_scores(features: Matrix, scores: NDArray[np.float64]) -> tuple[NDArray[np.float64], float]:
    """Return an estimate for each row of `features`, and their standard error. An unknown score is NaN."""
    is_known = ~np.isnan(scores)
    known_features, known_scores = features[is_known], scores[is_known]
    if (freedom := len(known_scores) - features.shape[1]) < features.shape[1]:
        return features.sum(1), np.inf
    centred, mean_score = known_features - (mean_features := known_features.mean(0)), known_scores.mean()
    covariance = centred.T @ centred + _RIDGE_PENALTY * np.eye(features.shape[1])
    coefficients = np.linalg.solve(covariance, centred.T @ (known_scores - mean_score))
    estimates = features @ coefficients + (mean_score - mean_features @ coefficients)
    return estimates, np.sqrt(np.square(estimates[is_known] - known_scores).sum() / freedom)
