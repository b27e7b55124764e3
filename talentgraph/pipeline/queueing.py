"""Adds documents to the queue, and loads them from the queue into the graph."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from talentgraph.errors import InputError, TalentGraphError, UnavailableError
from talentgraph.graph.store import Store, load_query
from talentgraph.ingest.documents import make_document
from talentgraph.pipeline.loading import ExtractFunction, load_documents, split_into_batches
from talentgraph.queue.document_queue import BatchError, DocumentQueue
from talentgraph.queue.intake import SUBMIT_TASK, consume_messages, decode_submit_arguments
from talentgraph.records import Document, DocumentKind, Extraction, IngestResult, IngestStatus


class SubmitArguments(BaseModel):
    """The keyword arguments of the task `talentgraph.submit`."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    kind: DocumentKind
    source: str = Field(min_length=1)
    id: str = Field(min_length=1)
    text: str
    # Required, because the arrival time would let a delayed message overwrite a newer version.
    read_at: float = Field(gt=0, lt=1e10)
    title: str = ""
    name: str = ""
    fields: dict[str, str | bool] = Field(default_factory=dict)
    applied_to: tuple[str, ...] = ()


def enqueue_items(queue: DocumentQueue, items: Iterable[Document | IngestResult]) -> Iterator[IngestResult]:
    """Yield one result for each item, in order. A document is in Redis before it is reported as queued."""
    for batch in split_into_batches(items):
        reasons = iter(queue.add([item for item in batch if isinstance(item, Document)]))
        for item in batch:
            if isinstance(item, IngestResult):
                yield item
            elif reason := next(reasons):
                error = InputError(
                    "document_parked", "It is parked until it is retried. {cause}", cause=reason
                )
                yield IngestResult.from_error(item.id, error, item.origin)
            else:
                yield IngestResult(item.id, IngestStatus.QUEUED, " ".join(item.notes), item.origin)


def enqueue_submission(queue: DocumentQueue, arguments: dict[str, Any]) -> None:
    """Add the document that `arguments` describe, or list the reason that they are invalid."""
    try:
        document = _build_document_from_message(arguments)
    except Exception as error:  # If it propagated, the message would block all later ones.
        cause = error if isinstance(error, InputError) else "It could not be read."
        id = ascii(f"{arguments.get('source', '')}:{arguments.get('id', '')}")[1:-1][:200]
        queue.park_invalid_input(id, f"{cause} Correct it and send it again.")
    else:
        queue.add([document])


def consume_intake(queue: DocumentQueue, limit: int | None, submit: Callable[[dict[str, Any]], None]) -> None:
    """Call `submit` with the arguments of the oldest `limit` messages that other programs have sent."""
    for raw_message in consume_messages(queue.broker, limit):
        try:
            submit(decode_submit_arguments(raw_message))
        except (InputError, TypeError) as error:
            cause = error if isinstance(error, InputError) else "The task does not accept its arguments."
            digest = hashlib.sha256(ascii(raw_message).encode()).hexdigest()[:8]
            queue.park_invalid_input(f"message-{digest}", f"{cause} Correct it and send it again.")


def load_batch(
    queue: DocumentQueue, keys: Sequence[str], extract: ExtractFunction[Extraction], store: Store
) -> list[IngestResult]:
    """Load the documents of `keys` as `ingest` does. Raise `BatchError` only if one of them is at fault."""
    _probe_database(store)  # If the database blocks until the task's time limit, no attempt has started.
    with queue.run_attempt(keys) as documents:
        try:
            results = list(load_documents(documents, extract, store, confirm=True))
        except (UnavailableError, OSError):
            raise
        except Exception as error:
            _probe_database(store)
            # The message of any other exception may quote the document.
            cause = str(error) if isinstance(error, TalentGraphError) else "an internal error."
            queue.fail_attempt(keys, f"Loading it failed on the last of three attempts: {cause}")
            raise BatchError(
                "batch_failed",
                "A batch of {count} failed with {cause}.",
                count=len(documents),
                cause=type(error).__name__,
            ) from None
        for result in results:
            if result.status is IngestStatus.FAILED:
                queue.park_invalid_input(result.id, result.reason)
    # An erased person's CV is skipped, and its text must not stay on Redis's disk.
    pairs = zip(documents, results, strict=True)
    if any(
        document.kind is DocumentKind.CV and result.status is IngestStatus.SKIPPED
        for document, result in pairs
    ):
        queue.broker.rewrite_append_only_file()
    return results


def _probe_database(store: Store) -> None:
    store.write_under_lock(load_query("probe_write", __package__))


def _build_document_from_message(arguments: dict[str, Any]) -> Document:
    try:
        message = SubmitArguments.model_validate(arguments)
    except ValidationError as error:
        detail = error.errors()[0]
        raise InputError(
            "invalid_message_field",
            "The message's {field} is not valid: {cause}.",
            field=detail["loc"][0],
            cause=detail["msg"].lower(),
        ) from None
    document = make_document(
        message.kind,
        f"{message.source}:{message.id}",
        message.text,
        title=message.title,
        name=message.name,
        fields={**message.fields, "record_id": message.id},
        origin=SUBMIT_TASK,
        applied_to=message.applied_to,
    )
    return replace(document, read_at=message.read_at)
