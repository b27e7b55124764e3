"""Backs up and restores this product's nodes and edges. Other nodes of the database are not changed."""

import time
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from talentgraph.graph.backup.file_format import BackupSummary, read_backup, verify_backup, write_backup
from talentgraph.graph.backup.transfer import (
    NodeRecord,
    NumberedNode,
    OutgoingEdges,
    count_elements,
    enumerate_node_records,
    stream_nodes_and_edges,
    write_batch,
    write_graph,
)
from talentgraph.graph.document_keys import make_document_key
from talentgraph.graph.security.encryption import find_cipher, get_or_create_cipher
from talentgraph.graph.security.tokens import list_revoked_digests, revoke_tokens
from talentgraph.graph.store import RESTORE_DELAY_SECONDS, Store, Transaction, load_query
from talentgraph.pipeline.erasure.tombstones import (
    compute_id_tombstone,
    compute_tombstones,
    list_erasure_records,
)
from talentgraph.pipeline.erasure.workflow import delete_candidates
from talentgraph.pipeline.migrations.runner import (
    FORMAT_VERSION,
    apply_migrations,
    create_schema,
    drop_schema,
    read_unique_properties,
)
from talentgraph.pipeline.submissions.repository import Submission, parse_submission
from talentgraph.progress import Progress, ProgressCallback
from talentgraph.records import DocumentKind

# These two describe one database and what runs on it, and not the graph.
_BACKED_UP_LABELS = {
    label: name for label, name in read_unique_properties().items() if label not in ("TalentGraph", "Lease")
}
_PRESERVED_LABELS = frozenset({"Erasure", "Token", "TokenRevocation", "AuditRecord"})
"""A restore keeps the stored nodes of these labels, and adds the backup's."""
_REPLACED_LABELS = {
    label: name for label, name in _BACKED_UP_LABELS.items() if label not in _PRESERVED_LABELS
}
_LAST_FORMAT_WITHOUT_REVOCATIONS = 8
_SPACE_CHECK_INTERVAL = 500
MIN_NODES_FOR_DEFERRED_INDEXES = 50_000
"""Building an index at once is faster than updating it for each batch, but costs seconds in any graph."""


@dataclass(frozen=True, slots=True)
class BackupIndex:
    """What a restore must know of a backup before it writes the first node."""

    summary: BackupSummary
    submissions: list[Submission]
    erasure_receipts: set[str | None]
    revoked_digests: list[str]


def create_backup(
    store: Store, file: Path, progress: Progress, require_free_space: Callable[[], None]
) -> BackupSummary:
    """Write the graph to `file`. Writers wait meanwhile, so the file is a consistent snapshot."""
    with store.hold_lock(load_query("acquire_write_lock")), progress("Backing up") as advance:
        cipher = find_cipher(store.read, store.secret_key)

        def read_items() -> Iterator[NodeRecord | OutgoingEdges]:
            for index, item in enumerate(stream_nodes_and_edges(store, _BACKED_UP_LABELS)):
                if index % _SPACE_CHECK_INTERVAL == 0:
                    require_free_space()
                if cipher and isinstance(item, NodeRecord):
                    yield NodeRecord(item.labels, cipher.decrypt_node(*item))
                else:
                    yield item
                advance(count_elements(item))

        return write_backup(file, read_items(), FORMAT_VERSION)


def has_replaceable_data(store: Store) -> bool:
    return bool(store.read(load_query("has_replaceable_data", __package__), labels=_REPLACED_LABELS))


def index_backup(file: Path) -> BackupIndex:
    """Read all of `file`, and raise unless it can be restored."""
    submissions, receipts, digests = [], set(), []

    def index_node(node: NodeRecord) -> None:
        if "Submission" in node.labels and "extraction" in node.properties:
            submissions.append(parse_submission(node.properties))
        elif "Erasure" in node.labels:
            receipts.add(node.properties.get("receipt"))
        elif "TokenRevocation" in node.labels:
            digests.append(node.properties["digest"])

    summary = verify_backup(file, FORMAT_VERSION, ("Submission", "Erasure", "TokenRevocation"), index_node)
    return BackupIndex(summary, submissions, receipts, digests)


def restore_backup(store: Store, file: Path, index: BackupIndex, progress: Progress) -> int:
    """Replace the graph, and return the number of candidates that were omitted because they were erased.

    The `restoring` flag keeps other connections out until the migrations and erasures are applied.
    """
    summary, cipher = index.summary, get_or_create_cipher(store)
    predates_revocations = summary.graph_format <= _LAST_FORMAT_WITHOUT_REVOCATIONS
    with (
        store.hold_lock(load_query("transfer/lock_restore")),
        progress("Restoring", summary.nodes + summary.edges) as advance,
    ):
        store.run_transaction(lambda tx: tx.run(load_query("begin_restore", __package__)))
        time.sleep(RESTORE_DELAY_SECONDS)
        erased_nodes = _find_erased_candidates(store, index)
        revoke_tokens(store, index.revoked_digests)
        revoked_digests = list_revoked_digests(store)
        # Such a backup's token that the graph lacks may have been revoked without a record.
        skips_tokens = predates_revocations and bool(
            store.read(load_query("has_unrecorded_revocations", __package__))
        )
        erased_keys = erased_nodes | {cv.key for cv in index.submissions if cv.node_key in erased_nodes}
        withheld: list[NumberedNode | OutgoingEdges] = []

        def is_revoked(node: NodeRecord) -> bool:
            is_token = "Token" in node.labels
            return is_token and (skips_tokens or node.properties.get("digest") in revoked_digests)

        def read_items() -> Iterator[NumberedNode | OutgoingEdges]:
            withheld_numbers: set[int] = set()
            for item in enumerate_node_records(read_backup(file)):
                if isinstance(item, OutgoingEdges):
                    is_withheld = item.start in withheld_numbers
                    edges = [edge for edge in item.edges if is_withheld or edge[1] in withheld_numbers]
                    if edges:
                        withheld.append(OutgoingEdges(item.start, edges))
                    yield item
                elif _belongs_to_submissions(item.node, erased_keys):
                    withheld_numbers.add(item.number)
                    withheld.append(item)
                elif not is_revoked(item.node):
                    yield item._replace(node=NodeRecord(item.node.labels, cipher.encrypt_node(*item.node)))

        def erase_withheld_nodes(tx: Transaction) -> None:
            # Their nodes exist only inside this transaction, so no Bolt client can read them.
            write_batch(tx.run, withheld, dict(element_ids))
            delete_candidates(tx, erased_nodes)

        if summary.nodes >= MIN_NODES_FOR_DEFERRED_INDEXES:
            drop_schema(store, {*_REPLACED_LABELS, "Common"})
        element_ids = _replace_nodes(store, read_items(), advance)
        create_schema(store)  # An interrupted restore may have dropped it too.
        apply_migrations(store, summary.graph_format)
        if erased_nodes:
            store.run_transaction(erase_withheld_nodes)
        store.write(load_query("end_restore", __package__), has_unrecorded_revocations=predates_revocations)
    return len(erased_nodes)


def _find_erased_candidates(store: Store, index: BackupIndex) -> set[str]:
    """Return the backup's candidates that later erasures cover, but no lookalike with an id of its own."""
    records = list_erasure_records(store)
    tombstones = {
        tombstone for tombstone, record in records.items() if record.receipt not in index.erasure_receipts
    }
    return {
        submission.node_key
        for submission in index.submissions
        if tombstones
        and tombstones.intersection(compute_tombstones(submission))
        and (not submission.has_own_id or compute_id_tombstone(submission.key) in tombstones)
    }


def _belongs_to_submissions(node: NodeRecord, keys: Collection[str]) -> bool:
    """Return whether `node` is a candidate, entry, submission, file or correction of `keys`."""
    properties = node.properties
    if "Candidate" in node.labels:
        return make_document_key(DocumentKind.CV, properties.get("id", "")) in keys
    if {"Position", "Education"}.intersection(node.labels):
        return properties.get("key", "").rpartition("#")[0] in keys
    if "Correction" in node.labels:
        return properties.get("document") in keys or properties.get("other") in keys
    if "OriginalChunk" in node.labels:
        return properties.get("submission") in keys
    return "Submission" in node.labels and properties.get("key") in keys


def _replace_nodes(
    store: Store, items: Iterator[NumberedNode | OutgoingEdges], advance: ProgressCallback
) -> dict[int, str]:
    """Make the replaced labels hold only `items`, and return the element id of each node number."""
    with store.open_session() as session:
        for query in ("clear_replaced_edges", "clear_replaced_nodes"):
            Transaction(session).run(load_query(query, __package__), labels=_REPLACED_LABELS)
    remaining: dict[tuple[str, Any], str] = {
        (row["label"], row["key"]): row["element_id"]
        for row in store.stream(load_query("read_unique_keys", __package__), labels=_BACKED_UP_LABELS)
    }

    def match_remaining_nodes() -> Iterator[NumberedNode | OutgoingEdges]:
        for item in items:
            if isinstance(item, OutgoingEdges):
                yield item
                continue
            labels, properties = item.node
            keys = [
                (label, properties.get(name)) for label in labels if (name := _BACKED_UP_LABELS.get(label))
            ]
            element_id = next((remaining[key] for key in keys if key in remaining), None)
            if element_id is None or _PRESERVED_LABELS.isdisjoint(labels):
                yield item._replace(element_id=element_id)

    element_ids = write_graph(store, match_remaining_nodes(), advance)
    replaced_ids = {element_id for (label, _), element_id in remaining.items() if label in _REPLACED_LABELS}
    obsolete_ids = replaced_ids.difference(element_ids.values())
    store.write(load_query("delete_nodes", __package__), element_ids=list(obsolete_ids))
    return element_ids
