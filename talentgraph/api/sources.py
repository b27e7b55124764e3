"""Job boards and directories that are kept in sync."""

import os
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from more_itertools import always_iterable

from talentgraph.api.applications import resolve_applied_to_ad_id
from talentgraph.api.context import AppContext
from talentgraph.api.matching import DocumentReference
from talentgraph.api.queue import QueueManager
from talentgraph.errors import InputError
from talentgraph.graph import sources
from talentgraph.graph.sources import Source
from talentgraph.pipeline import loading
from talentgraph.pipeline.sync import credentials, synchronization
from talentgraph.pipeline.sync.synchronization import SyncResult
from talentgraph.records import Document, DocumentKind, IngestResult
from talentgraph.text.url_masking import mask_credentials

DEFAULT_BOARD_INTERVAL_SECONDS = 3600
DEFAULT_DIRECTORY_INTERVAL_SECONDS = 60


class SourceManager:
    def __init__(self, context: AppContext, queue: QueueManager) -> None:
        self._context, self._queue = context, queue

    def add(
        self,
        address: str | os.PathLike[str],
        kind: DocumentKind | str,
        *,
        name: str | None = None,
        every_seconds: float | None = None,
        typed: bool = True,
        applied_to: DocumentReference | None = None,
    ) -> Source:
        """Keep a board or a directory in sync. Documents get the ids that `ingest(source=name)` gives.

        Turn `typed` off for an address that came over the network: it must then be a public board.
        """
        kind = DocumentKind.from_name(kind)
        if every_seconds is not None and not every_seconds >= 1:
            raise InputError("interval_too_short", "The interval is too short; give one second or more.")
        source = Source(name or "", kind, os.fspath(address).strip(), every_seconds or 0, name, typed)
        source = replace(source, applied_to=resolve_applied_to_ad_id(self._context, kind, applied_to))
        if source.is_board:
            from talentgraph.ingest.boards import derive_board_name

            if source.kind is not DocumentKind.AD:
                raise InputError("cv_url", "Only ads are read from an address; give a directory for CVs.")
            name = name or derive_board_name(source.address)
            board = replace(
                source, name=name, prefix=name, every_seconds=every_seconds or DEFAULT_BOARD_INTERVAL_SECONDS
            )
            board = sources.add_source(
                self._context.store, replace(board, address=mask_credentials(board.address))
            )
            credentials.save_credentials(self._context.settings.home, board, source.address)
            return board
        if not typed:
            raise InputError("url_required", "Give an address that starts with https://.")
        directory = Path(address).expanduser().resolve()
        if not directory.is_dir():
            raise InputError(
                "source_not_directory",
                "{path} is not a directory; give a directory, or an address that starts with https://.",
                path=source.address,
            )
        seconds = every_seconds or DEFAULT_DIRECTORY_INTERVAL_SECONDS
        source = replace(source, name=name or directory.name, address=str(directory), every_seconds=seconds)
        return sources.add_source(self._context.store, source)

    def remove(self, name: str, *, close_ads: bool = False) -> int:
        """Stop syncing a source. Its documents stay. Return how many of a board's ads `close_ads` closed."""
        store, home, closed = self._context.store, self._context.settings.home, 0
        source = sources.find_source(store, name)
        if close_ads and source.is_board:
            from talentgraph.ingest.boards import derive_board_name

            board = derive_board_name(credentials.load_unmasked_url(home, source) or source.address)
            closed, _ = sources.close_unlisted_ads(store, source, board, ids=[])
        sources.remove_source(store, source)
        credentials.delete_credentials(home, source)
        return closed

    def sync(
        self, names: str | Collection[str] = (), *, queue: bool = False, if_due: bool = False
    ) -> list[SyncResult]:
        """Sync all sources, unless `names` names some. With `queue`, workers do the loading."""
        return list(self.stream_sync(names, queue=queue, if_due=if_due))

    def stream_sync(
        self, names: str | Collection[str] = (), *, queue: bool = False, if_due: bool = False
    ) -> Iterator[SyncResult]:
        """Like `sync`, but yield each result when its source is done."""
        context, store = self._context, self._context.store

        def load_items(source: Source, items: Iterable[Document | IngestResult]) -> Iterator[IngestResult]:
            items = loading.mark_as_applications(items, source.applied_to)
            if not queue:
                return context.load_documents(items)
            # Most of a board is unchanged at each sync, and need not pass through Redis.
            batches = (
                loading.skip_stored_documents(batch, store, confirm=True)
                for batch in loading.split_into_batches(items)
            )
            return self._queue.submit(item for batch in batches for item in batch)

        for source in [sources.find_source(store, name) for name in always_iterable(names)] or self.list():
            with context.progress(f"Syncing {source.name}"):
                result = synchronization.sync_source(
                    source, store, context.settings, partial(load_items, source), if_due=if_due
                )
            yield result

    def close_expired(self) -> int:
        """Close the ads whose last day has passed, as every sync does. Return how many."""
        return sources.close_expired_ads(self._context.store)

    def list(self) -> list[Source]:
        return sources.list_sources(self._context.store)
