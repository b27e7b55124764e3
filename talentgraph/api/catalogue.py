"""Runs catalogue queries. The judge decides the rows of `skill_gap`, so that they agree with `why`."""

from collections.abc import Mapping
from typing import Any

from talentgraph.api.context import AppContext
from talentgraph.api.matching import Matcher, Stored
from talentgraph.api.preferences import resolve_preferences
from talentgraph.graph.store import Row
from talentgraph.queries.catalogue import CatalogueQuery
from talentgraph.queries.catalogue.execution import run_catalogue_query
from talentgraph.records import Label


def run_named_query(context: AppContext, query: CatalogueQuery, arguments: Mapping[str, Any]) -> list[Row]:
    rows = run_catalogue_query(context.store, query, arguments)
    if query.name != "skill_gap":
        return rows
    related_names = {row["missing"]: row["related"] for row in rows}
    return _list_unmet_requirements(Matcher(context), arguments["ad"], arguments["candidate"], related_names)


def _list_unmet_requirements(
    matcher: Matcher, ad_id: str, candidate_id: str, related_names: Mapping[str, list[str]]
) -> list[Row]:
    """`related_names` has, by requirement, the candidate's entities that the graph links to it."""
    ad, cv = matcher.resolve_ad(Stored(ad_id)), matcher.resolve_cv(Stored(candidate_id))
    match = matcher.explain_pair(ad, cv, resolve_preferences(matcher, ad))
    rows: list[Row] = [
        {
            "missing": gap.requirement,
            "type": next((label.value for label in Label if gap.entity.startswith(f"{label}:")), None),
            "need": gap.need.value,
            "related": related_names.get(gap.requirement) or ([gap.via] if gap.via else []),
        }
        for gap in sorted((*match.related, *match.missing), key=lambda gap: gap.requirement)
    ]
    return sorted(rows, key=lambda row: (row["need"], row["type"] or ""), reverse=True)
