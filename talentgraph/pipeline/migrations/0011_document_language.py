"""Adds the `language` fact to stored extractions and to their nodes."""

from dataclasses import replace
from functools import partial

from more_itertools import chunked

from talentgraph.graph.store import Store, Transaction, load_query
from talentgraph.pipeline.submissions.materialization import rematerialize_nodes
from talentgraph.pipeline.submissions.repository import (
    find_submissions,
    read_extractions,
    save_submissions,
    stream_submissions,
)
from talentgraph.text.language import ENGLISH, detect_language

_BATCH_SIZE = 256


def migrate_data(store: Store) -> None:
    for keys in chunked([submission.key for submission in stream_submissions(store)], _BATCH_SIZE):
        store.run_transaction(partial(_add_languages, keys=keys))


def _add_languages(tx: Transaction, keys: list[str]) -> None:
    updated = {
        key: replace(extraction, facts=replace(extraction.facts, language=language))
        for key, extraction in read_extractions(tx.run, keys).items()
        if not extraction.facts.language and (language := detect_language(extraction.document.text))
    }
    stored = find_submissions(tx.run, updated)
    save_submissions(tx, stored.values(), updated)
    # Deriving a node is slow, and a node with one English submission only needs the property.
    rows = tx.run(
        load_query("set_language", __package__),
        keys=[key for key in stored if updated[key].facts.language == ENGLISH],
        language=ENGLISH,
    )
    if remaining_keys := stored.keys() - {row["key"] for row in rows}:
        rematerialize_nodes(tx, remaining_keys)
