"""Gives each stored ad and candidate the `features` that matching reads."""

from functools import partial

from more_itertools import chunked

from talentgraph.graph.store import Row, Store, Transaction, load_query
from talentgraph.pipeline.submissions.materialization import read_node_extractions
from talentgraph.pipeline.submissions.node_writer import encode_features

_BATCH_SIZE = 200
_REPLACED_PROPERTIES = dict.fromkeys(("profile", "entity_keys", "entities_dated"))


def migrate_data(store: Store) -> None:
    for rows in chunked(store.read(load_query("list_documents_without_features", __package__)), _BATCH_SIZE):
        store.run_transaction(partial(_write_features, rows=rows))


def _write_features(tx: Transaction, rows: list[Row]) -> None:
    extractions = read_node_extractions(tx.run, [row["key"] for row in rows])
    updates = [
        [
            row["element_id"],
            {"features": encode_features(extractions[row["key"]]), "written_at": row["written_at"]}
            | _REPLACED_PROPERTIES,
        ]
        for row in rows
    ]
    tx.run(load_query("set_properties", __package__), updates=updates)
