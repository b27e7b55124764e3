"""What matching reads of an ad, whether it is stored or not."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from talentgraph.errors import NotFoundError
from talentgraph.graph.store import Row, Store, load_query
from talentgraph.records import (
    Entity,
    EntityEdge,
    Extraction,
    Mention,
    Need,
    RequirementClause,
    deserialize_clauses,
)


@dataclass(frozen=True, slots=True)
class AdFeatures:
    id: str
    company: str
    title: str
    text: str
    language: str | None
    years: float | None
    seniority: str | None
    clauses: Sequence[RequirementClause]
    edges: Sequence[EntityEdge]

    @classmethod
    def from_extraction(cls, extraction: Extraction) -> Self:
        document, facts = extraction.document, extraction.facts
        return cls(
            *(document.id, str(document.fields.get("company", "")), document.title, document.text),
            *(facts.language, facts.years, facts.seniority),
            *(extraction.clauses, _sort_edges(extraction.edges)),
        )

    @property
    def mentions(self) -> list[Mention]:
        mentions = (
            Mention(start, end, edge.entity, proficiency=edge.proficiency)
            for edge in self.edges
            for start, end in zip(edge.starts, edge.ends, strict=True)
            if end
        )
        return sorted(mentions, key=lambda mention: mention.start)


def read_ad(store: Store, id: str) -> AdFeatures:
    for ad in read_ads(store, [id]):
        return ad
    raise NotFoundError("document_just_removed", "{id} has just been removed.", id=id)


def read_ads(store: Store, ids: Sequence[str]) -> list[AdFeatures]:
    return list(map(_parse_ad, store.read(load_query("read_ads", __package__), ids=list(ids))))


def _parse_ad(row: Row) -> AdFeatures:
    edges = [
        EntityEdge(Entity(*entity), starts, ends, Need(need), choice, proficiency)
        for entity, starts, ends, need, choice, proficiency in row["edges"]
    ]
    parsed: Row = {"clauses": deserialize_clauses(row["clauses"]), "edges": _sort_edges(edges)}
    return AdFeatures(**row | parsed)


def _sort_edges(edges: Sequence[EntityEdge]) -> list[EntityEdge]:
    return sorted(edges, key=lambda edge: (edge.starts[:1] or [0], edge.entity.key))
