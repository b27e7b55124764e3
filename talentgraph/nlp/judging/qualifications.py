"""Compares a required credential or degree with the CV's own, and not with the words of its duties."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from talentgraph.nlp.judging.criteria import Criterion
from talentgraph.nlp.judging.record import CvBatch, Group
from talentgraph.nlp.judging.relevance import EncodedRequirements, PassageScores, Terms
from talentgraph.records import ClauseKind

_MAX_OTHER_TOKENS = 63


def compare_qualifications(
    batch: CvBatch,
    criteria: Sequence[Criterion],
    terms: Terms,
    encoded: EncodedRequirements,
    scores: PassageScores,
    exact_matches: csr_array,
) -> dict[str, NDArray[np.float32]]:
    """Return those fields of `Evidence`. They are 0 for a requirement of another kind."""
    groups = batch.passages["group"]
    first_groups, stop_groups = np.array(list(map(_get_group_range, criteria))).T
    is_eligible = (groups[:, None] >= first_groups) & (groups[:, None] < stop_groups)
    is_eligible = is_eligible[rows := np.flatnonzero(is_eligible.any(1))]
    is_qualification = first_groups < stop_groups
    exact, similar = exact_matches[rows].toarray().clip(max=1), scores.squared_coverage[rows]
    cv_indexes, first_rows = np.unique(batch.cv_indexes[rows], return_index=True)

    def reduce_by_cv(values: NDArray[np.float32]) -> NDArray[np.float32]:
        maxima = np.zeros((len(batch.summaries), values.shape[1]), np.float32)
        maxima[cv_indexes] = np.maximum.reduceat(values, first_rows)
        return maxima

    is_eligible_term, shares = is_eligible @ terms.membership, encoded.term_shares.T * is_qualification
    coverage = np.sqrt(reduce_by_cv(similar * is_eligible_term))
    exact_coverage = reduce_by_cv(exact * is_eligible_term)

    is_name_word = terms.membership.T * terms.is_distinctive[:, None] * is_qualification
    other_counts = batch.passages["token_count"][rows, None] - exact @ terms.membership.T
    # One number orders the passages by their words of the name, and then by fewest other tokens.
    closeness = (
        (exact @ is_name_word + 1) * (_MAX_OTHER_TOKENS + 1) - 1 - other_counts.clip(0, _MAX_OTHER_TOKENS)
    )
    matched_counts, remainders = np.divmod(reduce_by_cv(is_eligible * closeness), _MAX_OTHER_TOKENS + 1)
    return {
        "record_coverage": coverage @ shares,
        "largest_record_gap": np.sqrt((1 - coverage) ** 2 @ shares**2),
        "largest_exact_record_gap": np.sqrt((1 - exact_coverage) @ shares**2),
        "missing_name_words": is_name_word.sum(0) - matched_counts,
        "unlike_name_words": is_name_word.sum(0) - reduce_by_cv(is_eligible * (similar @ is_name_word)),
        "other_name_words": (_MAX_OTHER_TOKENS - remainders) * (matched_counts > 0),
    }


def _get_group_range(criterion: Criterion) -> tuple[int, int]:
    """Return the first group whose passages can meet `criterion`, and the one after the last."""
    if criterion.kind is ClauseKind.EDUCATION:
        return Group.EDUCATION + (criterion.level or 0), Group.LANGUAGE
    return Group.CREDENTIAL, Group.CREDENTIAL + (criterion.kind is ClauseKind.CREDENTIAL)
