"""Hashes the text of each ad, and derives merged candidates and holders of renamed entities again."""

from dataclasses import replace
from functools import partial

from more_itertools import chunked

from talentgraph.graph.store import Store, Transaction, load_query
from talentgraph.pipeline.decisions import update_decision_edges
from talentgraph.pipeline.deduplication.match_keys import hash_text, hash_text_without_title
from talentgraph.pipeline.submissions.materialization import rematerialize_nodes
from talentgraph.pipeline.submissions.repository import find_submissions, read_extractions, save_submissions

_BATCH_SIZE = 64


def migrate_data(store: Store) -> None:
    for query, update in (
        ("list_unhashed_ads", _hash_ads),
        ("list_outdated_nodes", _rebuild_nodes_and_decisions),
    ):
        for keys in chunked((row["key"] for row in store.read(load_query(query, __package__))), _BATCH_SIZE):
            store.run_transaction(partial(update, keys=keys))


def _hash_ads(tx: Transaction, keys: list[str]) -> None:
    stored = find_submissions(tx.run, keys)
    hashed = [
        replace(
            stored[key], text_hash=hash_text(ad.document.text), body_hash=hash_text_without_title(ad.document)
        )
        for key, ad in read_extractions(tx.run, stored).items()
    ]
    save_submissions(tx, hashed, {})


def _rebuild_nodes_and_decisions(tx: Transaction, keys: list[str]) -> None:
    rematerialize_nodes(tx, keys)
    update_decision_edges(tx, keys)
