"""Aggregates the passages' scores into the evidence that each CV has for each requirement."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from talentgraph.nlp.judging.criteria import Criterion
from talentgraph.nlp.judging.qualifications import compare_qualifications
from talentgraph.nlp.judging.record import (
    GROUP_COUNT,
    ISCED_LEVEL_COUNT,
    STATUSES,
    CvBatch,
    Group,
    count_selected_years,
)
from talentgraph.nlp.judging.relevance import EncodedRequirements, PassageScores, Terms

Matrix = NDArray[np.float32]
"""CVs by requirements."""

MIN_LOGIT, MAX_LOGIT = np.float32(-8), np.float32(6)
# A position counts towards the years of a requirement from these logits: generously, and strictly.
_POSITION_LOGITS = (-3.0, -1.0)
_POSITION_MARGINS = (3.5, 1.8)
_BRIEF_MARGIN = 0.5
_HALF_BREVITY_PASSAGE_COUNT = 15
_MAX_RECENT_YEARS, _NEVER_YEARS = 5, 40
"""The second is the `years_since` of what no position shows."""


class Evidence(NamedTuple):
    """Each field is CVs by requirements. The first ones are the best logits of a kind of passage."""

    held: Matrix
    title: Matrix
    duty: Matrix
    latest_position: Matrix
    listed: Matrix
    credential: Matrix
    sufficient_degree: Matrix
    any_degree: Matrix
    sufficient_language: Matrix
    any_language: Matrix
    basic: Matrix
    not_held: Matrix
    disclaimed: Matrix
    brief: Matrix

    passage_count: Matrix
    """How many passages show the requirement."""
    cv_length: Matrix
    """How many passages the CV has."""
    topic_similarity: Matrix
    coverage: Matrix
    """The share of the requirement's terms that the CV has anywhere."""
    largest_gap: Matrix
    exact_coverage: Matrix
    largest_exact_gap: Matrix
    """The same two, without similar words."""
    record_coverage: Matrix
    largest_record_gap: Matrix
    largest_exact_record_gap: Matrix
    """The same, in the CV's credentials for a credential, and in its sufficient degrees for a degree."""
    missing_name_words: Matrix
    unlike_name_words: Matrix
    """How many of its distinctive words the closest of those lacks, and has no similar word for."""
    other_name_words: Matrix
    """How many other tokens that one has."""
    missing_designators: Matrix
    entity_count: Matrix
    """How many of the requirement's entities the CV has."""
    level_margin: Matrix
    """The CV's highest ISCED level less the one required."""

    total_years: Matrix
    possible_years: Matrix
    certain_years: Matrix
    main_years: Matrix
    """Those of the positions that show it almost as well as the best one does."""
    closest_years: Matrix
    """The same with a narrower margin."""
    title_years: Matrix
    stated_years: Matrix
    years_since: Matrix
    """The years of other work since the last position that shows it."""

    @property
    def shown_years(self) -> Matrix:
        """The years that the CV supports, by its positions or by its own statement."""
        return np.maximum(self.main_years, self.stated_years)

    @property
    def brevity(self) -> Matrix:
        """From 1 for an empty CV towards 0 for a long one."""
        return np.divide(1, 1 + (self.cv_length / _HALF_BREVITY_PASSAGE_COUNT) ** 2, dtype=np.float32)

    @property
    def is_stale(self) -> NDArray[np.bool_]:
        """Whether only positions long before the latest one show it."""
        return (self.years_since > _MAX_RECENT_YEARS) & (self.years_since < _NEVER_YEARS)


def collect_evidence(
    batch: CvBatch,
    criteria: Sequence[Criterion],
    terms: Terms,
    encoded: EncodedRequirements,
    scores: PassageScores,
    exact_matches: csr_array,
) -> Evidence:
    cv_count, groups = len(batch.summaries), batch.passages["group"]
    logits = scores.logits.clip(MIN_LOGIT, MAX_LOGIT)
    best, has_group = _find_max_logits_by_passage_group(batch, logits)
    titles, duties = best[Group.TITLE : Group.DUTY], best[Group.DUTY : Group.EDUCATION]
    degrees, languages = best[Group.EDUCATION : Group.LANGUAGE], best[Group.LANGUAGE : Group.HEADER]
    positions = np.maximum(titles, duties)

    required_levels = np.array([criterion.level or 0 for criterion in criteria])
    levels = np.arange(ISCED_LEVEL_COUNT)[:, None]
    highest_levels = (has_group[Group.EDUCATION : Group.LANGUAGE] * levels).max(0)
    ranks = np.arange(len(languages))[:, None]
    is_sufficient_rank = (ranks == 0) | (ranks >= [criterion.proficiency for criterion in criteria])

    is_held = groups < Group.BASIC
    held_passages = csr_array(
        (
            is_held.astype(np.float32),
            np.arange(len(groups)),
            batch.cv_indexes.searchsorted(range(cv_count + 1)),
        ),
        (cv_count, len(groups)),
    )
    cv_lengths = held_passages.sum(1)[:, None]
    coverage = np.sqrt((held_passages @ scores.squared_coverage).clip(max=1))
    exact_coverage = (held_passages @ exact_matches).toarray().clip(max=1)
    is_entity = terms.membership * (1 - terms.attributes[:, 0])

    stated_years = np.zeros_like(best[0])
    stating = np.flatnonzero(batch.passages["stated_years"] * is_held)
    statements = batch.passages["stated_years"][stating, None] * (logits[stating] > _POSITION_LOGITS[1])
    np.maximum.at(stated_years, batch.cv_indexes[stating], statements)

    brief = np.full_like(stated_years, MIN_LOGIT)
    brief_rows = np.flatnonzero(batch.passages["status"] == STATUSES.index("brief"))
    np.maximum.at(brief, batch.cv_indexes[brief_rows], logits[brief_rows])

    # A job does not count if a sentence on brief work shows the requirement about as well.
    main_logits = [
        np.maximum(positions.max(0) - margin, brief + _BRIEF_MARGIN).clip(_POSITION_LOGITS[0])
        for margin in _POSITION_MARGINS
    ]
    selections = [positions > logits for logits in (*_POSITION_LOGITS, *main_logits)]
    selections.append(titles > _POSITION_LOGITS[0])
    starts = batch.summaries["months"][..., 0].T[..., None] / np.float32(12)
    total_years = batch.summaries["months"].max((1, 2))[:, None] / np.float32(12)
    years = count_selected_years(batch.summaries, np.dstack(selections))
    possible_years, certain_years, main_years, closest_years, title_years = np.hsplit(years, len(selections))
    return Evidence(
        held=best[: Group.BASIC].max(0),
        title=titles.max(0),
        duty=duties.max(0),
        latest_position=positions[0],
        listed=best[Group.HEADER : Group.CREDENTIAL].max(0),
        credential=best[Group.CREDENTIAL],
        sufficient_degree=np.where((levels >= required_levels)[:, None], degrees, MIN_LOGIT).max(0),
        any_degree=degrees.max(0),
        sufficient_language=np.where(is_sufficient_rank[:, None], languages, MIN_LOGIT).max(0),
        any_language=languages.max(0),
        basic=best[Group.BASIC],
        not_held=best[Group.NOT_HELD],
        disclaimed=best[Group.DISCLAIMED],
        brief=brief,
        passage_count=held_passages @ compute_sigmoid(logits),
        cv_length=np.broadcast_to(cv_lengths, stated_years.shape),
        topic_similarity=held_passages @ scores.topic_similarities / (cv_lengths + 3),
        coverage=coverage @ encoded.term_shares.T,
        largest_gap=np.sqrt((1 - coverage) ** 2 @ encoded.term_shares.T**2),
        exact_coverage=exact_coverage @ encoded.term_shares.T,
        largest_exact_gap=np.sqrt((1 - exact_coverage) @ encoded.term_shares.T**2),
        **compare_qualifications(batch, criteria, terms, encoded, scores, exact_matches),
        missing_designators=(1 - exact_coverage) @ (terms.membership * terms.is_designator).T,
        entity_count=exact_coverage @ is_entity.T,
        level_margin=((highest_levels[:, None] - required_levels) * (required_levels > 0)).astype(np.float32),
        total_years=np.broadcast_to(total_years, stated_years.shape),
        possible_years=possible_years,
        certain_years=certain_years,
        main_years=main_years,
        closest_years=closest_years,
        title_years=title_years,
        stated_years=stated_years,
        years_since=np.where(selections[1], starts, np.float32(_NEVER_YEARS)).min(0),
    )


def compute_sigmoid(logits: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.asarray(0.5 + np.tanh(logits / 2) / 2, np.float32)


def _find_max_logits_by_passage_group(
    batch: CvBatch, logits: Matrix
) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
    """Return the best logit by group, CV and requirement, and whether each group of each CV has a passage."""
    groups, cv_count = batch.passages["group"], len(batch.summaries)
    starts = np.flatnonzero(np.diff(batch.cv_indexes * GROUP_COUNT + groups, prepend=-1))
    best = np.full((GROUP_COUNT, cv_count, logits.shape[1]), MIN_LOGIT)
    has_group = np.zeros((GROUP_COUNT, cv_count), np.bool_)
    cells = groups[starts], batch.cv_indexes[starts]
    best[cells], has_group[cells] = np.maximum.reduceat(logits, starts), True
    return best, has_group
