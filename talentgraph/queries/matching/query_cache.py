"""Caches the queries of stored ads, since building one takes longer than scoring a CV with it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import deepcopy
from functools import partial
from threading import Lock

from cachetools import LRUCache, cached

from talentgraph.graph.store import Store
from talentgraph.nlp.judging.judge import Judge
from talentgraph.queries.matching.ads import AdFeatures
from talentgraph.queries.matching.query_builder import build_match_query, read_narrower_keys
from talentgraph.queries.matching.requirements import DraftRequirement, draft_requirements
from talentgraph.queries.matching.scoring import MatchQuery

MAX_CACHED_QUERIES = 300
"""Each takes about 250 kB."""


def build_default_queries(store: Store, ads: Sequence[AdFeatures]) -> Iterator[tuple[AdFeatures, MatchQuery]]:
    """Yield each of `ads` that has requirements, with its query without preferences."""
    prepared_ads = list(map(_prepare_ad, ads))
    narrower_keys = read_narrower_keys(store, [draft for drafts, _ in prepared_ads for draft in drafts])
    for ad, (drafts, build_query) in zip(ads, prepared_ads, strict=True):
        if drafts:
            keys = (entity.key for draft in drafts for entity in draft.criterion.entities)
            query = build_query({key: narrower_keys[key] for key in keys if key in narrower_keys})
            # Scoring stores the CV's words in the query, so it gets a copy of all that can change.
            constants = (query.judge, query.judge.parameters, query.requirements, query.criteria.criteria)
            yield ad, deepcopy(query, {id(constant): constant for constant in constants})


def _hash_content(value: object) -> int:
    return hash(repr(value))


@cached(LRUCache(MAX_CACHED_QUERIES), _hash_content, Lock())
def _prepare_ad(
    ad: AdFeatures,
) -> tuple[list[DraftRequirement], Callable[[Mapping[str, Sequence[str]]], MatchQuery]]:
    """Return the requirements of `ad`, and a cached function from their narrower keys to its query."""
    drafts = draft_requirements(ad)
    build_query = partial(build_match_query, Judge.load(), ad, drafts)
    return drafts, cached(LRUCache(1), _hash_content, Lock())(build_query)
