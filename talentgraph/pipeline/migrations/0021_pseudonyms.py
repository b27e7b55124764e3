"""Stores each CV's pseudonym, so that an index can resolve it."""

from more_itertools import chunked

from talentgraph.graph.pseudonyms import compute_pseudonym
from talentgraph.graph.store import Store, load_query


def migrate_data(store: Store) -> None:
    for rows in chunked(store.read(load_query("list_cvs_without_pseudonym", __package__)), 1000):
        updates = [[row.pop("element_id"), {"pseudonym": compute_pseudonym(**row)}] for row in rows]
        store.write(load_query("set_properties", __package__), updates=updates)
