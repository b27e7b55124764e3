"""Selects the CV that a correction or a decision is about, so that it stays with that CV after a split."""

from collections.abc import Callable

from talentgraph.graph.corrections import apply_corrections, find_applicable_corrections
from talentgraph.graph.document_keys import parse_document_id
from talentgraph.graph.store import Store
from talentgraph.pipeline.deduplication.clustering import sort_distinct_versions
from talentgraph.pipeline.submissions.repository import list_node_submissions, read_extractions
from talentgraph.records import Extraction


def resolve_submission_key(
    store: Store, node: str, given_id: str, is_subject: Callable[[Extraction], bool] = lambda _: True
) -> str:
    """Return the key of the submission of `node` that the user means.

    That is the one whose own id is `given_id`, or else the newest for which `is_subject` holds, or else the
    newest, which supplies the name that the user sees. The id of `node` itself names all of them.
    """
    members = list_node_submissions(store.read, [node])
    keys = [version.key for version in sort_distinct_versions(members)] if members else []
    if len(keys) < 2:
        return node
    for member in members:
        if member.key != node and given_id in (parse_document_id(member.key), member.record_id):
            return member.key
    extractions = read_extractions(store.read, keys)
    corrections = find_applicable_corrections(store.read, extractions)
    subject_keys = (
        key for key in keys if is_subject(apply_corrections(extractions[key], corrections, [key]))
    )
    return next(subject_keys, keys[0])
