"""Writes and deletes `Ad` and `Candidate` nodes, with their entities, careers and edges."""

import json
import time
from collections.abc import Collection, Iterable, Sequence
from datetime import date
from itertools import compress
from typing import Any, NamedTuple

from more_itertools import flatten

from talentgraph.career import Position, count_months_worked
from talentgraph.graph.document_keys import make_document_key, parse_document_id, parse_document_kind
from talentgraph.graph.embeddings.storage import embed_documents
from talentgraph.graph.place_properties import build_place_properties
from talentgraph.graph.schema import EDGE_TYPES
from talentgraph.graph.search_properties import build_search_properties, select_negated_mentions
from talentgraph.graph.store import Row, Transaction, load_query
from talentgraph.nlp.structure.facts import find_entity_positions
from talentgraph.pipeline.deduplication.match_keys import compute_repost_hash
from talentgraph.pipeline.submissions.career_writer import (
    CareerRows,
    DetachedNodes,
    build_career_rows,
    detach_careers,
    list_career_entities,
    prune_career_nodes,
    write_careers,
)
from talentgraph.pipeline.submissions.entity_writer import merge_entities
from talentgraph.records import (
    DocumentKind,
    Entity,
    EntityEdge,
    Extraction,
    Mention,
    RequirementClause,
    serialize_clauses,
)
from talentgraph.text.fields import build_field_properties
from talentgraph.text.organizations import make_organization_key

# The source's fields that become properties of their own. All are kept in the `fields` property.
_PUBLIC_FIELDS = {
    "record_id",
    "board",
    "company",
    "location",
    "url",
    "posted",
    "expires",
    "pay",
    "category",
    "email",
    "phone",
}


class DocumentNode(NamedTuple):
    """All that is written for one document. Deriving it is slow, and needs no lock."""

    extraction: Extraction
    properties: Row
    entities: list[Entity]
    edges: dict[str, list[Any]]
    """The property values of the edge to each entity key, in the order of `create_entity_edges`."""
    career: CareerRows

    @property
    def key(self) -> str:
        return make_document_key(self.extraction.document.kind, self.extraction.document.id)

    @property
    def kind(self) -> DocumentKind:
        return self.extraction.document.kind


def derive_document_node(extraction: Extraction) -> DocumentNode:
    edges, entity_positions = extraction.edges, find_entity_positions(extraction)
    months = {
        indexes: count_months_worked(extraction.career.positions[index] for index in indexes) or None
        for indexes in set(entity_positions.values())
    }
    return DocumentNode(
        extraction,
        _build_properties(extraction, edges),
        [*(edge.entity for edge in edges), *list_career_entities(extraction)],
        {
            edge.entity.key: _list_edge_values(edge, extraction, months[entity_positions[edge.entity.key]])
            for edge in edges
        },
        build_career_rows(extraction, entity_positions),
    )


def write_document_nodes(tx: Transaction, nodes: Sequence[DocumentNode]) -> None:
    """Replace the properties, entity edges and career of each of `nodes`."""
    if not nodes:
        return
    detached = detach_careers(tx, [node.key for node in nodes])
    entity_ids = merge_entities(tx, flatten(node.entities for node in nodes))
    previous = tx.run(
        load_query("write_document_nodes", __package__),
        documents=[{"key": node.key, "kind": node.kind, "properties": node.properties} for node in nodes],
        now=time.time(),
        today=str(date.today()),
    )
    document_ids = {row["key"]: row["element_id"] for row in previous}
    edge_rows = [
        {
            "element_id": document_ids[node.key],
            "type": EDGE_TYPES[node.kind],
            "edges": [[entity_ids[key], values] for key, values in node.edges.items()],
        }
        for node in nodes
    ]
    tx.run(load_query("create_entity_edges", __package__), documents=edge_rows)
    write_careers(tx, [node.career for node in nodes])
    _prune_nodes_and_link_reposts(tx, previous, detached, [node.properties.get("posting") for node in nodes])
    for kind in DocumentKind:
        embed_documents(tx, kind, [node.properties["id"] for node in nodes if node.kind is kind])


def delete_document_nodes(tx: Transaction, keys: Collection[str]) -> None:
    if keys:
        rows = [{"kind": parse_document_kind(key), "id": parse_document_id(key)} for key in keys]
        detached = detach_careers(tx, keys)
        previous = tx.run(load_query("delete_document_nodes", __package__), documents=rows)
        _prune_nodes_and_link_reposts(tx, previous, detached)


def encode_features(extraction: Extraction) -> str:
    # Importing the encoders is slow, and most commands write nothing.
    from talentgraph.nlp.judging.encoding import encode_document

    return encode_document(extraction).to_property()


def update_graph_revision(tx: Transaction) -> None:
    tx.run(load_query("update_revision", __package__))


def _prune_nodes_and_link_reposts(
    tx: Transaction, previous: Sequence[Row], detached: DetachedNodes, postings: Iterable[str | None] = ()
) -> None:
    """Delete unused nodes and link re-posts. `previous` has each node's former entities and posting."""
    update_graph_revision(tx)
    prune_career_nodes(tx, detached)
    if entity_keys := {*detached.entities, *(key for row in previous for key in row["entities"])}:
        tx.run(load_query("delete_unused_entities", __package__), keys=list(entity_keys))
    if changed_postings := {*postings, *(row["posting"] for row in previous)} - {None}:
        tx.run(load_query("link_reposts", __package__), postings=list(changed_postings))


def _build_properties(extraction: Extraction, edges: Sequence[EntityEdge]) -> Row:
    document = extraction.document
    is_ad = document.kind is DocumentKind.AD
    properties = {
        "title": document.title,
        **{name: value for name, value in document.fields.items() if name in _PUBLIC_FIELDS},
        **(_build_ad_properties(extraction) if is_ad else _build_cv_properties(extraction)),
        **extraction.facts.to_properties(),
        "id": document.id,
        "text": document.text,
        "fields": json.dumps(dict(document.fields), ensure_ascii=False, sort_keys=True),
        "origin": document.origin,
        "digest": document.digest,
        "tagger": extraction.tagger,
        "features": encode_features(extraction),
    }
    denials = [] if is_ad else _select_disclaimed_mentions(extraction)
    properties |= build_search_properties(properties, (edge.entity.phrase for edge in edges), denials)
    return properties | build_place_properties(properties)


def _build_ad_properties(extraction: Extraction) -> Row:
    return {
        "posting": compute_repost_hash(extraction.document),
        "clauses": serialize_clauses(extraction.clauses),
    }


def _select_disclaimed_mentions(cv: Extraction) -> list[Mention]:
    """Return the mentions that search ignores. An unfinished degree or an expired licence is still found."""
    return [
        mention
        for mention in select_negated_mentions(cv.mentions)
        if any(start < mention.end and mention.start < end for start, end, _ in cv.career.qualifiers)
    ]


def _build_cv_properties(cv: Extraction) -> Row:
    document, position = cv.document, cv.career.latest_position or Position()
    employer = position.employer if make_organization_key(position.employer or "") else None
    company = document.fields.get("company") or employer
    return {
        **build_field_properties(document.fields),
        "name": document.name,
        "title": document.title or position.title or "",
        **({"company": company} if company else {}),
        "updated": cv.career.updated,
    }


def _list_edge_values(edge: EntityEdge, extraction: Extraction, months: int | None) -> list[Any]:
    is_ad = extraction.document.kind is DocumentKind.AD
    return [
        list(compress(edge.starts, edge.ends)),
        list(filter(None, edge.ends)),
        len(edge.starts),
        edge.proficiency,
        _find_required_years(edge, extraction.clauses) if is_ad else None,
        *((edge.need, edge.choice) if is_ad else (None, None, edge.last_used, months)),
    ]


def _find_required_years(edge: EntityEdge, clauses: Sequence[RequirementClause]) -> float | None:
    """Return the most years of the clauses that mention the entity of `edge` and have its need."""
    return max(
        (
            clause.years
            for clause in clauses
            if clause.years
            and clause.need is edge.need
            and any(clause.start <= start < clause.end for start in edge.starts)
        ),
        default=None,
    )
