"""Erases candidates from the graph, and exports the data that it holds on one."""

import secrets
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import date, datetime, time, timedelta

from more_itertools import flatten

from talentgraph.graph.corrections import delete_corrections, find_applicable_corrections
from talentgraph.graph.document_keys import make_document_key, parse_document_id
from talentgraph.graph.security.encryption import get_or_create_cipher
from talentgraph.graph.store import Row, Store, Transaction, load_query
from talentgraph.pipeline.alerts.repository import list_candidate_alerts
from talentgraph.pipeline.decisions import list_decision_events
from talentgraph.pipeline.erasure.entity_corrections import find_exclusive_corrections
from talentgraph.pipeline.erasure.tombstones import (
    compute_content_tombstone,
    compute_id_tombstone,
    compute_saved_tombstones,
    find_erasure_records,
    save_tombstones,
)
from talentgraph.pipeline.preferences import list_example_ad_ids
from talentgraph.pipeline.rankings import erase_from_rankings, list_candidate_rankings
from talentgraph.pipeline.submissions.materialization import read_node_extraction, save_and_materialize
from talentgraph.pipeline.submissions.node_writer import delete_document_nodes
from talentgraph.pipeline.submissions.originals import read_originals
from talentgraph.pipeline.submissions.repository import (
    Submission,
    find_node_keys,
    list_node_submissions,
    read_extractions,
)
from talentgraph.records import Document, DocumentKind, Extraction, OriginalFile

_EXPIRY_BATCH_SIZE = 512


@dataclass(frozen=True, slots=True)
class ErasureSubject:
    """Someone to erase: a candidate, a CV that is still in the queue, or one whose erasure is recorded."""

    id: str
    name: str = ""
    queued: Sequence[Document] = field(default=(), repr=False)


@dataclass(frozen=True, slots=True)
class ErasedData:
    """What one erasure removed from the graph."""

    submissions: list[Submission]
    entities: int
    corrections: int


@dataclass(frozen=True, slots=True)
class ErasureResult:
    receipt: str
    erased: ErasedData
    origins: list[str]
    lookalikes: list[str]
    """Candidates that were kept although they may be the same person."""


def erase_person(store: Store, person: ErasureSubject) -> ErasureResult:
    """Save the tombstones and delete `person` in one transaction, so that no writer comes between."""
    key, cipher = make_document_key(DocumentKind.CV, person.id), get_or_create_cipher(store)

    def erase_nodes(tx: Transaction) -> ErasureResult:
        nodes = {key} | find_node_keys(tx.run, [key])
        members = list_node_submissions(tx.run, nodes)
        keys = [member.key for member in members]
        documents = [extraction.document for extraction in read_extractions(tx.run, keys).values()]
        lookalikes = tx.run(
            load_query("find_cvs_with_same_name_or_text", __package__), keys=keys, nodes=list(nodes)
        )
        cvs = [*members, *map(Submission.from_document, person.queued)]
        receipt = None if cvs else find_erasure_receipt(store, person.id)
        if not receipt:
            receipt = _generate_receipt_code()
            record_keys = [make_document_key(DocumentKind.CV, cv.record_id) for cv in cvs if cv.record_id]
            id_tombstones = map(compute_id_tombstone, {key, *keys, *record_keys})
            save_tombstones(
                tx, cipher, receipt, [*flatten(map(compute_saved_tombstones, cvs)), *id_tombstones]
            )
        return ErasureResult(
            receipt,
            delete_candidates(tx, nodes),
            sorted({document.origin for document in (*documents, *person.queued) if document.origin}),
            [parse_document_id(row["node"]) for row in lookalikes],
        )

    return store.run_transaction(erase_nodes)


def erase_expired_candidates(store: Store, days: int) -> list[str]:
    """Erase the candidates with no new content in the last `days`, and return their ids."""
    # Whole days, so that all who expire on one day share one rebuild.
    cutoff = datetime.combine(date.today() - timedelta(days), time()).timestamp()
    cipher = get_or_create_cipher(store)

    def erase_batch(tx: Transaction) -> list[str]:
        rows = tx.run(
            load_query("list_expired_candidates", __package__), before=cutoff, limit=_EXPIRY_BATCH_SIZE
        )
        nodes = [row["node"] for row in rows]
        for node in nodes:
            # Only the same CV is blocked: these people did not request erasure, and may apply again.
            cvs = list_node_submissions(tx.run, [node])
            tombstones = flatten((compute_content_tombstone(cv), compute_id_tombstone(cv.key)) for cv in cvs)
            save_tombstones(tx, cipher, _generate_receipt_code(), tombstones)
        if nodes:
            delete_candidates(tx, nodes)
        return nodes

    erased_ids: list[str] = []
    while nodes := store.run_transaction(erase_batch):
        erased_ids += map(parse_document_id, nodes)
    return erased_ids


def delete_candidates(tx: Transaction, nodes: Collection[str]) -> ErasedData:
    """Delete the candidates `nodes` with their CVs and corrections, and the entities that only they had."""
    members = list_node_submissions(tx.run, nodes)
    applicable = find_applicable_corrections(tx.run, [member.key for member in members])
    corrections = [correction for correction in applicable if correction.document]
    corrections += find_exclusive_corrections(tx.run, members)
    delete_corrections(tx, corrections)
    erase_from_rankings(tx, [member.key for member in members])
    [counts] = tx.run(load_query("begin_erasure", __package__), ids=list(map(parse_document_id, nodes)))
    delete_document_nodes(tx, nodes)
    save_and_materialize(tx, [], {}, deleted=members)
    return ErasedData(members, counts["entities"], len(corrections))


def find_erasure_receipt(store: Store, id: str) -> str | None:
    tombstone = compute_id_tombstone(make_document_key(DocumentKind.CV, id))
    record = find_erasure_records(store.read, store.secret_key, [tombstone]).get(tombstone)
    return record.receipt if record else None


def export_personal_data(store: Store, id: str) -> Row:
    """Return all that the graph holds on the candidate `id`, as plain data."""
    node = make_document_key(DocumentKind.CV, id)

    def read_data(tx: Transaction) -> Row:
        [row] = tx.run(load_query("export_candidate", __package__), id=id)
        members = list_node_submissions(tx.run, [node])
        keys = [member.key for member in members]
        extractions, originals = read_extractions(tx.run, keys), read_originals(tx.run, keys)
        return {
            **row["properties"],
            "entities": row["entities"],
            "career": asdict(read_node_extraction(tx.run, node).career),
            "decisions": row["decisions"],
            "history": list(map(asdict, list_decision_events(tx.run, node))),
            "example_for": list_example_ad_ids(tx.run, node),
            "alerts": list(map(asdict, list_candidate_alerts(tx.run, id))),
            "rankings": list_candidate_rankings(tx.run, keys),
            "cvs": [
                _export_cv(member, extractions[member.key], originals.get(member.key)) for member in members
            ],
            "corrections": [
                asdict(correction) | {"other": correction.other if correction.other in keys else None}
                for correction in find_applicable_corrections(tx.run, keys)
                if correction.document in keys
            ],
        }

    return store.run_transaction(read_data)


def _export_cv(submission: Submission, extraction: Extraction, original: OriginalFile | None) -> Row:
    facts, mentions = extraction.facts.to_properties(), list(map(asdict, extraction.mentions))
    return (
        asdict(submission)
        | asdict(replace(extraction.document, original_file=original))
        | {"facts": facts, "mentions": mentions, "career": asdict(extraction.career)}
    )


def _generate_receipt_code() -> str:
    return secrets.token_hex(5)
