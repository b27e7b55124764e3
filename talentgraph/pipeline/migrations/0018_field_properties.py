"""Gives each candidate the typed properties of the custom fields that a program has loaded."""

import json

from more_itertools import chunked

from talentgraph.graph.store import Store, load_query
from talentgraph.text.fields import build_field_properties


def migrate_data(store: Store) -> None:
    rows = store.read(load_query("list_candidate_fields", __package__))
    updates = ([row["element_id"], build_field_properties(json.loads(row["fields"]))] for row in rows)
    for batch in chunked((update for update in updates if update[1]), 1000):
        store.write(load_query("set_properties", __package__), updates=batch)
