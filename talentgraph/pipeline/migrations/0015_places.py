"""Resolves the `place` of each stored ad and candidate."""

from functools import partial

from more_itertools import chunked

from talentgraph.graph.place_properties import build_place_properties
from talentgraph.graph.store import Store, Transaction, load_query

_BATCH_SIZE = 500


def migrate_data(store: Store) -> None:
    [pending] = store.read(load_query("list_unresolved_places", __package__))
    for batch in chunked(pending["element_ids"], _BATCH_SIZE):
        store.run_transaction(partial(_write_place_properties, element_ids=batch))


def _write_place_properties(tx: Transaction, element_ids: list[str]) -> None:
    rows = tx.run(load_query("read_documents", __package__), element_ids=element_ids)
    updates = [[row["element_id"], build_place_properties(row["properties"])] for row in rows]
    tx.run(load_query("set_properties", __package__), updates=updates)
