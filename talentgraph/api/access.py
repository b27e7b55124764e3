"""Access tokens for the web UI and the REST API, and the audit log."""

import hashlib
import heapq
import math
import re
import secrets
import time
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from operator import itemgetter
from uuid import uuid4

from more_itertools import countable

from talentgraph.api.context import AppContext
from talentgraph.errors import InputError, NotFoundError
from talentgraph.graph.security import tokens
from talentgraph.graph.security.encryption import (
    get_or_create_cipher,
    read_private_nodes,
    reset_key_and_private_nodes,
)
from talentgraph.graph.store import Row, load_query
from talentgraph.queries.browsing.subgraph import find_candidate_ids
from talentgraph.queries.pagination import ResultPage

OWNER_NAME = "owner"
"""Whoever signs in with the link that `serve` prints."""


@dataclass(frozen=True, slots=True)
class Token:
    """A token's metadata. Of its secret, the graph holds only an encrypted hash."""

    name: str
    read_only: bool = False
    created_at: float = 0


@dataclass(frozen=True, slots=True)
class AuditRecord:
    recorded_at: float
    by: str
    action: str
    subjects: list[str]
    """Ids and entity keys. One that is no longer in the graph is shown as `removed:FINGERPRINT`."""


class AccessControl:
    def __init__(self, context: AppContext) -> None:
        self._context = context

    def add_token(self, name: str, *, read_only: bool = False) -> str:
        """Return the new token's secret, which cannot be shown again."""
        if not re.fullmatch(r"\w[\w .@-]{0,63}", name) or name.lower() == OWNER_NAME:
            raise InputError(
                "invalid_token_name",
                "Name the token with up to 64 letters and digits, and not {reserved}.",
                reserved=OWNER_NAME,
            )
        secret = generate_secret()
        token = {
            "name": name,
            "read_only": read_only,
            "created_at": time.time(),
            "digest": _hash_secret(secret),
        }
        if not tokens.store_token_if_absent(self._context.store, token):
            raise InputError(
                "token_exists",
                "There is a token named {name}; revoke it first, or choose another name.",
                name=name,
            )
        return secret

    def list_tokens(self) -> list[Token]:
        return list(self._list_tokens_by_digest().values())

    def revoke_token(self, name: str) -> None:
        """The token fails from its next request on."""
        digests = [digest for digest, token in self._list_tokens_by_digest().items() if token.name == name]
        if not digests:
            raise NotFoundError("token_not_found", "No token is named {name}.", name=name)
        tokens.revoke_tokens(self._context.store, digests)

    def authenticate_token(self, secret: str) -> Token | None:
        return self._list_tokens_by_digest().get(_hash_secret(secret))

    def record_action(self, by: str, action: str, subjects: Iterable[str] = ()) -> None:
        """An id often holds a name, so only its fingerprint is kept, and erasure leaves the record whole."""
        store = self._context.store
        record = {
            "id": str(uuid4()),
            "recorded_at": time.time(),
            "by": by,
            "action": action,
            "subjects": [*map(_hash_subject, subjects)],
        }
        encrypted = get_or_create_cipher(store).encrypt_node(["AuditRecord"], record)
        # Without the writers' lock, so that a query does not wait for a backup or an import.
        store.write(load_query("add_audit_record"), use_reserve=True, record=encrypted)

    def record_cypher(self, by: str, rows: list[Row]) -> None:
        """Record the candidates in `rows`. The query's text is not kept, because it can name a person."""
        self.record_action(by, "run cypher", find_candidate_ids(self._context.store, rows))

    def list_audit_records(
        self, subject: str | None = None, *, offset: int = 0, limit: int = 100
    ) -> ResultPage[AuditRecord]:
        """Return records, latest first. `subject` is an id or a key, and may be an erased one."""
        store, fingerprint = self._context.store, subject and _hash_subject(subject)
        nodes = read_private_nodes(store, "AuditRecord")
        matches = countable(node for node in nodes if not fingerprint or fingerprint in node["subjects"])
        if not (latest := heapq.nlargest(offset + limit, matches, itemgetter("recorded_at"))[offset:]):
            return ResultPage.from_slice(offset, [], matches.items_seen)
        cipher = get_or_create_cipher(store)
        [row] = store.read(load_query("list_audit_subjects"))
        subjects = {_hash_subject(name): (name, since) for name, since in row["subjects"]}

        def format_subject(digest: str, recorded_at: float) -> str:
            name, since = subjects.get(digest, ("", math.inf))
            return name if since <= recorded_at else f"removed:{cipher.hash_value(digest)[:16]}"

        records = [
            AuditRecord(
                node["recorded_at"],
                node["by"],
                node["action"],
                [format_subject(digest, node["recorded_at"]) for digest in node["subjects"]],
            )
            for node in latest
        ]
        return ResultPage.from_slice(offset, records, matches.items_seen)

    def get_secret_key(self) -> str:
        """Return the key that every machine needs to read this graph's erasures, tokens and audit records."""
        get_or_create_cipher(self._context.store)
        return self._context.secret_key.read_value()

    def reset_secret_key(self) -> None:
        """Delete the erasures, tokens and audit records of a lost key. Refused if this machine has it."""
        # A connection of its own, since the usual one refuses a graph whose restore was interrupted.
        with closing(self._context.connect()) as store:
            reset_key_and_private_nodes(store)

    def _list_tokens_by_digest(self) -> dict[str, Token]:
        return {
            node["digest"]: Token(node["name"], node["read_only"], node["created_at"])
            for node in tokens.list_tokens(self._context.store)
        }


def generate_secret() -> str:
    return secrets.token_hex(24)


def _hash_secret(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def _hash_subject(name: str) -> str:
    return _hash_secret(name)[:16]
