"""Reads the recorded rankings."""

import json
from dataclasses import dataclass
from typing import Any

from talentgraph.graph.store import Store, load_query
from talentgraph.pipeline.rankings import hash_each_submission_key
from talentgraph.queries.pagination import ResultPage


@dataclass(frozen=True, slots=True)
class ShownRanking:
    ad: str | None
    """`None` for an ad that was not stored."""
    ad_title: str | None
    by: str
    shown_at: float
    release: str
    settings: dict[str, Any]
    candidates: list[str | None]
    """Their ids, best first. An erased person is `None`."""
    scores: list[float | None]


def list_rankings(store: Store, ad_id: str | None, offset: int, limit: int) -> ResultPage[ShownRanking]:
    [row] = store.read(load_query("list_rankings", __package__), ad=ad_id, offset=offset, limit=limit)
    cvs = store.read(load_query("list_cv_identifiers", __package__)) if row["rankings"] else []
    id_by_hash = dict(
        zip(hash_each_submission_key(cv["key"] for cv in cvs), (cv["id"] for cv in cvs), strict=True)
    )
    for ranking in row["rankings"]:
        ids = list(map(id_by_hash.get, ranking["candidates"]))
        scores = [score if id else None for id, score in zip(ids, ranking["scores"], strict=True)]
        ranking |= {"candidates": ids, "scores": scores, "settings": json.loads(ranking["settings"])}
    return ResultPage.from_slice(offset, [ShownRanking(**item) for item in row["rankings"]], row["total"])
