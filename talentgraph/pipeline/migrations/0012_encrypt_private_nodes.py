"""Encrypts the tombstones, tokens and audit records that earlier formats stored in plain text."""

from more_itertools import chunked

from talentgraph.graph.security.encryption import PRIVATE_PROPERTIES, get_or_create_cipher
from talentgraph.graph.store import Store, load_query

_BATCH_SIZE = 1000


def migrate_data(store: Store) -> None:
    for label, names in PRIVATE_PROPERTIES.items():
        rows = store.read(load_query("encryption/read_nodes"), label=label, is_encrypted=False)
        own_rows = (row for row in rows if row["properties"].keys() >= set(names))
        for batch in chunked(own_rows, _BATCH_SIZE):
            cipher = get_or_create_cipher(store)
            nodes = [row | {"properties": cipher.encrypt_node([label], row["properties"])} for row in batch]
            store.write(load_query("write_encrypted_nodes", __package__), nodes=nodes)
