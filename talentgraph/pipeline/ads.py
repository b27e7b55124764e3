"""Edits, closes, reopens and removes stored ads."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date

from talentgraph.errors import InputError
from talentgraph.graph.corrections import delete_corrections, find_applicable_corrections
from talentgraph.graph.document_keys import parse_document_id
from talentgraph.graph.store import QueryRunner, Transaction, load_query
from talentgraph.pipeline.preferences import delete_preferences
from talentgraph.pipeline.submissions.materialization import save_and_materialize
from talentgraph.pipeline.submissions.node_writer import delete_document_nodes, update_graph_revision
from talentgraph.pipeline.submissions.repository import (
    Submission,
    list_node_submissions,
    read_extractions,
    require_submissions,
)
from talentgraph.records import Extraction


def read_ad_extraction(run: QueryRunner, node: str) -> Extraction:
    require_submissions(run, [node])
    return read_extractions(run, [node])[node]


def edit_ad(tx: Transaction, node: str, edited: Extraction, expected_digest: str) -> None:
    """Give the ad the content of `edited`, unless it no longer has `expected_digest`."""
    if require_submissions(tx.run, [node])[node].digest != expected_digest:
        raise InputError("ad_changed", "The ad was changed meanwhile; open it again to see how.")

    def apply_edit(old: Extraction) -> Extraction:
        fields = {name: value for name, value in edited.document.fields.items() if name != "record_id"}
        fields |= {name: value for name, value in old.document.fields.items() if name == "record_id"}
        document = replace(edited.document, id=old.document.id, origin=old.document.origin, fields=fields)
        return replace(edited, document=document)

    _apply_to_all_ad_submissions(tx, node, apply_edit)


def close_ad(tx: Transaction, node: str) -> None:
    tx.run(load_query("close_ad", __package__), id=parse_document_id(node))
    update_graph_revision(tx)


def reopen_ad(tx: Transaction, node: str) -> None:
    """Open the ad, and remove the fields by which the next sync would close it again."""
    fields = read_ad_extraction(tx.run, node).document.fields
    [row] = tx.run(load_query("reopen_ad", __package__), id=parse_document_id(node))
    is_expired = str(fields.get("expires", date.max)) < str(date.today())
    obsolete_names = {
        name for name, holds in (("board", row["is_unlisted"]), ("expires", is_expired)) if holds
    }

    def remove_fields(old: Extraction) -> Extraction:
        kept = {name: value for name, value in old.document.fields.items() if name not in obsolete_names}
        return replace(old, document=replace(old.document, fields=kept))

    if obsolete_names:
        _apply_to_all_ad_submissions(tx, node, remove_fields)
    update_graph_revision(tx)


def remove_ad(tx: Transaction, node: str) -> None:
    """Delete the ad with its history, preferences and corrections. Its candidates stay."""
    for row in tx.run(load_query("find_source_that_lists_ad", __package__), id=parse_document_id(node)):
        raise InputError(
            "ad_still_listed",
            "The source {name} lists this ad and would load it again; close the ad, or remove the source.",
            name=row["name"],
        )
    members = list_node_submissions(tx.run, [node])
    corrections = find_applicable_corrections(tx.run, [member.key for member in members])
    delete_corrections(tx, [correction for correction in corrections if correction.document])
    delete_preferences(tx, node)
    delete_document_nodes(tx, [node])
    save_and_materialize(tx, [], {}, deleted=members)


def _apply_to_all_ad_submissions(
    tx: Transaction, node: str, change: Callable[[Extraction], Extraction]
) -> None:
    """Apply `change` to every copy of the ad, so that they stay one node."""
    members = {member.key: member for member in list_node_submissions(tx.run, [node])}
    extractions = {key: change(old) for key, old in read_extractions(tx.run, members).items()}
    changed = []
    for key, old in members.items():
        new = Submission.from_document(extractions[key].document).with_extraction(extractions[key])
        kept = {
            name: getattr(old, name) for name in ("first_read_at", "source_key", "node", "shown", "is_new")
        }
        changed.append(replace(new, **kept, source_digest=old.source_digest or old.digest))
    save_and_materialize(tx, changed, extractions)
