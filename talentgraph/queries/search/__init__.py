"""Boolean search for candidates, over grouped entities and the text of their CVs."""

import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial, reduce

import numpy as np
from numpy.typing import NDArray

from talentgraph.errors import InputError
from talentgraph.graph.store import load_query
from talentgraph.queries.document_table import DocumentTable, Mask, Rows
from talentgraph.queries.entity_lookup import EntityFinder
from talentgraph.queries.search.postings import Postings, read_postings
from talentgraph.queries.search.syntax import And, Expression, Not, Term

MAX_PARALLEL_TERMS = 4


@dataclass(frozen=True, slots=True)
class SearchHit:
    id: str
    name: str
    title: str
    score: float
    found: list[str]
    """The terms, as typed, that count towards the score."""


@dataclass(frozen=True, slots=True)
class SearchResults:
    hits: list[SearchHit]
    total: int
    """The number of matching candidates, including those beyond the limit."""


def search_candidates(table: DocumentTable, expression: Expression, limit: int | None) -> SearchResults:
    """Return the matching candidates, ranked by term score times inverse document frequency."""
    if limit is not None and limit < 1:
        raise InputError("search_limit_invalid", "The limit must be 1 or more.")
    rows, scores, positive_postings = _score_documents(table, expression)
    listed_rows = rows[:limit]
    is_found = {
        str(term): np.isin(listed_rows, postings.rows) for term, postings in positive_postings.items()
    }
    hits = []
    for row in table.store.read(
        load_query("describe_candidates", __package__), ids=table.get_ids(listed_rows)
    ):
        rank = row.pop("rank")
        found = [term for term, mask in is_found.items() if mask[rank]]
        hits.append(SearchHit(**row, score=round(scores[rows[rank]].item(), 3), found=found))
    return SearchResults(hits, len(rows))


def search_documents(table: DocumentTable, expression: Expression) -> Rows:
    """Return the rows of all matching documents, best first."""
    return _score_documents(table, expression)[0]


def _score_documents(
    table: DocumentTable, expression: Expression
) -> tuple[Rows, NDArray[np.float64], dict[Term, Postings]]:
    """Return the matching rows, best first, every row's score, and the postings of the non-negated terms."""
    terms = _collect_terms(expression)
    distinct_terms = list(dict(terms))
    with ThreadPoolExecutor(MAX_PARALLEL_TERMS) as pool:
        results = pool.map(partial(read_postings, table, EntityFinder(table.store)), distinct_terms)
        postings = dict(zip(distinct_terms, results, strict=True))
    positive_postings = {term: postings[term] for term, is_positive in terms if is_positive}
    scores = np.zeros(len(table))
    for term_rows, term_scores in positive_postings.values():
        scores[term_rows] += term_scores * math.log(1 + len(table) / max(len(term_rows), 1))
    rows = np.flatnonzero(_evaluate_expression(expression, postings, len(table)))
    return rows[np.argsort(-scores[rows], kind="stable")], scores, positive_postings


def _collect_terms(expression: Expression, is_positive: bool = True) -> list[tuple[Term, bool]]:
    """Return each term, with whether an even number of NOT operators applies to it."""
    if isinstance(expression, Term):
        return [(expression, is_positive)]
    if isinstance(expression, Not):
        return _collect_terms(expression.operand, not is_positive)
    return [term for operand in expression.operands for term in _collect_terms(operand, is_positive)]


def _evaluate_expression(expression: Expression, postings: dict[Term, Postings], row_count: int) -> Mask:
    if isinstance(expression, Term):
        return np.bincount(postings[expression].rows, minlength=row_count) > 0
    if isinstance(expression, Not):
        return ~_evaluate_expression(expression.operand, postings, row_count)
    masks = (_evaluate_expression(operand, postings, row_count) for operand in expression.operands)
    return reduce(np.logical_and if isinstance(expression, And) else np.logical_or, masks)
