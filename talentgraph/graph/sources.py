"""The boards and directories that are synchronized, and the closing of their ads."""

import json
import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from datetime import date
from typing import Any

from talentgraph.errors import InputError, NotFoundError
from talentgraph.graph.store import Row, Store, load_query
from talentgraph.records import DocumentKind

MAX_UNLISTED_DAYS = 30
"""How long an ad stays open after it drops out of a feed that shows only the newest."""

_SYNC_PROPERTIES = ("due_at", "synced_at", "result", "error", "error_code", "error_parameters")


@dataclass(frozen=True, slots=True)
class Source:
    name: str
    kind: DocumentKind
    address: str
    """A board's address, or a directory's absolute path."""
    every_seconds: float
    prefix: str | None = None
    """The prefix of its documents' ids, as in the `source` argument of `ingest`."""
    typed: bool = True
    """Whether the address was given on this machine. Any other is fetched only if it is public."""
    due_at: float = 0
    synced_at: float | None = None
    result: str = ""
    error: str = ""
    error_code: str = ""
    error_parameters: Mapping[str, Any] = field(default_factory=dict, hash=False)
    """With `error_code`, they let an interface add its remedy to `error`."""
    applied_to: str | None = None
    """The id of the ad that a directory's CVs apply to."""

    @property
    def is_board(self) -> bool:
        return self.address.lower().startswith(("http://", "https://"))


@dataclass(frozen=True, slots=True)
class SyncState:
    """The state that one sync passes to the next."""

    seen: Sequence[str] = ()
    """The ids that a board listed, or the metadata hashes of a directory's files."""
    conditions: Mapping[str, str] = field(default_factory=dict)
    rolling: bool = False


def add_source(store: Store, source: Source) -> Source:
    """Store `source`, or update its interval if it is already stored."""
    [row] = store.write(load_query("sources/add_source"), source=_serialize_source(source))
    stored = _deserialize_source(row)
    if (stored.kind, stored.address) != (source.kind, source.address):
        raise InputError("source_name_taken", "Another source is named {name}.", name=source.name)
    return stored


def list_sources(store: Store) -> list[Source]:
    return [_deserialize_source(row) for row in store.read(load_query("sources/list_sources"))]


def find_source(store: Store, name: str) -> Source:
    for source in list_sources(store):
        if name in (source.name, source.address):
            return source
    raise NotFoundError("source_not_found", "No source is named {name}.", name=name)


def remove_source(store: Store, source: Source) -> None:
    store.write(load_query("sources/remove_source"), name=source.name)


def read_sync_state(store: Store, source: Source) -> SyncState:
    rows = store.read(load_query("sources/read_sync_state"), name=source.name)
    return SyncState(**json.loads(rows[0]["memory"])) if rows else SyncState()


def record_sync(store: Store, source: Source, state: SyncState) -> None:
    properties = _serialize_source(source)
    changes = {name: properties[name] for name in _SYNC_PROPERTIES}
    changes["memory"] = json.dumps(asdict(state))
    store.write_under_lock(load_query("sources/record_sync"), name=source.name, changes=changes)


def close_unlisted_ads(
    store: Store,
    source: Source,
    board: str,
    ids: Sequence[str],
    linked: Sequence[str] = (),
    rolling: bool = False,
) -> tuple[int, int]:
    """Close the board's ads that are not in `ids`, reopen those that are, and return both counts."""
    now = time.time()
    [row] = store.write_under_lock(
        load_query("sources/close_unlisted_ads"),
        prefix=f"{source.prefix}:",
        board=board,
        listed=dict.fromkeys(ids, True),
        linked=dict.fromkeys(linked, True),
        today=date.today().isoformat(),
        now=now,
        unlisted_before=now - MAX_UNLISTED_DAYS * 86_400 if rolling else now,
    )
    return row["closed"], row["reopened"]


def close_expired_ads(store: Store) -> int:
    """Close each ad whose expiry date has passed, and reopen each whose date was postponed."""
    [row] = store.write_under_lock(load_query("sources/close_expired_ads"), today=date.today().isoformat())
    return int(row["closed"])


def _serialize_source(source: Source) -> Row:
    return asdict(source) | {"error_parameters": json.dumps(source.error_parameters, default=str)}


def _deserialize_source(row: Row) -> Source:
    properties = row["source"]
    decoded = {
        "kind": DocumentKind(properties["kind"]),
        "error_code": properties["error_code"] or "",
        "error_parameters": json.loads(properties["error_parameters"] or "{}"),
    }
    return Source(**properties | decoded)
