"""Ranks candidates for an ad, or ads for a candidate."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
from more_itertools import chunked

from talentgraph.errors import InputError
from talentgraph.graph.store import Store, load_query
from talentgraph.nlp.judging.record import VECTOR_SCALE, CvBatch
from talentgraph.nlp.judging.rules import Mark
from talentgraph.queries.matching.ads import read_ads
from talentgraph.queries.matching.cvs import CvFeatures
from talentgraph.queries.matching.explanation import DocumentCaption, ScoredCv, explain_score
from talentgraph.queries.matching.filters import (
    FAILURE_MESSAGES,
    MatchFilters,
    find_filter_failures,
    select_passing_ids,
)
from talentgraph.queries.matching.index import IndexEntry, MatchIndex
from talentgraph.queries.matching.query_cache import build_default_queries
from talentgraph.queries.matching.results import Fit, Match
from talentgraph.queries.matching.scoring import (
    MatchQuery,
    compute_cosines,
    score_batch,
    sum_points,
)
from talentgraph.queries.matching.search import RankedCv, search_best_cvs, select_top_cvs
from talentgraph.queries.matching.unscorable import explain_unscorable_cv
from talentgraph.records import DocumentKind

MIN_JUDGED_AD_COUNT, AD_FILTER_BATCH_SIZE = 60, 150


def rank_candidates(
    store: Store,
    index: MatchIndex,
    query: MatchQuery,
    filters: MatchFilters,
    limit: int,
    excluded_ids: Collection[str] = (),
    eligible_ids: Collection[str] | None = None,
    min_score: float = 0,
) -> list[Match]:
    arrays = index.synchronize(store)
    rows = np.arange(len(arrays.embeddings))
    if eligible_ids is not None:
        rows = rows[np.isin(rows, index.find_rows(eligible_ids))]
    if excluded_ids:
        rows = rows[~np.isin(rows, index.find_rows(excluded_ids))]

    def read_entries(rows: list[int]) -> list[IndexEntry]:
        if filters.needs_graph:
            rows = index.find_rows(select_passing_ids(store, DocumentKind.CV, index.find_ids(rows), filters))
        return index.read_entries(rows)

    best = search_best_cvs(query, arrays, rows, read_entries, limit, filters.relevant_years or 0, min_score)
    captions = _read_captions(store, [ranked.id for ranked in best])
    return [explain_score(cv, captions[id].text, captions[id]) for _, id, cv in best if id in captions]


def explain_pair(store: Store, query: MatchQuery, cv: CvFeatures, filters: MatchFilters) -> Match:
    """Return the match, with the reasons why a shortlist would leave it out."""
    failures = find_filter_failures(store, DocumentKind.CV, [cv.caption.id], filters)
    if not failures and filters.needs_graph:
        raise InputError(
            "filters_need_stored_candidate",
            "Filters apply to stored candidates; load the CV first, or leave them out.",
        )
    scored = score_batch(query, CvBatch.from_records([cv.record]))
    failed_filters = failures.get(cv.caption.id, [])
    if scored.relevant_years[0] < (filters.relevant_years or 0):
        failed_filters.append("relevant_years")
    ruled_out = [] if cv.is_scorable else [explain_unscorable_cv(cv.language)]
    ruled_out += [FAILURE_MESSAGES[name] for name in failed_filters]
    ruled_out += [
        f"The CV does not show {requirement.name}, which is a must."
        for requirement, mark in zip(query.key_requirements, scored.judgements.marks[0], strict=True)
        if requirement.must and mark != Mark.MET
    ]
    match = explain_score(ScoredCv(query, scored, 0), cv.caption.text, cv.caption)
    return replace(match, fit=match.fit if cv.is_scorable else Fit.NOT_SCORED, ruled_out=tuple(ruled_out))


def rank_ads(
    store: Store,
    index: MatchIndex,
    cv: CvFeatures,
    filters: MatchFilters,
    limit: int,
    excluded_ids: Collection[str] = (),
) -> list[Match]:
    """Score in full the ads whose profiles are nearest to the CV's skills and titles."""
    batch, summaries = CvBatch.from_records([cv.record]), index.synchronize(store).sketches["summary"]
    career_vector = (
        batch.summaries["profile"][0].astype(np.float32) + batch.summaries["titles"][0]
    ) / VECTOR_SCALE
    ad_count, ids = max(MIN_JUDGED_AD_COUNT, 3 * limit), list[str]()
    for rows in chunked(
        np.argsort(-compute_cosines(summaries["profile"], career_vector)).tolist(), AD_FILTER_BATCH_SIZE
    ):
        nearest_ids = [id for id in index.find_ids(rows) if id not in excluded_ids]
        ids += select_passing_ids(store, DocumentKind.AD, nearest_ids, filters)
        if len(ids) >= ad_count:
            break
    ads, ranked = read_ads(store, ids[:ad_count]), []
    for ad, query in build_default_queries(store, ads):
        scored = score_batch(query, batch)
        ranked.append(
            RankedCv(sum_points(scored.signals, query.weights).item(), ad.id, ScoredCv(query, scored, 0))
        )
    captions = {ad.id: DocumentCaption(ad.id, ad.company, ad.title, ad.text) for ad in ads}
    return [
        explain_score(scored_cv, cv.caption.text, captions[id])
        for _, id, scored_cv in select_top_cvs(ranked, limit)
    ]


def _read_captions(store: Store, ids: Sequence[str]) -> dict[str, DocumentCaption]:
    rows = store.read(load_query("read_captions", __package__), ids=list(ids))
    return {row["id"]: DocumentCaption(**row) for row in rows if None not in row.values()}
