"""Reads and writes submissions: the documents as they were loaded, one for each id.

An `Ad` or `Candidate` node shows one or more submissions, with the user's corrections applied. Each
submission keeps its extraction as it was made, so any merge or correction can be undone without the tagger.
"""

import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from pydantic import TypeAdapter

from talentgraph.career import Career
from talentgraph.errors import NotFoundError
from talentgraph.facts import Facts
from talentgraph.graph.document_keys import make_document_key, parse_document_id, parse_document_kind
from talentgraph.graph.pseudonyms import compute_pseudonym
from talentgraph.graph.store import QueryRunner, Row, Store, Transaction, load_query
from talentgraph.pipeline.deduplication.match_keys import (
    has_explicit_id,
    hash_content,
    hash_text,
    hash_text_without_title,
    make_email_key,
    make_phone_key,
)
from talentgraph.records import Document, DocumentKind, Extraction, Mention, PropertyValue, RequirementClause
from talentgraph.text.person_names import make_name_key


@dataclass(frozen=True, slots=True)
class _StoredExtraction:
    """The JSON form of an `Extraction`."""

    document: Document
    mentions: tuple[Mention, ...]
    facts: dict[str, PropertyValue] = field(default_factory=dict)
    profile: tuple[float, ...] = ()
    tagger: str = ""
    clauses: tuple[RequirementClause, ...] = ()
    career: Career = field(default_factory=Career)


_EXTRACTION = TypeAdapter(_StoredExtraction)
_DERIVED_PROPERTIES = ("extraction", "pseudonym")


@dataclass(frozen=True, slots=True)
class Submission:
    key: str
    digest: str
    content: str
    """The hash that all copies of the document share."""
    has_own_id: bool
    first_read_at: float
    received_at: float
    """When this version was first read."""
    read_at: float
    """When this version was last read."""
    record_id: str | None = None
    person: str | None = None
    """This, `email` and `phone` are match keys."""
    email: str | None = None
    phone: str | None = None
    text_hash: str | None = None
    body_hash: str | None = None
    """These two identify an ad when its text is pasted."""
    source_key: str | None = None
    """The key that it was loaded under, if an unrelated document already had that key."""
    source_digest: str | None = None
    """The digest before a user's edit. Loading that version again keeps the edit."""
    latest_job: str | None = None
    owner: str | None = None
    """The key of the name that the structure model found. `person` is known before extraction."""
    updated: str | None = None
    """The CV's own date."""
    tagger: str | None = None
    node: str | None = None
    """The key of the node that it belongs to."""
    shown: bool = False
    """Whether that node has this submission's text."""
    is_new: bool | None = None
    """Set until the check for alerts has covered this content."""

    @classmethod
    def from_document(cls, document: Document) -> Self:
        record_id = document.fields.get("record_id")
        is_cv = document.kind is DocumentKind.CV
        return cls(
            make_document_key(document.kind, document.id),
            document.digest,
            hash_content(document),
            has_own_id=has_explicit_id(document),
            first_read_at=document.read_at,
            received_at=document.read_at,
            read_at=document.read_at,
            record_id=None if record_id is None else str(record_id),
            person=make_name_key(document.name),
            email=make_email_key(document) if is_cv else None,
            phone=make_phone_key(document) if is_cv else None,
            text_hash=None if is_cv else hash_text(document.text),
            body_hash=None if is_cv else hash_text_without_title(document),
        )

    def with_extraction(self, extraction: Extraction) -> Self:
        latest_job = max((job.start for job in extraction.facts.jobs), default=None)
        career, document = extraction.career, extraction.document
        owner = make_name_key(career.name or "") if document.is_name_inferred else None
        return replace(
            self, tagger=extraction.tagger, latest_job=latest_job, owner=owner, updated=career.updated or None
        )

    @property
    def loaded_key(self) -> str:
        return self.source_key or self.key

    @property
    def node_key(self) -> str:
        return self.node or self.key

    @property
    def contacts(self) -> list[str]:
        return [contact for contact in (self.email, self.phone) if contact]

    @property
    def arrival_order(self) -> tuple[float, str]:
        return self.first_read_at, self.key


_SUBMISSION = TypeAdapter(Submission)


def parse_submission(properties: Row) -> Submission:
    return Submission(
        **{name: value for name, value in properties.items() if name not in _DERIVED_PROPERTIES}
    )


def parse_submissions(rows: Iterable[Row]) -> dict[str, Submission]:
    return {row["s"]["key"]: parse_submission(row["s"]) for row in rows}


def find_submissions(run: QueryRunner, keys: Collection[str]) -> dict[str, Submission]:
    return parse_submissions(run(load_query("find_submissions", __package__), keys=list(keys)))


def require_submissions(run: QueryRunner, keys: Collection[str]) -> dict[str, Submission]:
    """Like `find_submissions`, but raise if another writer has deleted one of `keys`."""
    submissions = find_submissions(run, keys)
    if missing_keys := set(keys) - submissions.keys():
        id = parse_document_id(min(missing_keys))
        raise NotFoundError("document_deleted", "{id} is no longer in the graph; load it again.", id=id)
    return submissions


def find_submissions_by_source_key(run: QueryRunner, keys: Collection[str]) -> dict[str, Submission]:
    """Return the submissions that were loaded under `keys`, whichever key each is stored under."""
    rows = run(load_query("find_keys_by_source_key", __package__), keys=list(keys))
    return find_submissions(run, [*keys, *(row["key"] for row in rows)])


def list_node_submissions(run: QueryRunner, nodes: Collection[str]) -> list[Submission]:
    rows = run(load_query("list_node_submissions", __package__), nodes=list(nodes))
    return [parse_submission(row["s"]) for row in rows]


def stream_submissions(store: Store) -> Iterator[Submission]:
    """Yield every submission, in arrival order."""
    return (parse_submission(row["s"]) for row in store.stream(load_query("list_submissions", __package__)))


def find_node_keys(run: QueryRunner, keys: Collection[str]) -> set[str]:
    """Return the keys of the nodes that the submissions `keys` belong to."""
    return {submission.node_key for submission in find_submissions(run, keys).values()}


def find_entity_holders(run: QueryRunner, entity_keys: Iterable[str | None]) -> set[str]:
    """Return the keys of the ads and candidates that have an edge to one of `entity_keys`."""
    rows = run(load_query("find_documents_with_entities", __package__), keys=list(filter(None, entity_keys)))
    return {row["key"] for row in rows}


def find_ad_by_text(store: Store, text: str) -> str | None:
    """Return the id of a stored ad that has `text`, with or without its title."""
    rows = store.read(load_query("find_ad_by_text", __package__), hash=hash_text(text))
    return rows[0]["id"] if rows else None


def read_extractions(run: QueryRunner, keys: Collection[str]) -> dict[str, Extraction]:
    """Return the extractions of `keys` as the tagger made them, without corrections."""
    extractions = {}
    for row in run(load_query("read_extractions", __package__), keys=list(keys)) if keys else ():
        stored = _EXTRACTION.validate_json(zlib.decompress(row["extraction"]))
        document = replace(stored.document, read_at=row["received_at"])
        facts = Facts.from_properties(stored.facts)
        extractions[row["key"]] = Extraction(
            document, stored.mentions, facts, stored.profile, stored.tagger, stored.clauses, stored.career
        )
    return extractions


def serialize_extraction(extraction: Extraction) -> bytes:
    facts = extraction.facts.to_properties()
    stored = _StoredExtraction(
        extraction.document,
        extraction.mentions,
        facts,
        extraction.profile,
        extraction.tagger,
        extraction.clauses,
        extraction.career,
    )
    serialized = _EXTRACTION.dump_json(
        stored, exclude={"document": {"read_at", "applied_to", "original_file"}}, exclude_defaults=True
    )
    return zlib.compress(serialized, level=1)


def save_submissions(
    tx: Transaction,
    submissions: Iterable[Submission],
    extractions: Mapping[str, Extraction],
    serialize: Callable[[Extraction], bytes] = serialize_extraction,
) -> None:
    """Save `submissions`. One that has no entry in `extractions` keeps its stored extraction."""
    rows = [_SUBMISSION.dump_python(submission) for submission in submissions]
    for row in rows:
        if parse_document_kind(row["key"]) is DocumentKind.CV:
            row["pseudonym"] = compute_pseudonym(row["key"], row["first_read_at"])
        if extraction := extractions.get(row["key"]):
            row["extraction"] = serialize(extraction)
    if rows:
        tx.run(load_query("save_submissions", __package__), rows=rows)


def mark_submissions_stale(tx: Transaction, keys: list[str] | None) -> None:
    """Mark the submissions `keys`, or all if it is `None`, for retagging."""
    tx.run(load_query("mark_submissions_stale", __package__), keys=keys)
