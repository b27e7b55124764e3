"""Updates the graph from one board or directory."""

import hashlib
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from talentgraph.errors import InputError
from talentgraph.graph.leases import hold_lease
from talentgraph.graph.sources import (
    Source,
    SyncState,
    close_expired_ads,
    close_unlisted_ads,
    find_source,
    read_sync_state,
    record_sync,
)
from talentgraph.graph.store import Store
from talentgraph.ingest.language import NOT_ENGLISH_NOTE
from talentgraph.pipeline.sync.credentials import load_unmasked_url
from talentgraph.records import Document, IngestResult, IngestStatus
from talentgraph.settings import Settings

DeliverFunction = Callable[[Iterable[Document | IngestResult]], Iterator[IngestResult]]
"""Loads documents, or queues them."""

MAX_BACKOFF_SECONDS = 86_400
PERMANENT_BACKOFF_SECONDS = 100 * 365 * 86_400


@dataclass(slots=True)
class SyncResult:
    """The result of one sync. `source` has its state after the sync."""

    source: Source
    ran: bool = True
    counts: Counter[str] = field(default_factory=Counter)
    failures: list[IngestResult] = field(default_factory=list)
    error: str = ""
    backoff_seconds: float = 0
    skips: list[IngestResult] = field(default_factory=list)
    """A board's skipped jobs. A directory's are not kept, because they can name a forgotten person."""

    def set_error(self, message: str, cause: InputError | IngestResult) -> None:
        """Set `error`, and keep the code and parameters of `cause` in `source` for an interface's remedy."""
        self.error = message
        self.source = replace(self.source, error_code=cause.code, error_parameters=cause.parameters)

    def add_results(self, results: Iterable[IngestResult]) -> None:
        for result in results:
            self.counts[result.status] += 1
            if NOT_ENGLISH_NOTE in result.reason:
                self.counts["not in English"] += 1
            if result.status is IngestStatus.FAILED:
                self.failures.append(result)
            elif result.status is IngestStatus.SKIPPED and self.source.is_board:
                self.skips.append(result)


def sync_source(
    source: Source, store: Store, settings: Settings, deliver: DeliverFunction, *, if_due: bool = False
) -> SyncResult:
    """Sync `source` unless another process is syncing it. A failure of the source is recorded, not raised."""
    with hold_lease(store, f"source {source.name}") as is_acquired:
        source = find_source(store, source.name)
        if not is_acquired or (if_due and source.due_at > time.time()):
            return SyncResult(source, ran=False)
        result = SyncResult(replace(source, error_code="", error_parameters={}))
        state = read_sync_state(store, source)
        if source.is_board:
            state = _sync_board(result, state, store, settings, deliver)
        else:
            state = _sync_directory(result, state, settings, deliver)
        result.counts["closed"] += close_expired_ads(store)
        summary = ", ".join(f"{count:,} {status}" for status, count in result.counts.items() if count)
        now = time.time()
        result.source = replace(
            result.source,
            synced_at=now,
            due_at=now + max(source.every_seconds, result.backoff_seconds),
            result=summary or "nothing new",
            error=result.error,
        )
        record_sync(store, result.source, state)
        return result


def _sync_board(
    result: SyncResult, state: SyncState, store: Store, settings: Settings, deliver: DeliverFunction
) -> SyncState:
    from talentgraph.ingest.boards import fetch_board_listing

    source = result.source
    if not (address := load_unmasked_url(settings.home, source)):
        error = InputError("source_password_missing", "This data directory lacks its password.")
        result.set_error(str(error), error)
        return state
    listing = fetch_board_listing(
        address, settings, source=source.prefix, allow_private=source.typed, conditions=state.conditions
    )
    result.add_results(deliver(listing.items))
    result.backoff_seconds = (
        PERMANENT_BACKOFF_SECONDS if listing.gone else min(listing.retry_seconds, MAX_BACKOFF_SECONDS)
    )
    if result.failures:
        result.set_error(result.failures[0].reason, result.failures[0])
    if not listing.is_complete:
        result.error += " No ad was closed for leaving the board."
        return SyncState()
    if not listing.unchanged:
        state = SyncState(listing.ids, {} if result.failures else listing.conditions, listing.rolling)
    # This runs for an unchanged board too: an ad may still have been queued when the board removed it.
    closed, reopened = close_unlisted_ads(
        store, source, listing.board, state.seen, listing.linked, state.rolling
    )
    result.counts.update(closed=closed, reopened=reopened)
    return state


def _sync_directory(
    result: SyncResult, state: SyncState, settings: Settings, deliver: DeliverFunction
) -> SyncState:
    """Read the files that are new or changed, and those that failed before."""
    from talentgraph.ingest.files import read_files

    source, directory, seen = result.source, Path(result.source.address), set(state.seen)
    digests: dict[str, str] = {}

    def is_new_or_changed(path: Path) -> bool:
        digests[str(path)] = digest = _hash_file_metadata(path)
        return digest not in seen

    if not directory.is_dir():
        result.error = (
            f"The directory {directory} is not accessible on this machine; mount it, or remove the source."
        )
        return state
    try:
        items = read_files(
            [directory],
            source.kind,
            source=source.prefix,
            path_filter=is_new_or_changed,
            keep_originals=settings.keep_originals,
        )
        result.add_results(deliver(items))
    except InputError as error:
        result.set_error(str(error), error)
        return state
    origins = tuple(failure.origin for failure in result.failures)
    if origins:
        result.set_error(f"{origins[0]}: {result.failures[0].reason}", result.failures[0])
    failed_paths = {path for path in digests if any(origin.startswith(path) for origin in origins)}
    return SyncState([digest for path, digest in digests.items() if path not in failed_paths])


def _hash_file_metadata(path: Path) -> str:
    """Return a digest that changes with the file. It hides the file's name, which is often a person's."""
    try:
        stat = path.stat()
    except OSError:
        return ""
    return hashlib.sha256(bytes(path) + f"\0{stat.st_size} {stat.st_mtime_ns}".encode()).hexdigest()[:16]
