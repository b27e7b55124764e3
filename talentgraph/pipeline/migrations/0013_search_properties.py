"""Gives each stored document and entity the properties that search and completion read."""

from functools import partial

from more_itertools import chunked

from talentgraph.graph.search_properties import build_search_properties, select_negated_mentions
from talentgraph.graph.store import Store, Transaction, load_query
from talentgraph.pipeline.submissions.repository import read_extractions
from talentgraph.text.normalization import fold_for_search

_DOCUMENT_BATCH_SIZE = 200
_ENTITY_BATCH_SIZE = 5000


def migrate_data(store: Store) -> None:
    # The next migration creates these indexes again, over the new properties.
    for row in store.read(load_query("list_outdated_indexes", __package__)):
        store.write(f"DROP INDEX {row['name']} IF EXISTS")
    [pending] = store.read(load_query("list_unsearchable_nodes", __package__))
    for batch in chunked(pending["documents"], _DOCUMENT_BATCH_SIZE):
        store.run_transaction(partial(_write_document_search_properties, element_ids=batch))
    for batch in chunked(pending["entities"], _ENTITY_BATCH_SIZE):
        store.run_transaction(partial(_write_entity_search_names, element_ids=batch))


def _write_document_search_properties(tx: Transaction, element_ids: list[str]) -> None:
    rows = tx.run(load_query("read_documents", __package__), element_ids=element_ids)
    extractions = read_extractions(tx.run, [row["cv_key"] for row in rows if row["cv_key"]])
    denials = {key: select_negated_mentions(extraction.mentions) for key, extraction in extractions.items()}
    updates = [
        [
            row["element_id"],
            build_search_properties(row["properties"], row["names"], denials.get(row["cv_key"], [])),
        ]
        for row in rows
    ]
    tx.run(load_query("set_properties", __package__), updates=updates)


def _write_entity_search_names(tx: Transaction, element_ids: list[str]) -> None:
    rows = tx.run(load_query("read_entities", __package__), element_ids=element_ids)
    updates = [[row["element_id"], {"search_name": fold_for_search(row["name"]).lower()}] for row in rows]
    tx.run(load_query("set_properties", __package__), updates=updates)
