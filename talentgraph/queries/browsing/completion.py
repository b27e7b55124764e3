"""Autocompletion of entities, organizations, credentials and documents."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Literal, TypeAlias

from talentgraph.graph.store import Store, load_query
from talentgraph.nlp.grouping import list_candidate_keys
from talentgraph.queries.career_lookup import find_credentials, find_organizations
from talentgraph.queries.entity_lookup import EntityFinder
from talentgraph.queries.search.fulltext import build_caption_query
from talentgraph.records import DocumentKind
from talentgraph.text.normalization import fold_for_search

CareerNodeType: TypeAlias = Literal["organization", "credential"]


@dataclass(frozen=True, slots=True)
class Suggestion:
    id: str
    """A document's id, or the key of an entity or organization."""
    name: str
    detail: str


def suggest_entities(store: Store, text: str, label: str, limit: int) -> list[Suggestion]:
    keys = list_candidate_keys(text) if text.strip() else []
    prefix = fold_for_search(text).lower().strip()
    corrected_keys = EntityFinder(store).find_corrected_keys(keys, f"(?:^| ){re.escape(prefix)}")
    rows = store.read(
        load_query("suggest_entities", __package__),
        prefix=prefix,
        label=label,
        keys=keys,
        corrected_keys=corrected_keys,
        limit=limit,
    )
    return [Suggestion(**row) for row in rows]


def suggest_career_nodes(store: Store, text: str, type: str, limit: int) -> list[Suggestion]:
    find_nodes = find_organizations if type == "organization" else find_credentials
    nodes = find_nodes(store, text.strip(), is_prefix=True, limit=limit)
    return [Suggestion(node.key, node.name, f"{type} · {node.degree}") for node in nodes]


def suggest_documents(store: Store, text: str, kind: DocumentKind, limit: int) -> list[Suggestion]:
    rows = store.read(
        load_query("suggest_documents", __package__),
        words=fold_for_search(text).lower().split(),
        query=build_caption_query(text),
        kind=kind,
        limit=limit,
    )
    # Only the id distinguishes two documents with the same name and detail.
    counts = Counter((row["name"], row["detail"]) for row in rows)
    for row in rows:
        if counts[row["name"], row["detail"]] > 1:
            row["detail"] += f" · {row['id']}"
    return [Suggestion(**row) for row in rows]
