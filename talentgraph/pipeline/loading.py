"""Tags documents and writes them to the graph, as a stream, in constant memory."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from typing import TypeVar

from talentgraph.graph.store import Store
from talentgraph.pipeline.submissions.batch_writer import (
    find_results_needing_no_write,
    record_document_reads,
    write_documents,
)
from talentgraph.pipeline.submissions.materialization import PreparedExtraction
from talentgraph.pipeline.submissions.originals import find_unsaved_originals
from talentgraph.records import Document, Extraction, IngestResult

T = TypeVar("T")
ExtractFunction = Callable[[Sequence[Document]], Iterable[T]]
"""It may return before the extractions are made, with an iterator that waits for them."""

MAX_BATCH_DOCUMENTS = 64
MAX_BATCH_CHARACTERS = 400_000
MAX_BATCH_FILE_BYTES = 16_000_000


def load_documents(
    items: Iterable[Document | IngestResult],
    extract: ExtractFunction[Extraction | PreparedExtraction],
    store: Store,
    confirm: bool = False,
    lookahead: int = 0,
) -> Iterator[IngestResult]:
    """Yield one result for each item, in order. Each batch is written while the next is tagged.

    Pass `confirm` where versions of a document can arrive out of order, as they do through a queue.
    """
    batches = (skip_stored_documents(batch, store, confirm) for batch in split_into_batches(items))
    with ThreadPoolExecutor(1) as writer:
        pending_write: Future[list[IngestResult]] | None = None
        for tagged_batch in extract_batches(batches, extract, lookahead):
            if pending_write:
                yield from pending_write.result()
            pending_write = writer.submit(write_batch, tagged_batch, store)
        if pending_write:
            yield from pending_write.result()


def mark_as_applications(
    items: Iterable[Document | IngestResult], ad_id: str | None
) -> Iterator[Document | IngestResult]:
    """Make each document among `items` an application to the ad `ad_id`, unless that is `None`."""
    for item in items:
        if ad_id and isinstance(item, Document):
            item = replace(item, applied_to=(*item.applied_to, ad_id))
        yield item


def split_into_batches(items: Iterable[Document | IngestResult]) -> Iterator[list[Document | IngestResult]]:
    batch, character_count, byte_count = [], 0, 0
    for item in items:
        batch.append(item)
        if isinstance(item, Document):
            character_count += len(item.text)
            byte_count += len(item.original_file.base64) if item.original_file else 0
        if (
            len(batch) == MAX_BATCH_DOCUMENTS
            or character_count >= MAX_BATCH_CHARACTERS
            or byte_count >= MAX_BATCH_FILE_BYTES
        ):
            yield batch
            batch, character_count, byte_count = [], 0, 0
    if batch:
        yield batch


def skip_stored_documents(
    batch: Sequence[Document | IngestResult], store: Store, confirm: bool = False
) -> list[Document | IngestResult]:
    """Replace each document that needs no tagging by its result."""
    documents = [item for item in batch if isinstance(item, Document)]
    needs_write = confirm or any(document.applied_to for document in documents)
    needs_write = needs_write or bool(find_unsaved_originals(store.read, documents))
    results = iter(
        (record_document_reads if needs_write else find_results_needing_no_write)(store, documents)
    )
    return [(next(results) or item) if isinstance(item, Document) else item for item in batch]


def extract_batches(
    batches: Iterable[Sequence[Document | IngestResult]], extract: ExtractFunction[T], lookahead: int
) -> Iterator[list[T | IngestResult]]:
    """Replace each document by its extraction, submitting `lookahead` more batches before awaiting one."""
    submitted: deque[Iterator[T | IngestResult]] = deque()
    for batch in batches:
        submitted.append(_submit_batch(batch, extract))
        if len(submitted) > lookahead:
            yield list(submitted.popleft())
    yield from map(list, submitted)


def _submit_batch(
    batch: Sequence[Document | IngestResult], extract: ExtractFunction[T]
) -> Iterator[T | IngestResult]:
    documents = [item for item in batch if isinstance(item, Document)]
    extractions = iter(extract(documents) if documents else ())
    return (next(extractions) if isinstance(item, Document) else item for item in batch)


def write_batch(
    batch: Sequence[Extraction | PreparedExtraction | IngestResult], store: Store
) -> list[IngestResult]:
    """Replace each extraction by the result of writing it."""
    results = iter(write_documents(store, [item for item in batch if not isinstance(item, IngestResult)]))
    return [item if isinstance(item, IngestResult) else next(results) for item in batch]
