"""The facts that bound a mark, whatever the classifier says."""

from collections.abc import Sequence
from enum import IntEnum, auto

import numpy as np
from numpy.typing import NDArray

from talentgraph.nlp.judging.criteria import Criterion
from talentgraph.nlp.judging.evidence import Evidence
from talentgraph.records import ClauseKind

FULL_COVERAGE = 0.9
MIN_COVERAGE = 0.2
"""A CV with less of a requirement's terms does not show it."""
MIN_YEARS_SHARE = 0.8
"""Dates are often bare years, so a duration this close to the required one can still meet it."""
RELEVANT_LOGIT = -1.5
_DUTY_MARGIN = 3


class Mark(IntEnum):
    MISSING = 0
    RELATED = 1
    MET = 2


class Shortfall(IntEnum):
    """A fact that keeps a requirement from being met, however well the words match."""

    NONE = 0
    NOT_HELD = auto()
    PROFICIENCY = auto()
    DISCLAIMED = auto()
    LEVEL = auto()
    FIELD = auto()
    YEARS = auto()


def find_formal_qualifications(criteria: Sequence[Criterion]) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Return which of `criteria` are credentials, and which are degrees, that experience cannot replace."""
    is_credential, is_degree = (
        np.array([criterion.kind is kind and not criterion.accepts_equivalent for criterion in criteria])
        for kind in (ClauseKind.CREDENTIAL, ClauseKind.EDUCATION)
    )
    return is_credential, is_degree


def find_shortfalls(evidence: Evidence, criteria: Sequence[Criterion]) -> NDArray[np.integer]:
    is_credential, is_degree = find_formal_qualifications(criteria)
    required_years = np.array([criterion.years or 0 for criterion in criteria])
    # A headline may still say "CPA" when the list of licences says that it has expired.
    is_revoked = is_credential & (evidence.not_held > evidence.credential.clip(RELEVANT_LOGIT))
    is_below_level = is_degree & (evidence.level_margin < 0)
    conditions = [
        is_revoked | (is_below_level & (evidence.not_held > RELEVANT_LOGIT)),
        evidence.any_language > evidence.sufficient_language.clip(RELEVANT_LOGIT) + 0.5,
        (evidence.disclaimed > np.maximum(evidence.held, evidence.basic).clip(RELEVANT_LOGIT) + 1)
        & (is_below_level | [not criterion.level for criterion in criteria]),
        is_below_level,
        is_degree
        & (evidence.any_degree > evidence.sufficient_degree.clip(max=0) + 2)
        & (evidence.sufficient_degree < -1),
        (evidence.possible_years > 0) & (evidence.shown_years < MIN_YEARS_SHARE * required_years),
    ]
    return np.select(conditions, list(Shortfall)[1:])


def find_min_marks(
    evidence: Evidence, criteria: Sequence[Criterion], shortfalls: NDArray[np.integer]
) -> NDArray[np.integer]:
    """The very entity or level that is asked for is met, and what falls short in part is related."""
    is_literal, has_level, years = np.array(
        [(criterion.is_literal, bool(criterion.level), criterion.years or 0) for criterion in criteria]
    ).T
    has_entity = (evidence.entity_count > 0) | ((has_level > 0) & (evidence.level_margin >= 0))
    has_years = np.maximum(evidence.certain_years, evidence.stated_years) >= MIN_YEARS_SHARE * years
    is_named = (is_literal > 0) & has_entity & has_years
    is_shown_in_part = (shortfalls == Shortfall.NOT_HELD) | (shortfalls == Shortfall.PROFICIENCY)
    is_shown_in_part |= (shortfalls == Shortfall.YEARS) & (evidence.certain_years > 0)
    is_shown_in_part |= (shortfalls == Shortfall.LEVEL) & (is_literal > 0) & (evidence.level_margin == -1)
    return np.where(is_named & (shortfalls == Shortfall.NONE), Mark.MET, is_shown_in_part * Mark.RELATED)


def find_max_marks(
    evidence: Evidence,
    criteria: Sequence[Criterion],
    shortfalls: NDArray[np.integer],
) -> NDArray[np.integer]:
    """Rival products read alike, as the credentials of one profession do, so those need their own names."""
    is_unnamed = evidence.entity_count == 0
    is_unsupported = (evidence.coverage < MIN_COVERAGE) & [not each.level for each in criteria]
    is_unsupported |= is_unnamed & [each.is_foreign_language for each in criteria]
    is_incomplete = (evidence.coverage < FULL_COVERAGE) | (evidence.missing_name_words > 0)
    is_other_credential = is_incomplete & [each.is_listed_credential for each in criteria]
    is_other_product = (evidence.exact_coverage == 0) & [each.is_product for each in criteria]
    # A duty can name a colleague's licence, and a list of skills gives no years.
    own_logits = np.max([evidence.title, evidence.listed, evidence.credential, evidence.any_degree], 0)
    is_only_in_duty = evidence.duty > own_logits + _DUTY_MARGIN
    is_unproven = is_only_in_duty & [each.kind is ClauseKind.CREDENTIAL for each in criteria]
    is_unproven |= (
        (evidence.shown_years == 0) & (evidence.total_years > 0) & [bool(each.years) for each in criteria]
    )
    conditions = [
        is_unsupported | (shortfalls == Shortfall.DISCLAIMED),
        (is_unnamed & (is_other_credential | is_other_product))
        | (evidence.missing_designators > 0)
        | is_unproven
        | (shortfalls != Shortfall.NONE),
    ]
    return np.select(conditions, [Mark.MISSING, Mark.RELATED], Mark.MET)
