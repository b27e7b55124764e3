"""Keeps erasure tombstones, tokens and audit records unreadable to every query of the graph.

Neo4j Community has no permissions, and a plan does not show which nodes a query will reach. So a private
node stores its properties in one `ciphertext`, and a keyed hash in the property that identifies it. A backup
holds them decrypted and a restore encrypts them again, so no key has to travel with a backup.
"""

import base64
import hmac
import json
from collections.abc import Iterable, Iterator

from cryptography.hazmat.primitives.ciphers.aead import AESSIV

from talentgraph.errors import InputError, UnavailableError
from talentgraph.graph.security.secret_key import SecretKey
from talentgraph.graph.store import QueryRunner, Row, Store, Transaction, load_query

PRIVATE_PROPERTIES = {
    "AuditRecord": ("id", "recorded_at", "by", "action", "subjects"),
    "Erasure": ("mark",),
    "Token": ("name", "digest", "read_only", "created_at"),
    "TokenRevocation": ("digest",),
}
"""For each label, the properties that are encrypted. The first identifies the node."""
_PADDING_BYTES = 256


class SecretKeyError(UnavailableError):
    """This machine lacks the graph's key. As for a stopped Neo4j, a worker waits without using an attempt."""


class Cipher:
    """AES-SIV is deterministic, so every machine turns the same node into the same stored values."""

    def __init__(self, secret: str) -> None:
        self._hash_key = hmac.digest(secret.encode(), b"hash", "sha256")
        self._aes = AESSIV(hmac.digest(secret.encode(), b"encrypt", "sha512"))
        self.key_check = self.hash_value("key check")

    def hash_value(self, value: str) -> str:
        return hmac.digest(self._hash_key, json.dumps(value).encode(), "sha256").hex()[:32]

    def encrypt_node(self, labels: Iterable[str], properties: Row) -> Row:
        """Return the properties to store. Those of any other node, or of an encrypted one, are unchanged."""
        names = next((PRIVATE_PROPERTIES[label] for label in labels if label in PRIVATE_PROPERTIES), ())
        if not names or "ciphertext" in properties or not properties.keys() >= set(names):
            return properties
        plaintext = json.dumps({name: properties[name] for name in names}).encode()
        # The exact length would tell one action or name from another.
        plaintext += b" " * (-len(plaintext) % _PADDING_BYTES)
        return {name: value for name, value in properties.items() if name not in names} | {
            names[0]: self.hash_value(properties[names[0]]),
            "ciphertext": base64.b64encode(self._aes.encrypt(plaintext, None)).decode(),
        }

    def decrypt_node(self, labels: Iterable[str], properties: Row) -> Row:
        """Invert `encrypt_node`."""
        if "ciphertext" not in properties or PRIVATE_PROPERTIES.keys().isdisjoint(labels):
            return properties
        private: Row = json.loads(self._aes.decrypt(base64.b64decode(properties["ciphertext"]), None))
        return {name: value for name, value in properties.items() if name != "ciphertext"} | private


def find_cipher(run: QueryRunner, secret_key: SecretKey | None) -> Cipher | None:
    """Return `None` if the graph has never held a private node. Raise if this machine lacks its key."""
    if not (expected_check := run(load_query("encryption/read_key_check"))[0]["key_check"]):
        return None
    if not (secret_key and (secret := secret_key.read_value())):
        raise SecretKeyError(
            "secret_key_missing",
            "This machine lacks the graph's secret key, so erasures, tokens and audit records cannot be "
            "read. Set TALENTGRAPH_SECRET_KEY to the key of a machine that has it.",
        )
    if (cipher := Cipher(secret)).key_check != expected_check:
        raise SecretKeyError(
            "secret_key_mismatch",
            "The secret key in {origin} is not this graph's, so erasures, tokens and audit records cannot be "
            "read. Set TALENTGRAPH_SECRET_KEY to the key of a machine that has it.",
            origin=secret_key.origin,
        )
    return cipher


def get_or_create_cipher(store: Store) -> Cipher:
    """Return the graph's cipher. The first call on a graph binds it to this machine's key."""

    def bind_key(tx: Transaction) -> Cipher:
        if cipher := find_cipher(tx.run, store.secret_key):
            return cipher
        assert store.secret_key
        cipher = Cipher(store.secret_key.read_or_create_value())
        tx.run(load_query("encryption/write_key_check"), key_check=cipher.key_check)
        return cipher

    return find_cipher(store.read, store.secret_key) or store.run_transaction(bind_key, use_reserve=True)


def read_private_nodes(store: Store, label: str) -> Iterator[Row]:
    """Yield the decrypted properties of each node that has `label`."""
    if cipher := find_cipher(store.read, store.secret_key):
        for row in store.stream(load_query("encryption/read_nodes"), label=label, is_encrypted=True):
            yield cipher.decrypt_node([label], row["properties"])


def reset_key_and_private_nodes(store: Store) -> None:
    """Delete the private nodes and unbind the graph, but only if this machine cannot decrypt them."""
    try:
        find_cipher(store.read, store.secret_key)
    except SecretKeyError:
        store.write_under_lock(load_query("encryption/reset_key"))
    else:
        raise InputError("secret_key_not_lost", "The graph's secret key is not lost, so nothing was reset.")
