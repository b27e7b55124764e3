"""Finds the best CVs of the index without judging all of them."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from more_itertools import sliced
from numpy.typing import NDArray

from talentgraph.nlp.judging.evidence import Matrix
from talentgraph.nlp.judging.record import CvBatch
from talentgraph.queries.matching.explanation import ScoredCv
from talentgraph.queries.matching.index import IndexArrays, IndexEntry
from talentgraph.queries.matching.preranking import build_sketch_features, estimate_scores
from talentgraph.queries.matching.scoring import MatchQuery, compute_cosines, score_batch, sum_points

POOL_SIZE = 2400
"""The nearest CVs are pre-ranked this many at a time."""
BATCH_SIZE, MAX_BATCH_SIZE = 64, 2000
MAX_JUDGED_COUNT = 448
"""Once the list is full, no more CVs than this are judged, or ten times the limit."""
MARGIN_STANDARD_ERRORS = 3
LARGE_ERROR = 5
"""If the estimates have a larger standard error, in points, twice as many CVs may be judged."""


class RankedCv(NamedTuple):
    score: float
    id: str
    cv: ScoredCv


def select_top_cvs(cvs: Sequence[RankedCv], limit: int) -> list[RankedCv]:
    return heapq.nsmallest(limit, cvs, key=lambda cv: (-cv.score, cv.id))


def search_best_cvs(
    query: MatchQuery,
    arrays: IndexArrays,
    rows: NDArray[np.intp],
    read_entries: Callable[[list[int]], Sequence[IndexEntry]],
    limit: int,
    min_relevant_years: float = 0,
    min_score: float = 0,
) -> list[RankedCv]:
    """Judge the CVs of `rows` with the best estimates, until no other is likely to reach the list.

    `read_entries` leaves out those who fail a filter. While the list is short, only `min_score` can stop the
    search, so a must or a filter finds everyone who passes it.
    """
    pools = _iterate_pools(compute_cosines(arrays.embeddings, query.retrieval_embedding)[rows], rows)

    def build_pool_features(pool: NDArray[np.intp]) -> Matrix:
        return build_sketch_features(query, *(array.take(pool, 0) for array in arrays))

    scores, is_visited = np.full(len(rows), np.nan), np.zeros(len(rows), np.bool_)
    features = build_pool_features(pooled_rows := next(pools))
    best: list[RankedCv] = []
    passed_count, max_count, error = 0, max(MAX_JUDGED_COUNT, 10 * limit), 0.0
    while len(best) < limit or passed_count < max_count * (2 if error > LARGE_ERROR else 1):
        pool_size, threshold = len(features), best[-1].score if len(best) == limit else min_score
        estimates, error = estimate_scores(features, scores[:pool_size])
        pending = np.flatnonzero(~is_visited[:pool_size])
        is_promising = (estimates[pending] + MARGIN_STANDARD_ERRORS * error >= threshold) | (not threshold)
        if not is_promising.any():
            # The next CVs are less similar, so they matter only if the last ones of the pool did.
            matters = len(best) < limit or (scores[pool_size - POOL_SIZE // 2 : pool_size] >= threshold).any()
            if pool_size == len(rows) or not matters:
                break
            features = np.vstack([features, build_pool_features(pool := next(pools))])
            pooled_rows = np.append(pooled_rows, pool)
            continue
        size = min(
            BATCH_SIZE * (pool_size - len(pending) + BATCH_SIZE) // (passed_count + BATCH_SIZE),
            MAX_BATCH_SIZE,
        )
        indexes = pending[np.argsort(-estimates[pending])[:size]]
        is_visited[indexes] = True
        indexes_by_row = dict(zip(pooled_rows[indexes].tolist(), indexes, strict=True))
        if entries := read_entries(list(indexes_by_row)):
            scored = score_batch(query, CvBatch.from_records([entry.record for entry in entries]))
            points = sum_points(scored.signals, query.weights)
            is_passing = scored.has_musts & (scored.relevant_years >= min_relevant_years)
            scores[[indexes_by_row[entry.row] for entry in entries]] = points
            passed_count += is_passing.sum()
            ranked = [
                RankedCv(points[index], entries[index].id, ScoredCv(query, scored, index))
                for index in np.flatnonzero(is_passing & (points >= threshold)).tolist()
            ]
            best = select_top_cvs([*best, *ranked], limit)
    return best


def _iterate_pools(cosines: NDArray[np.float32], rows: NDArray[np.intp]) -> Iterator[NDArray[np.intp]]:
    """Yield `rows` by descending cosine, in pools. Most searches need, and sort, only the first."""
    first_size = min(POOL_SIZE, len(rows))
    order = np.argpartition(-cosines, first_size - 1)
    yield rows[order[:first_size][np.argsort(-cosines[order[:first_size]])]]
    yield from sliced(rows[order[first_size:][np.argsort(-cosines[order[first_size:]])]], POOL_SIZE)
