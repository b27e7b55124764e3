"""Reads the inputs of `extract` and `ingest`, and loads or queues them."""

import os
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, groupby
from pathlib import Path
from typing import Any

from more_itertools import flatten

from talentgraph.api.context import AppContext
from talentgraph.api.queue import QueueManager
from talentgraph.errors import InputError
from talentgraph.records import Document, DocumentKind, Extraction, IngestResult

DocumentInput = str | os.PathLike[str] | Document
DocumentInputs = DocumentInput | Iterable[DocumentInput]


def read_inputs(
    context: AppContext,
    inputs: DocumentInputs,
    kind: DocumentKind | str,
    source: str | None,
    columns: Mapping[str, str] | None,
    encoding: str | None = None,
    keep_originals: bool = False,
) -> Iterator[Document | IngestResult]:
    """Yield the documents in `inputs` one at a time, and a result for each input that has none."""
    from talentgraph.ingest.files import read_files

    kind = DocumentKind.from_name(kind)
    items = [inputs] if isinstance(inputs, str | os.PathLike | Document) else inputs
    for are_documents, group in groupby(items, lambda item: isinstance(item, Document)):
        if are_documents:
            yield from (_try_normalize_document(item) for item in group if isinstance(item, Document))
            continue
        names = [os.fspath(item) for item in group if not isinstance(item, Document)]
        urls = [name for name in names if name.lower().startswith(("http://", "https://"))]
        if urls and kind != DocumentKind.AD:
            raise InputError("cv_url", "Only ads are read from an address; save the CVs as files first.")
        yield from read_files(
            [Path(name) for name in names if name not in urls],
            kind,
            source=source,
            columns=columns,
            encoding=encoding,
            keep_originals=keep_originals,
        )
        for url in urls:
            from talentgraph.ingest.boards import fetch_board_listing

            yield from fetch_board_listing(url, context.settings, source=source).items


def extract_items(
    context: AppContext, items: Iterable[Document | IngestResult]
) -> Iterator[Extraction | IngestResult]:
    """Replace each document among `items` by its extraction, without a database."""
    from talentgraph.pipeline.loading import extract_batches, split_into_batches

    return flatten(extract_batches(split_into_batches(items), context.submit_extraction, context.lookahead))


def convert_to_json_resume(result: Extraction | IngestResult) -> dict[str, Any] | IngestResult:
    from talentgraph.nlp.structure.resume import render_json_resume

    return result if isinstance(result, IngestResult) else render_json_resume(result)


def load_or_enqueue_items(
    context: AppContext, items: Iterator[Document | IngestResult], queue: QueueManager | None
) -> Iterator[IngestResult]:
    """Load the documents among `items`, or submit them to `queue`, and yield one result for each item."""
    # Inputs that fail before any document is found must not start a database.
    for first in items:
        if isinstance(first, Document):
            break
        yield first
    else:
        return
    items = chain([first], items)
    results = queue.submit(items) if queue else context.load_documents(items)
    with context.progress("Queueing" if queue else "Loading") as advance:
        for result in results:
            yield result
            advance(1)


def _try_normalize_document(document: Document) -> Document | IngestResult:
    from talentgraph.ingest.documents import normalize_document

    try:
        return normalize_document(document)
    except InputError as error:
        return IngestResult.from_error(document.id, error, document.origin)
