"""Runs an erasure on the graph, the queue and the local store, and writes its receipt."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from talentgraph.api.context import AppContext
from talentgraph.api.queue import QueueManager
from talentgraph.errors import InputError, NotFoundError
from talentgraph.graph.lookup import resolve_document_id
from talentgraph.pipeline.erasure import tombstones, workflow
from talentgraph.pipeline.erasure.rebuild import rebuild_store
from talentgraph.pipeline.erasure.workflow import ErasureResult, ErasureSubject
from talentgraph.pipeline.submissions import repository
from talentgraph.pipeline.submissions.id_conflicts import score_same_document_evidence
from talentgraph.pipeline.submissions.repository import Submission
from talentgraph.records import Document, DocumentKind


@dataclass(frozen=True, slots=True)
class ErasureReceipt:
    """What one erasure removed, and what it could not. Only `receipt` and `date` are kept in the graph."""

    receipt: str
    id: str
    date: str
    cvs: int
    entities: int
    corrections: int
    queued_copies: int
    store_rebuilt: bool
    remains: tuple[str, ...]


def find_erasure_subject(context: AppContext, queue: QueueManager, name: str) -> ErasureSubject:
    """Return the stored, queued or already erased candidate with the id `name`."""
    try:
        id = resolve_document_id(context.store, DocumentKind.CV, name)
    except NotFoundError:
        if queued := _find_queued_cvs(queue, name):
            if any(score_same_document_evidence(queued[0], cv) <= 0 for cv in queued[1:]):
                raise InputError(
                    "ambiguous_queued_id",
                    "The queue has CVs of different people under the id {id}. "
                    "Once they are loaded, each has an id of its own.",
                    id=name,
                ) from None
            return ErasureSubject(queued[0].id, queued[0].name, queued)
        if workflow.find_erasure_receipt(context.store, name):
            # Erasing them again completes an interrupted erasure.
            return ErasureSubject(name)
        raise
    return ErasureSubject(id, workflow.export_personal_data(context.store, id).get("name", ""))


def erase_subjects(
    context: AppContext, queue: QueueManager, subjects: Sequence[ErasureSubject], rebuild: bool
) -> list[ErasureReceipt]:
    results = {subject.id: workflow.erase_person(context.store, subject) for subject in subjects}
    context.match_indexes[DocumentKind.CV].purge_deleted(context.store)
    copy_counts, queue_residue = _purge_erased_from_queue(context, queue)
    store_residue = ""
    if not context.is_local:
        store_residue = (
            "That Neo4j's store files, indexes and transaction logs keep the deleted bytes "
            "until its administrator replaces the store."
        )
    elif rebuild:
        rebuild_store_if_due(context)
    else:
        store_residue = "The store's files keep the deleted bytes until the store is rebuilt."
    return [
        ErasureReceipt(
            result.receipt,
            id,
            date.today().isoformat(),
            cvs=len(result.erased.submissions),
            entities=result.erased.entities,
            corrections=result.erased.corrections,
            queued_copies=copy_counts[result.receipt],
            store_rebuilt=context.is_local and rebuild,
            remains=tuple(filter(None, (store_residue, queue_residue, *_describe_remaining_copies(result)))),
        )
        for id, result in results.items()
    ]


def apply_retention(context: AppContext, queue: QueueManager) -> list[str]:
    if not (days := context.settings.retention_days):
        return []
    if erased_ids := workflow.erase_expired_candidates(context.store, days):
        context.match_indexes[DocumentKind.CV].purge_deleted(context.store)
        _purge_erased_from_queue(context, queue)
    rebuild_store_if_due(context)
    return erased_ids


def rebuild_store_if_due(context: AppContext) -> bool:
    is_due = context.is_local and tombstones.is_rebuild_due(context.store)
    return is_due and rebuild_store(context.local_server, context.store)


def _find_queued_cvs(queue: QueueManager, id: str) -> list[Document]:
    documents = []

    def collect_match(document: Document) -> bool:
        if document.id == id:
            documents.append(document)
        return False

    queue.forget(collect_match)
    return documents


def _purge_erased_from_queue(context: AppContext, queue: QueueManager) -> tuple[Counter[str], str]:
    """Remove every queued CV that has a tombstone. Return their count by receipt, and what may remain."""
    store = context.store
    records = tombstones.list_erasure_records(store)
    removed: set[tuple[str, str, str]] = set()

    def is_erased(document: Document) -> bool:
        submission = Submission.from_document(document)
        if not records.keys() & tombstones.compute_tombstones(submission):  # Most need no query.
            return False
        stored = repository.find_submissions(store.read, [submission.key])
        [record] = tombstones.find_blocking_erasures(store.read, store.secret_key, [submission], stored)
        if record:
            removed.add((record.receipt, document.id, document.digest))
        return bool(record)

    residue = queue.forget(is_erased)
    return Counter(receipt for receipt, _, _ in removed), residue


def _describe_remaining_copies(result: ErasureResult) -> Iterator[str]:
    yield "Backups and exports made before now still hold this person; delete them or make them anew."
    if result.origins:
        yield f"The originals were not touched: {', '.join(result.origins)}."
    if result.lookalikes:
        yield f"These have the same name or text, and were kept: {', '.join(result.lookalikes)}."
