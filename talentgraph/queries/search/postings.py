"""Finds and scores the documents that contain one search term."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from talentgraph.graph.schema import DOCUMENT_LABELS
from talentgraph.graph.store import load_query
from talentgraph.queries.document_table import DocumentTable, Rows
from talentgraph.queries.entity_lookup import EntityFinder
from talentgraph.queries.search.fields import find_field_matches
from talentgraph.queries.search.fulltext import (
    build_lucene_query,
    build_postfilter_regex,
    list_umlaut_variants,
)
from talentgraph.queries.search.syntax import Term
from talentgraph.text.normalization import fold_for_search

_MAX_TEXT_ONLY_SCORE = 0.5
"""The maximum score of a term that occurs only in the text. An entity match scores from 1 to 2."""


class Postings(NamedTuple):
    rows: Rows
    scores: NDArray[np.float32]


def read_postings(table: DocumentTable, finder: EntityFinder, term: Term) -> Postings:
    scores = find_field_matches(table, term) if term.field else _score_term(table, finder, term)
    rows = np.flatnonzero(scores)
    return Postings(rows, scores[rows].astype(np.float32))


def _score_term(table: DocumentTable, finder: EntityFinder, term: Term) -> NDArray[np.float64]:
    entities = [] if term.is_prefix else finder.find_by_name(term.text)
    # "k8s" also searches for "Kubernetes". A shorter name is often an ordinary word, as "Go" for "golang".
    synonyms = {Term(entity.name.lower()) for entity in entities if len(entity.name) > len(term.text)}
    # The index folds "pöt" to "pot", so "poet" must match that variant only where the umlaut is written.
    umlaut_words = {
        variant: re.findall(r"\w*[äöü]\w*", variant.text) for variant in list_umlaut_variants(term)
    }
    relevance: NDArray[np.float64] = np.max(
        [
            _score_text(table, variant, umlaut_words.get(variant))
            for variant in {term, *synonyms, *umlaut_words}
        ],
        axis=0,
    )
    # The names that users gave to entities are not in the index.
    escaped_text = re.escape(fold_for_search(term.text))
    renamed_keys = finder.find_corrected_keys(
        [], rf"(?<!\w){escaped_text}" + ("" if term.is_prefix else r"(?![\w+#])")
    )
    is_holder = table.find_entity_holders([*(entity.key for entity in entities), *renamed_keys])
    return np.where(is_holder, 1 + relevance, _MAX_TEXT_ONLY_SCORE * relevance)


def _score_text(table: DocumentTable, term: Term, unfolded_words: list[str] | None) -> NDArray[np.float64]:
    """Return each row's BM25 score for `term`, as a share of the highest."""
    [hits] = table.store.read(
        load_query("search_fulltext", __package__),
        index=f"{DOCUMENT_LABELS[table.kind].lower()}_text",
        query=build_lucene_query(term),
        pattern=build_postfilter_regex(term),
        unfolded_words=unfolded_words,
    )
    scores = table.build_column(hits["nodes"], hits["scores"])
    return scores / float(scores.max(initial=0) or 1)
