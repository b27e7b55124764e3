"""The record of the rankings that were shown, as evidence for a bias audit.

A record holds hashes of its candidates' keys and no edges, so writing it waits for no import.
"""

import json
import time
from collections.abc import Collection, Iterable, Mapping
from datetime import date
from importlib.metadata import version
from typing import Any

from talentgraph.graph.document_keys import make_document_key
from talentgraph.graph.store import QueryRunner, Row, Store, Transaction, load_query
from talentgraph.pipeline.deduplication.match_keys import hash_values
from talentgraph.records import DocumentKind

RELEASE = version("talentgraph")


def save_ranking(
    store: Store, ad_id: str | None, scores: Mapping[str, float], settings: Mapping[str, Any], by: str
) -> None:
    """Record a ranking, unless `by` has seen the same one today. `scores` is by candidate id, best first."""
    ranking: Row = {
        "ad": ad_id,
        "by": by,
        "release": RELEASE,
        "settings": json.dumps(settings, default=dict, sort_keys=True),
        "candidates": hash_each_submission_key(make_document_key(DocumentKind.CV, id) for id in scores),
        "scores": [round(score, 1) for score in scores.values()],
    }
    ranking |= {"id": hash_values(ranking, str(date.today())), "shown_at": time.time()}
    store.write(load_query("save_ranking", __package__), use_reserve=True, ranking=ranking)


def list_candidate_rankings(run: QueryRunner, keys: Collection[str]) -> list[Row]:
    """Return the ad, time, rank and score of each ranking that listed one of the submissions `keys`."""
    return run(load_query("list_candidate_rankings", __package__), hashes=hash_each_submission_key(keys))


def erase_from_rankings(tx: Transaction, keys: Collection[str]) -> None:
    """Blank the entries of the submissions `keys`, so that the others keep their ranks."""
    tx.run(load_query("erase_from_rankings", __package__), hashes=hash_each_submission_key(keys))


def hash_each_submission_key(keys: Iterable[str]) -> list[str]:
    return [hash_values(key)[:16] for key in keys]
