"""Readable names for the submissions that corrections and merges refer to by key."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import PurePath

from talentgraph.graph.document_keys import parse_document_id
from talentgraph.graph.store import Store
from talentgraph.pipeline.submissions.repository import find_submissions, read_extractions
from talentgraph.records import DocumentKind


@dataclass(frozen=True, slots=True)
class SubmissionCaption:
    kind: DocumentKind
    node_id: str
    """The id of the ad or candidate that it is part of."""
    name: str
    origin: str
    """The file and line that it was read from, without the directory."""
    received_at: float


def read_submission_captions(store: Store, keys: Collection[str]) -> dict[str, SubmissionCaption]:
    submissions, captions = find_submissions(store.read, keys), {}
    for key, extraction in read_extractions(store.read, submissions).items():
        document, submission = extraction.document, submissions[key]
        origin = PurePath(document.origin).name
        name = document.name or document.title or origin or document.id
        node_id = parse_document_id(submission.node_key)
        captions[key] = SubmissionCaption(document.kind, node_id, name, origin, submission.received_at)
    return captions
