"""Gives each stored document its `search_title`, and the tokens of names such as C++."""

from functools import partial

from more_itertools import chunked

from talentgraph.graph.search_properties import append_symbol_tokens, fold_title_for_index
from talentgraph.graph.store import Store, Transaction, load_query

_BATCH_SIZE = 500


def migrate_data(store: Store) -> None:
    [pending] = store.read(load_query("list_documents_without_search_title", __package__))
    for batch in chunked(pending["element_ids"], _BATCH_SIZE):
        store.run_transaction(partial(_write_search_terms, element_ids=batch))


def _write_search_terms(tx: Transaction, element_ids: list[str]) -> None:
    updates = []
    for row in tx.run(load_query("read_search_texts", __package__), element_ids=element_ids):
        properties = {"search_title": fold_title_for_index(row["title"])}
        if (text := append_symbol_tokens(row["search_text"])) != row["search_text"]:
            properties["search_text"] = text
        updates.append([row["element_id"], properties])
    tx.run(load_query("set_properties", __package__), updates=updates)
