"""Lists of ads and candidates, filtered by facets."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from more_itertools import flatten

from talentgraph.errors import InputError
from talentgraph.graph.store import Store, load_query
from talentgraph.queries.document_table import DocumentTable, Rows
from talentgraph.queries.search.fulltext import build_lucene_query
from talentgraph.queries.search.syntax import Term
from talentgraph.records import DocumentKind, Label
from talentgraph.text.fields import TypedField, parse_custom_fields

PROPERTY_FACETS = {
    DocumentKind.AD: ("status", "company", "remote", "seniority", "contract"),
    DocumentKind.CV: ("place",),
}
MAX_VALUES_PER_FACET = 6
FACET_SAMPLE_SIZE = 100
MAX_COUNTED_DOCUMENTS = 2500
ESTIMATE_SAMPLE_SIZE = 400
LARGE_TABLE_SIZE = 20_000
"""In a larger table, whose searches take longer, no more than twice the sample size is counted exactly."""


@dataclass(frozen=True, slots=True)
class DocumentSummary:
    """One row of a document list. A value that the document does not state is `None`."""

    id: str
    name: str | None
    title: str | None
    company: str | None
    place: str | None
    status: str | None
    posted: str | None
    years: float | None
    email: str | None
    phone: str | None
    skills: list[str]
    """Its most often mentioned technical skills."""
    fields: dict[str, TypedField] = field(default_factory=dict)
    """A candidate's custom fields."""


@dataclass(frozen=True, slots=True)
class Facet:
    key: str
    """`GROUP:VALUE`, which for an entity is its key."""
    group: str
    name: str
    documents: int
    is_estimate: bool = False
    """`documents` is scaled from a sample and has two significant digits, because the list is long."""


@dataclass(frozen=True, slots=True)
class NodeCounts:
    ads: int
    candidates: int
    entities: int


def count_documents_and_entities(store: Store) -> NodeCounts:
    return NodeCounts(**store.read(load_query("count_documents_and_entities", __package__))[0])


def filter_by_facets(table: DocumentTable, rows: Rows, facets: Sequence[str]) -> Rows:
    """Return those of `rows` that have all `facets`."""
    for facet in facets:
        group, _, value = facet.partition(":")
        if group in PROPERTY_FACETS[table.kind]:
            query = load_query("find_documents_by_property", __package__)
            mask = table.read_mask(query, name=group, value=value, phrase=build_lucene_query(Term(value)))
        elif group in list(Label):
            mask = table.find_entity_holders([facet])
        else:
            raise InputError(
                "facet_invalid",
                "{facet} is not a facet; write GROUP:VALUE, with one of {choices}.",
                facet=facet,
                choices=", ".join([*Label, *PROPERTY_FACETS[table.kind]]),
            )
        rows = rows[mask[rows]]
    return rows


def read_summaries(store: Store, kind: DocumentKind, ids: Sequence[str]) -> list[DocumentSummary]:
    rows = store.read(load_query("read_summaries", __package__), kind=kind, ids=list(ids))
    for row in rows:
        row["fields"] = parse_custom_fields(kind, json.loads(row["fields"] or "{}"))
    summaries = {row["id"]: DocumentSummary(**row) for row in rows}
    return [summaries[id] for id in ids if id in summaries]


def count_facets(table: DocumentTable, rows: Rows) -> list[Facet]:
    """Return the most frequent facet values of `rows`. A smaller sample selects the entities to count."""
    max_count = 2 * ESTIMATE_SAMPLE_SIZE if len(table) > LARGE_TABLE_SIZE else MAX_COUNTED_DOCUMENTS
    is_estimate = len(rows) > max_count
    ids = table.get_ids(rows[:: math.ceil(len(rows) / ESTIMATE_SAMPLE_SIZE)] if is_estimate else rows)
    store, property_names = table.store, PROPERTY_FACETS[table.kind]
    parameters = {"kind": table.kind, "ids": ids, "limit": MAX_VALUES_PER_FACET}
    read_counts = partial(store.read, names=property_names, sample_size=FACET_SAMPLE_SIZE, **parameters)
    queries = (load_query(name, __package__) for name in ("count_entity_facets", "count_property_facets"))
    counts = list(flatten(store.read_executor.map(read_counts, queries)))
    for count in counts if is_estimate else ():
        estimate = count["documents"] * len(rows) / len(ids)
        count["documents"] = min(int(float(f"{estimate:.2g}")), len(rows))
    group_order = [*Label, *property_names]
    return sorted(
        (Facet(**count, is_estimate=is_estimate) for count in counts),
        key=lambda facet: (group_order.index(facet.group), -facet.documents, facet.key),
    )
