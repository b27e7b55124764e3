"""Writes and deletes the positions, education, credentials and organizations of documents."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from more_itertools import flatten

from talentgraph.career import Education, Position
from talentgraph.graph.document_keys import make_document_key, parse_document_id, parse_document_kind
from talentgraph.graph.search_properties import fold_title_for_index
from talentgraph.graph.store import Row, Transaction, load_query
from talentgraph.nlp.structure.linking import is_known_credential
from talentgraph.records import DocumentKind, Entity, Extraction
from talentgraph.text.organizations import make_organization_key

_MAX_NAME_CHARS = 200


class DetachedNodes(NamedTuple):
    """The keys of the nodes that lost an edge, and so may now be unused."""

    entities: list[str]
    organizations: list[str]


class CareerRows(NamedTuple):
    """The parameters of the query `write_careers`."""

    cvs: list[Row]
    ads: list[Row]
    organizations: list[Row]
    credentials: list[str]


def detach_careers(tx: Transaction, keys: Collection[str]) -> DetachedNodes:
    """Delete the career nodes and edges of the documents `keys`."""
    ids = {
        kind: [parse_document_id(key) for key in keys if parse_document_kind(key) is kind]
        for kind in DocumentKind
    }
    [row] = tx.run(
        load_query("detach_careers", __package__), ad_ids=ids[DocumentKind.AD], cv_ids=ids[DocumentKind.CV]
    )
    return DetachedNodes(**row)


def list_career_entities(extraction: Extraction) -> list[Entity]:
    """Return the entities that the career links to. One that is not held has no other edge."""
    career = extraction.career
    keys = {item.field_key for item in career.educations} | {item.key for item in career.credentials}
    return [mention.entity for mention in extraction.mentions if mention.entity.key in keys]


def build_career_rows(extraction: Extraction, entity_positions: Mapping[str, Collection[int]]) -> CareerRows:
    document = extraction.document
    cvs = [_build_cv_career_row(extraction, entity_positions)] if extraction.career.entries else []
    company = str(document.fields.get("company", "")) if document.kind is DocumentKind.AD else None
    ads: list[Row] = (
        [{"id": document.id, "organization": row}] if (row := _build_organization_row(company)) else []
    )
    rows = [*ads, *(entry for cv in cvs for entry in cv["entries"])]
    return CareerRows(
        cvs,
        ads,
        organizations=[row["organization"] for row in rows if row["organization"]],
        credentials=list(
            filter(is_known_credential, {mention.entity.key for mention in extraction.mentions})
        ),
    )


def write_careers(tx: Transaction, careers: Sequence[CareerRows]) -> None:
    """Create the career nodes and edges of documents that have none. Their entities must exist."""
    columns = (list(flatten(column)) for column in zip(*careers, strict=True))
    tx.run(load_query("write_careers", __package__), **CareerRows(*columns)._asdict())


def prune_career_nodes(tx: Transaction, detached: DetachedNodes) -> None:
    """Delete the organizations, and remove the `Credential` labels, that no document supports any more."""
    if detached.entities or detached.organizations:
        tx.run(
            load_query("prune_career_nodes", __package__),
            organizations=detached.organizations,
            entities=[key for key in detached.entities if not is_known_credential(key)],
        )


def _build_cv_career_row(extraction: Extraction, entity_positions: Mapping[str, Collection[int]]) -> Row:
    career, id = extraction.career, extraction.document.id
    entity_keys: list[list[str]] = [[] for _ in career.positions]
    for key in sorted(entity_positions):
        for index in entity_positions[key]:
            entity_keys[index].append(key)
    entries = list(map(_build_position_row, career.positions, entity_keys))
    entries += map(_build_education_row, career.educations)
    for index, entry in enumerate(entries):
        entry["properties"]["key"] = f"{make_document_key(DocumentKind.CV, id)}#{index}"
    return {"id": id, "entries": entries, "credentials": list(_build_credential_rows(extraction))}


def _build_position_row(position: Position, entity_keys: list[str]) -> Row:
    names = ("title", "employer", "seniority", "start", "end", "is_current", "months")
    return {
        "is_position": True,
        "properties": {
            **{name: getattr(position, name) for name in names},
            "first_month": min(position.month_range, default=None),
            "last_month": max(position.month_range, default=None),
            "entity_keys": entity_keys,
            "search_title": fold_title_for_index(position.title or ""),
        },
        "entity": position.title_key,
        "organization": _build_organization_row(position.employer),
    }


def _build_education_row(education: Education) -> Row:
    names = ("degree", "field", "school", "level", "status", "end")
    return {
        "is_position": False,
        "properties": {name: getattr(education, name) for name in names},
        "entity": education.field_key,
        "organization": _build_organization_row(education.school),
    }


def _build_credential_rows(extraction: Extraction) -> Iterator[Row]:
    for credential in extraction.career.credentials:
        yield {"entity": credential.key, "properties": {"status": credential.status, "year": credential.year}}


def _build_organization_row(name: str | None) -> Row | None:
    key = make_organization_key(name or "")
    return {"key": key, "name": name[:_MAX_NAME_CHARS]} if name and key else None
