"""Keeps the names, file names and ids of erased people out of import reports."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from talentgraph.graph.document_keys import make_document_key
from talentgraph.graph.store import Store, load_query
from talentgraph.pipeline.loading import split_into_batches
from talentgraph.pipeline.submissions.batch_writer import find_results_needing_no_write
from talentgraph.pipeline.submissions.repository import find_submissions
from talentgraph.records import Document, DocumentKind, IngestResult, IngestStatus

_LOADED_STATUSES = (IngestStatus.ADDED, IngestStatus.UPDATED, IngestStatus.UNCHANGED, IngestStatus.DUPLICATE)


def anonymize_result(result: IngestResult) -> IngestResult:
    return IngestResult(
        "", result.status, "The details are withheld, because they may name a forgotten person."
    )


def anonymize_erased_cvs(
    items: Iterable[Document | IngestResult], store: Store
) -> Iterator[Document | IngestResult]:
    """Replace each CV that the graph would skip by a result with no `id` or `origin`."""
    skipped: list[Document] = []
    for batch in split_into_batches(items):
        results = iter(
            find_results_needing_no_write(store, [item for item in batch if isinstance(item, Document)])
        )
        for item in batch:
            if isinstance(item, IngestResult):
                # A repeat of a skipped CV, or the e-mail that it was attached to.
                is_related = any(
                    cv.id == item.id or cv.origin.startswith(f"{item.origin}/") for cv in skipped
                )
                yield anonymize_result(item) if is_related else item
            elif (result := next(results)) and result.status is IngestStatus.SKIPPED:
                skipped.append(item)
                yield replace(result, id="", origin="")
            else:
                yield item


def redact_cv_report(results: Sequence[IngestResult], started_at: float, store: Store) -> list[IngestResult]:
    """If anyone was erased after `started_at`, identify only the CVs that are still in the graph.

    An erasure keeps no name, so any other line, reason or parameter could be about that person.
    """
    if store.read(load_query("get_last_erasure_time", __package__))[0]["erased_at"] < started_at:
        return list(results)
    keys = [make_document_key(DocumentKind.CV, result.id) for result in results]
    stored = find_submissions(store.read, keys)
    return [
        IngestResult(result.id, result.status, origin=result.origin)
        if result.status in _LOADED_STATUSES and key in stored
        else anonymize_result(result)
        for key, result in zip(keys, results, strict=True)
    ]
