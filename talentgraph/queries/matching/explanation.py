"""Explains a score: its parts, its fit, and each requirement's evidence or shortfall."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from talentgraph.career import SENIORITY_LEVELS
from talentgraph.nlp.judging.record import STATUSES, Group
from talentgraph.nlp.judging.rules import RELEVANT_LOGIT, Mark, Shortfall
from talentgraph.nlp.judging.vocabulary import hash_entity_key
from talentgraph.queries.matching.results import Assessment, Fit, Match, ScoreComponent
from talentgraph.queries.matching.scoring import (
    DEDUCTIONS,
    DEFAULT_WEIGHTS,
    SENIORITY_RANKS,
    MatchQuery,
    ScoredBatch,
    compute_points,
    compute_seniority_gaps,
    compute_seniority_ranks,
    sum_points,
)
from talentgraph.records import PROFICIENCY_LEVELS, ClauseKind, Need
from talentgraph.text.sentences import find_enclosing_sentence

FIT_THRESHOLDS = ((66, Fit.STRONG), (45, Fit.GOOD), (30, Fit.WEAK), (0, Fit.POOR))
MAX_QUOTE_CHARACTERS = 300
# A strong match is within these differences of rank, and loses less than this on any essential.
_MIN_STRONG_GAP, _MAX_STRONG_GAP, _MAX_STRONG_LOSS = -1.8, 1.5, 0.1
_MAX_STRONG_OFF_TOPIC, _MIN_STRONG_CREDIT = 0.1, 0.5
# A strong match shows, at least in part, each requirement that has this share of the ad.
_MIN_MAJOR_SHARE, _MIN_MAJOR_CREDIT = 0.19, 0.3
_MIN_INFORMATIVE_TOKENS = 8
_MAX_NAMED_LOSSES = 3
_STATUS_TEXTS = {
    "basic": "only at a basic level",
    "expired": "expired",
    "in_progress": "still in progress",
    "incomplete": "not completed",
    "denied": "denied in the CV",
    "aspired": "only an aim",
    "third_party": "someone else's",
    "removed": "not claimed",
    "brief": "only for a short time",
}


class DocumentCaption(NamedTuple):
    id: str
    name: str
    title: str
    text: str


class ScoredCv(NamedTuple):
    """One CV of a scored batch."""

    query: MatchQuery
    scored: ScoredBatch
    cv_index: int


class _CvPassages(NamedTuple):
    """The passages of one CV. The last two fields are passages by requirements."""

    first_row: int
    groups: NDArray[np.integer]
    logits: NDArray[np.floating]
    is_relevant_sentence: NDArray[np.bool_]


def explain_score(cv: ScoredCv, cv_text: str, caption: DocumentCaption) -> Match:
    """Return the `Match` for `caption`, which is the CV in a shortlist and the ad in a list of jobs."""
    query, scored, cv_index = cv
    marks = scored.judgements.marks[cv_index].tolist()
    passages = _select_cv_passages(cv)
    assessments = [_assess_requirement(cv, passages, index, cv_text) for index in range(len(marks))]
    missing, related, met = (
        tuple(assessment for assessment, actual in zip(assessments, marks, strict=True) if actual == mark)
        for mark in Mark
    )
    signals = {name: values[cv_index : cv_index + 1] for name, values in scored.signals.items()}
    reasons = _describe_score_parts(cv, cv_text)
    reasons["requirements"] = f"{len(met)} met, {len(related)} related, {len(missing)} missing"
    parts = tuple(
        ScoreComponent(name, points.item(), 0 if name in DEDUCTIONS else query.weights[name], reasons[name])
        for name, points in compute_points(signals, query.weights).items()
    )
    # The fit is calibrated on the default weights, so a recruiter's own change only the order.
    calibrated_score = sum_points(signals, DEFAULT_WEIGHTS).item()
    fit = next(fit for threshold, fit in FIT_THRESHOLDS if calibrated_score >= threshold)
    reservations = tuple(_list_reservations(cv, assessments)) if fit is Fit.STRONG else ()
    return Match(
        *(caption.id, caption.name, caption.title),
        sum_points(signals, query.weights).item(),
        Fit.GOOD if reservations else fit,
        parts=parts,
        met=met,
        related=related,
        missing=missing,
        reservations=reservations,
    )


def _select_cv_passages(cv: ScoredCv) -> _CvPassages:
    batch = cv.scored.batch
    rows = slice(*batch.cv_indexes.searchsorted([cv.cv_index, cv.cv_index + 1]).tolist())
    groups, logits = batch.passages["group"][rows], cv.scored.judgements.passage_logits[rows]
    # A sentence about the work says more than a keyword does.
    is_sentence = (groups < Group.EDUCATION) & (
        batch.passages["token_count"][rows] >= _MIN_INFORMATIVE_TOKENS
    )
    min_logits = logits.max(0, initial=RELEVANT_LOGIT + 1) - 1
    penalties = 50 * (groups == Group.DISCLAIMED)[:, None]
    return _CvPassages(rows.start, groups, logits - penalties, is_sentence[:, None] & (logits > min_logits))


def _assess_requirement(cv: ScoredCv, passages: _CvPassages, index: int, cv_text: str) -> Assessment:
    requirement, judgements = cv.query.requirements[index], cv.scored.judgements
    possible = cv.query.weights["requirements"] * requirement.share
    points = round(possible * round(float(judgements.credits[cv.cv_index, index]), 2), 3)
    assessment = Assessment(requirement.name, requirement.key, requirement.need, points, round(possible, 3))
    mark, shortfall = (
        judgements.marks.item(cv.cv_index, index),
        judgements.shortfalls.item(cv.cv_index, index),
    )
    if mark == Mark.MISSING and shortfall != Shortfall.DISCLAIMED:
        return assessment
    # A CV shows English by being written in it, which no single passage is evidence of.
    is_unnamed = not judgements.evidence.entity_count[cv.cv_index, index]
    if mark == Mark.MET and is_unnamed and [option.name for option in requirement.options] == ["English"]:
        return replace(assessment, via="the CV's own language")
    passage, tokens = _select_evidence(cv, passages, index)
    via = next((option.name for option in requirement.options if hash_entity_key(option.key) in tokens), None)
    return replace(
        assessment,
        via=via if mark else None,
        evidence=_quote_span(cv_text, *passage["span"].tolist()),
        shortfall=None if mark == Mark.MET else _describe_shortfall(cv, index, passage),
    )


def _select_evidence(cv: ScoredCv, passages: _CvPassages, index: int) -> tuple[Any, set[int]]:
    """Return the passage that best shows the requirement or its shortfall, and the passage's tokens."""
    batch, judgements, criterion = cv.scored.batch, cv.scored.judgements, cv.query.criteria.criteria[index]
    groups, shortfall = passages.groups, judgements.shortfalls.item(cv.cv_index, index)
    if shortfall == Shortfall.NOT_HELD:
        is_preferred = groups == Group.NOT_HELD
    elif shortfall == Shortfall.DISCLAIMED:
        is_preferred = groups == Group.DISCLAIMED
    elif shortfall == Shortfall.PROFICIENCY:
        is_preferred = (groups > Group.LANGUAGE) & (groups < Group.HEADER)
    elif criterion.level is not None:
        is_degree = (groups >= Group.EDUCATION) & (groups < Group.LANGUAGE)
        is_sufficient = is_degree & (groups >= Group.EDUCATION + criterion.level)
        is_preferred = (
            is_sufficient if is_sufficient.any() else is_degree & (not criterion.accepts_equivalent)
        )
    else:
        is_preferred = passages.is_relevant_sentence[:, index] & (criterion.kind is not ClauseKind.CREDENTIAL)
    best = passages.first_row + (passages.logits[:, index] + 100 * is_preferred).argmax()
    return batch.passages[best], set(batch.tokens[slice(*batch.token_starts[best : best + 2])].tolist())


def _describe_shortfall(cv: ScoredCv, index: int, passage: Any) -> str | None:
    judgements, criterion = cv.scored.judgements, cv.query.criteria.criteria[index]
    cell, evidence = (cv.cv_index, index), judgements.evidence
    if status_text := _STATUS_TEXTS.get(status := STATUSES[passage["status"]]):
        return f"expired in {passage['year']}" if status == "expired" and passage["year"] else status_text
    match judgements.shortfalls.item(cell):
        case Shortfall.PROFICIENCY:
            return f"only {PROFICIENCY_LEVELS[passage['group'] - Group.LANGUAGE - 1]}"
        case Shortfall.LEVEL:
            return "no completed education at that level"
        case Shortfall.FIELD:
            return "the degree at that level is in another field"
        case Shortfall.YEARS:
            return f"{round(float(evidence.shown_years[cell]), 1):g} of {criterion.years:g} years"
    if evidence.is_stale[cell]:
        return f"followed by {evidence.years_since[cell]:.0f} years of other work"
    return "in no dated job" if criterion.years and not evidence.possible_years[cell] else None


def _quote_span(text: str, start: int, end: int) -> str | None:
    """Return the sentence around the span, or `None` for the empty span of what a user added."""
    if start == end:
        return None
    left, right = (
        find_enclosing_sentence(text, start, end, MAX_QUOTE_CHARACTERS) if end - start < 60 else (start, end)
    )
    quote_start = max(left, min(start, right - MAX_QUOTE_CHARACTERS))
    quote = text[quote_start : min(right, quote_start + MAX_QUOTE_CHARACTERS)]
    if quote_start > left:
        quote = "…" + quote.partition(" ")[2]
    if quote_start + MAX_QUOTE_CHARACTERS < right:
        quote = quote.rpartition(" ")[0] + "…"
    return " ".join(quote.split())


def _describe_score_parts(cv: ScoredCv, cv_text: str) -> dict[str, str]:
    query, scored, cv_index = cv
    grades, similarities = scored.batch.summaries["grades"][cv_index], scored.title_similarities[cv_index]
    passages = scored.batch.passages[scored.batch.cv_indexes == cv_index]
    spans = passages["span"][passages["group"] == Group.TITLE + similarities.argmax()].tolist()
    title = " ".join(cv_text[slice(*spans[0])].split()) if spans else ""
    years = (
        f"about {scored.relevant_years[cv_index]:.1f} years in like jobs"
        if grades[0] >= 0
        else "no jobs listed"
    )
    losses = zip(query.key_requirements, scored.essential_losses[cv_index], strict=True)
    short_names = [
        requirement.name for requirement, loss in sorted(losses, key=lambda pair: -pair[1]) if loss
    ]
    rank = compute_seniority_ranks(scored.batch.summaries[cv_index : cv_index + 1]).item()
    level = min(SENIORITY_LEVELS, key=lambda level: abs(SENIORITY_RANKS[level] - rank))
    is_alike = scored.signals["titles"][cv_index] > 0
    return {
        "titles": (f"the nearest is {title}" if title else "likeness of all titles")
        if is_alike
        else "none alike",
        "experience": years + (f"; {query.years:g} asked" if query.years else ""),
        "seniority": f"recent jobs at {level} level; this one is {query.seniority}"
        if grades[0] >= 0
        else "no jobs listed",
        "background": "likeness of the whole CV to the whole ad",
        "essentials": f"falls short on {'; '.join(short_names[:_MAX_NAMED_LOSSES])}"
        if short_names
        else "nothing essential falls short",
        "examples": "likeness to the example candidates",
    }


def _list_reservations(cv: ScoredCv, assessments: list[Assessment]) -> Iterator[str]:
    """Yield what keeps a candidate with a high score from being a strong match."""
    query, scored, cv_index = cv
    for index, (requirement, assessment) in enumerate(zip(query.key_requirements, assessments, strict=True)):
        cell = cv_index, index
        mark = scored.judgements.marks.item(cell)
        is_required = requirement.need is Need.REQUIRED
        is_required_credential = is_required and requirement.kind is ClauseKind.CREDENTIAL
        is_mandatory = (
            requirement.must or is_required_credential or query.criteria.criteria[index].is_foreign_language
        )
        credit, is_major = scored.judgements.credits[cell], requirement.share >= _MIN_MAJOR_SHARE
        is_lacking = mark < Mark.MET if is_mandatory else is_major and credit < _MIN_MAJOR_CREDIT
        falls_short = is_required and (scored.judgements.shortfalls[cell] or is_lacking)
        if falls_short or scored.essential_losses[cell] >= _MAX_STRONG_LOSS:
            default = "shown only in part" if mark else "not shown"
            yield f"{requirement.name}: {assessment.shortfall or default}."
        elif is_required_credential and credit < 1:
            yield f"{requirement.name}: the CV may name a similar one."
    if scored.signals["requirements"][cv_index] < _MIN_STRONG_CREDIT:
        yield "The CV earns under half of the points for the key requirements."
    if scored.off_topic[cv_index] >= _MAX_STRONG_OFF_TOPIC:
        yield "The CV is too short to be sure that its latest job is this kind of work."
    gap = compute_seniority_gaps(query, scored.batch.summaries[cv_index : cv_index + 1]).item()
    if not _MIN_STRONG_GAP <= gap <= _MAX_STRONG_GAP:
        yield f"Recent jobs are well {'above' if gap > 0 else 'below'} this one's level."
