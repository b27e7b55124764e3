"""Submits documents to the workers, and manages the documents that wait."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from typing import TYPE_CHECKING

from more_itertools import always_iterable

from talentgraph.api.context import AppContext
from talentgraph.errors import InputError, NotFoundError, TalentGraphError, UnavailableError
from talentgraph.pipeline.upload_spool import UploadSpool
from talentgraph.records import Document, DocumentKind, IngestResult, IngestStatus

# The Redis client is slow to import, and most commands do not use it.
if TYPE_CHECKING:
    from talentgraph.queue.broker import Broker
    from talentgraph.queue.document_queue import DocumentQueue, ParkedDocument, QueueStatus


class QueueManager:
    """`status`, `retry`, `discard` and `forget` are named after their commands."""

    def __init__(self, context: AppContext) -> None:
        self._context = context

    def submit(self, items: Iterable[Document | IngestResult]) -> Iterator[IngestResult]:
        """Queue each document, and yield one result for each item."""
        from talentgraph.pipeline import queueing

        queued_count = 0
        try:
            self.check_writable()
            with self._open_queue() as queue:
                for result in queueing.enqueue_items(queue, items):
                    queued_count += result.status is IngestStatus.QUEUED
                    yield result
        except TalentGraphError as error:
            summary = (
                f"Only {queued_count:,} were queued, and sending all again is safe"
                if queued_count
                else "Nothing was queued"
            )
            parameters = {**error.parameters, "summary": summary, "cause": str(error)}
            raise type(error)(error.code, "{summary}. {cause}", **parameters) from None

    def check_writable(self) -> None:
        """Raise unless Redis is reachable and is configured to keep what it acknowledges."""
        with self.open_broker() as broker:
            if risks := broker.list_data_loss_risks():
                raise InputError("redis_not_durable", "{risks}", risks=" ".join(risks))

    def status(self) -> "QueueStatus":
        with self._open_queue() as queue:
            return queue.get_status()

    def retry(self, ids: str | Collection[str] = ()) -> list[str]:
        """Requeue the parked documents with `ids`, or all of them if it is empty. Return their ids."""
        with self._open_queue() as queue:
            return [document.id for document in _select_parked(queue, ids) if queue.requeue(document.key)]

    def discard(self, ids: str | Collection[str]) -> list[str]:
        """Delete the parked documents with `ids`. Return their ids."""
        with self._open_queue() as queue:
            documents = _select_parked(queue, ids) if ids else []
            queue.delete([document.key for document in documents])
        return [document.id for document in documents]

    def forget(self, predicate: Callable[[Document], bool]) -> str:
        """Remove the CVs that satisfy `predicate` from stored uploads, Redis and its append-only file.

        Return what may still hold a copy, as a sentence for the receipt, or an empty string.
        """
        settings = self._context.settings
        UploadSpool(settings.home).remove_cvs(predicate)
        if not (settings.broker_url or (settings.home / "redis").exists()):
            return ""
        from talentgraph.pipeline import queueing

        try:
            with self._open_queue() as queue:
                queueing.consume_intake(queue, None, partial(queueing.enqueue_submission, queue))
                keys = queue.find_keys(
                    lambda document: document.kind is DocumentKind.CV and predicate(document)
                )
                queue.delete(keys)
                queue.broker.rewrite_append_only_file()
        except TalentGraphError as error:
            return f"The queue may still hold a copy. {error} Then forget the person again."
        remains = f"Snapshots, replicas and backups of Redis at {queue.broker.address} may still hold a copy."
        return remains if settings.broker_url else ""

    @contextmanager
    def open_broker(self, *, create: bool = False) -> Iterator["Broker"]:
        """Connect to the configured Redis, or else to the private one, which only `create` sets up."""
        from talentgraph.queue.broker import Broker
        from talentgraph.queue.local_redis import LocalRedis

        settings = self._context.settings
        with ExitStack() as stack:
            if settings.broker_url:
                url = settings.broker_url.get_secret_value()
            elif (local_redis := LocalRedis(settings.home)).exists() or create:
                url = stack.enter_context(local_redis.run())
            else:
                # Starting one here would hide a missing setting: no worker would ever read it.
                raise UnavailableError(
                    "queue_not_configured",
                    "There is no queue: TALENTGRAPH_BROKER_URL is unset, and no private Redis exists.",
                )
            broker = stack.enter_context(closing(Broker(url)))
            broker.require_supported_server()
            yield broker

    @contextmanager
    def _open_queue(self) -> Iterator["DocumentQueue"]:
        from talentgraph.queue.document_queue import DocumentQueue

        with self.open_broker() as broker:
            yield DocumentQueue(broker)


def _select_parked(queue: "DocumentQueue", ids: str | Collection[str]) -> "list[ParkedDocument]":
    parked, ids = queue.get_status().parked, set(always_iterable(ids))
    if unknown_ids := ids - {document.id for document in parked}:
        raise NotFoundError("not_parked", "{id} is not parked.", id=min(unknown_ids))
    return [document for document in parked if document.id in ids or not ids]
