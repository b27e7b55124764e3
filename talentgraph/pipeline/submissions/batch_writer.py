"""Writes a batch of documents in one transaction, and reports the result for each."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from talentgraph.errors import InputError, TalentGraphError
from talentgraph.graph.document_keys import make_document_key, parse_document_id
from talentgraph.graph.security.secret_key import SecretKey
from talentgraph.graph.store import QueryRunner, Store, Transaction, load_query
from talentgraph.pipeline.deduplication.clustering import SubmissionCluster
from talentgraph.pipeline.erasure.tombstones import ErasureRecord, find_blocking_erasures
from talentgraph.pipeline.submissions.applications import record_applications
from talentgraph.pipeline.submissions.id_conflicts import resolve_id_conflicts
from talentgraph.pipeline.submissions.materialization import (
    DerivationCache,
    PreparedExtraction,
    prepare_extraction,
    save_and_materialize,
)
from talentgraph.pipeline.submissions.originals import delete_originals, save_originals
from talentgraph.pipeline.submissions.repository import Submission, find_submissions_by_source_key
from talentgraph.records import (
    Document,
    DocumentKind,
    Extraction,
    IngestResult,
    IngestStatus,
    is_future_timestamp,
)


class _IncomingDocument(NamedTuple):
    document: Document
    """It has the id to store it under."""
    submission: Submission
    erasure: ErasureRecord | None
    """The erasure that blocks it."""


def find_results_needing_no_write(store: Store, documents: Sequence[Document]) -> list[IngestResult | None]:
    """Return the result of each document that needs no write, and `None` for each that must be tagged."""
    stored, batch = _resolve_incoming_documents(store.read, store.secret_key, documents)
    results, pending_keys = [], set()
    for incoming in batch:
        key = incoming.submission.key
        # An earlier version in this batch is about to replace what is stored.
        result = None if key in pending_keys else _get_skip_result(incoming, stored.get(key))
        results.append(result)
        if result is None:
            pending_keys.add(key)
    return results


def record_document_reads(store: Store, documents: Sequence[Document]) -> list[IngestResult | None]:
    """Like `find_results_needing_no_write`, but record each `read_at`, so no older version overwrites it."""
    return _write_items(store, documents, DerivationCache())


def write_documents(
    store: Store, extractions: Sequence[Extraction | PreparedExtraction]
) -> list[IngestResult]:
    """Write `extractions`. Repeating the call, or passing an older version, changes nothing."""
    prepared = [prepare_extraction(each) if isinstance(each, Extraction) else each for each in extractions]
    results = _write_items(store, [each.extraction for each in prepared], DerivationCache(prepared))
    return list(filter(None, results))


def _write_items(
    store: Store, items: Sequence[Extraction | Document], cache: DerivationCache
) -> list[IngestResult | None]:
    return store.run_transaction(partial(_write_batch, store.secret_key, items, cache)) if items else []


def _write_batch(
    secret_key: SecretKey | None,
    items: Sequence[Extraction | Document],
    cache: DerivationCache,
    tx: Transaction,
) -> list[IngestResult | None]:
    documents = [item.document if isinstance(item, Extraction) else item for item in items]
    stored, batch = _resolve_incoming_documents(tx.run, secret_key, documents)
    results = _write_submissions(tx, items, batch, stored, cache)
    # An unchanged CV can apply to another ad.
    cvs = [new.document for new, result in zip(batch, results, strict=True) if result and not new.erasure]
    save_originals(tx, cvs)
    notes = record_applications(tx, cvs)
    return [
        result and _prepend_notes(result, [notes.get((cv.id, name)) for name in cv.applied_to])
        for result, (cv, _, _) in zip(results, batch, strict=True)
    ]


def _write_submissions(
    tx: Transaction,
    items: Sequence[Extraction | Document],
    batch: Sequence[_IncomingDocument],
    stored: Mapping[str, Submission],
    cache: DerivationCache,
) -> list[IngestResult | None]:
    current, extractions, untagged_keys = dict(stored), {}, set()
    results: list[IngestResult | None] = []
    for item, incoming in zip(items, batch, strict=True):
        document, new, erasure = incoming
        old = current.get(new.key)
        result = None if new.key in untagged_keys else _get_skip_result(incoming, old)
        if result and old and not erasure:
            current[new.key] = _update_read_times(old, new)
        elif not result and isinstance(item, Extraction):
            is_edited_cv = old and document.kind is DocumentKind.CV and old.content != new.content
            new = replace(new, is_new=old.is_new if old and not is_edited_cv else True)
            if old:
                result = _make_result(document, IngestStatus.UPDATED)
                new = replace(new, first_read_at=old.first_read_at, node=old.node, shown=old.shown)
            else:
                result = _make_result(document, IngestStatus.ADDED, _format_id_conflict_note(new))
            current[new.key] = new.with_extraction(item)
            extractions[new.key] = item if document is item.document else replace(item, document=document)
        elif not result:
            untagged_keys.add(new.key)
        results.append(result)
    if not (changed := [submission for key, submission in current.items() if submission != stored.get(key)]):
        return results

    delete_originals(tx, extractions.keys() & stored.keys())
    clusters = save_and_materialize(tx, changed, extractions, cache=cache)
    record_keys = [key for key in extractions if key.startswith(DocumentKind.CV) and current[key].has_own_id]
    rows = tx.run(load_query("find_earlier_duplicates", __package__), keys=record_keys) if record_keys else []
    lookalike_ids = {row["key"]: parse_document_id(row["node"]) for row in rows}
    return [
        _adjust_result_for_cluster(result, current[new.key], clusters[new.key], lookalike_ids.get(new.key))
        if result and result.status in (IngestStatus.ADDED, IngestStatus.UPDATED)
        else result
        for result, (_, new, _) in zip(results, batch, strict=True)
    ]


def _resolve_incoming_documents(
    run: QueryRunner, secret_key: SecretKey | None, documents: Sequence[Document]
) -> tuple[dict[str, Submission], list[_IncomingDocument]]:
    """Return the submissions that are stored under the ids of `documents`, and how each would be stored."""
    keys = [make_document_key(document.kind, document.id) for document in documents]
    stored = find_submissions_by_source_key(run, keys)
    resolved = resolve_id_conflicts(run, documents, stored)
    submissions = [
        new if new.key == key else replace(new, source_key=key)
        for key, new in zip(keys, map(Submission.from_document, resolved), strict=True)
    ]
    erasures = find_blocking_erasures(run, secret_key, submissions, stored)
    return stored, list(map(_IncomingDocument, resolved, submissions, erasures))


def _format_id_conflict_note(submission: Submission) -> str:
    if not submission.source_key:
        return ""
    id = parse_document_id(submission.source_key)
    subject = "person" if submission.key.startswith(DocumentKind.CV) else "job"
    return f"The id {id} belongs to a different {subject}, so both are kept."


def _get_skip_result(incoming: _IncomingDocument, old: Submission | None) -> IngestResult | None:
    document, new, erasure = incoming
    if erasure:
        error = InputError(
            "person_erased",
            "This person was forgotten on {date}, under receipt {receipt}.",
            date=erasure.date,
            receipt=erasure.receipt,
        )
        return IngestResult.from_error(document.id, error, document.origin, IngestStatus.SKIPPED)
    if old and new.digest in (old.digest, old.source_digest):
        node_id = parse_document_id(old.node_key)
        if node_id == document.id or old.shown:
            return replace(_make_result(document, IngestStatus.UNCHANGED), id=node_id)
        return _make_result(document, IngestStatus.DUPLICATE, f"It is already stored as part of {node_id}.")
    if old and old.read_at > new.read_at and not is_future_timestamp(old.read_at):
        reason = "A version that was read later is already stored."
        return IngestResult(document.id, IngestStatus.SKIPPED, reason, document.origin)
    return None


def _update_read_times(old: Submission, new: Submission) -> Submission:
    old = replace(old, first_read_at=min(old.first_read_at, new.read_at))
    if old.digest != new.digest:
        return old
    return replace(old, received_at=min(old.received_at, new.read_at), read_at=max(old.read_at, new.read_at))


def _make_result(document: Document, status: IngestStatus, reason: str = "") -> IngestResult:
    return IngestResult(document.id, status, " ".join([reason, *document.notes]).strip(), document.origin)


def _adjust_result_for_cluster(
    result: IngestResult, submission: Submission, cluster: SubmissionCluster, lookalike_id: str | None
) -> IngestResult:
    """Return `result`, adjusted for the role that `submission` has in `cluster`."""
    node_id = parse_document_id(cluster.canonical.key)
    if submission.key == cluster.canonical.key:
        if not lookalike_id:
            return result
        warning = InputError(
            "possible_duplicate", "It looks like {id}, but has an id of its own.", id=lookalike_id
        )
        return _add_warning(result, warning)
    if submission.key == cluster.latest.key:
        warning = InputError("newer_cv_merged", "It is a newer CV of this person.", id=result.id)
        return _add_warning(replace(result, id=node_id, status=IngestStatus.UPDATED), warning)
    is_copy = submission.content in (cluster.canonical.content, cluster.latest.content)
    reason = f"It is a copy of {node_id}." if is_copy else f"It is an older CV of {node_id}."
    return replace(result, status=IngestStatus.DUPLICATE, reason=f"{reason} {result.reason}".strip())


def _prepend_notes(result: IngestResult, notes: Sequence[str | None]) -> IngestResult:
    return replace(result, reason=" ".join(filter(None, (*notes, result.reason))))


def _add_warning(result: IngestResult, warning: TalentGraphError) -> IngestResult:
    # An interface appends its remedy to `reason`, so the warning comes last.
    reason = f"{result.reason} {warning}".strip()
    return replace(result, reason=reason, code=warning.code, parameters=warning.parameters)
