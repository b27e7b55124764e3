"""Applies a recruiter's `must`, `nice` and `ignore` to an ad's requirements."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from talentgraph.errors import InputError
from talentgraph.graph.store import Store
from talentgraph.nlp.grouping import entity_for, list_candidate_keys
from talentgraph.queries.entity_lookup import find_entities_by_name
from talentgraph.queries.matching.ads import AdFeatures
from talentgraph.queries.matching.requirements import DraftRequirement, draft_requirements
from talentgraph.queries.matching.results import Preferences
from talentgraph.records import Entity, EntityEdge, EntityKey, Need

WordingParser = Callable[[str], Sequence[DraftRequirement]]
"""Reads a requirement in a recruiter's own words."""


class MarkedAd(NamedTuple):
    drafts: list[DraftRequirement]
    edges: list[EntityEdge]
    """The ad's entities, without the ignored ones and with the added ones."""


def apply_marks(
    store: Store, ad: AdFeatures, preferences: Preferences, parse_wording: WordingParser
) -> MarkedAd:
    """A mark names a requirement of `ad`, or entities, or else is a new requirement in its own words."""
    drafts, edges = draft_requirements(ad), {edge.entity.key: edge for edge in ad.edges}
    original_drafts, marks = list(drafts), dict[str, str]()
    for mark in ("must", "nice", "ignore"):
        for text in getattr(preferences, mark):
            for marked in _resolve_mark(store, ad, original_drafts, mark, text, parse_wording):
                entities = marked.options if marked.is_entity_choice else ()
                for key, name in [(entity.key, entity.name) for entity in entities] or [
                    (marked.id, marked.name)
                ]:
                    if marks.setdefault(key, mark) != mark:
                        raise InputError(
                            "conflicting_marks",
                            "{name} is marked both {first_mark} and {second_mark}; choose one.",
                            name=name,
                            first_mark=marks[key],
                            second_mark=mark,
                        )
                drafts = [
                    remaining
                    for draft in drafts
                    if draft.id != marked.id and (remaining := _subtract_entities(draft, entities, mark))
                ]
                if mark == "ignore":
                    edges = {key: edge for key, edge in edges.items() if edge.entity not in entities}
                else:
                    edges = {entity.key: EntityEdge(entity, [], []) for entity in marked.options} | edges
                    need = Need.REQUIRED if mark == "must" else Need.PREFERRED
                    drafts.append(replace(marked, need=need, mark=mark))
    return MarkedAd(drafts, list(edges.values()))


def _resolve_mark(
    store: Store,
    ad: AdFeatures,
    drafts: Sequence[DraftRequirement],
    mark: str,
    text: str,
    parse_wording: WordingParser,
) -> Sequence[DraftRequirement]:
    wording = " ".join(text.split())
    if named := [
        draft for draft in drafts if text == draft.id or wording.casefold() == draft.name.casefold()
    ]:
        return named[:1]
    entities_by_key = {edge.entity.key: edge.entity for edge in ad.edges}
    names = [wording] if wording in entities_by_key else re.split(r"\|| or ", wording)
    # One name can be both a skill and a field, and the mark applies to both.
    in_ad = [
        [entities_by_key[k] for k in (name, *list_candidate_keys(name)) if k in entities_by_key]
        for name in names
    ]
    if mark == "ignore" and not all(in_ad):
        raise InputError(
            "ignored_entity_not_in_ad",
            "The ad does not ask for {name}, so there is nothing to ignore.",
            name=names[in_ad.index([])],
        )
    groups = [
        entities or _find_stored_entities(store, name) for name, entities in zip(names, in_ad, strict=True)
    ]
    if all(groups):
        entities = [entity for group in groups for entity in group]
        proficiencies = (edge.proficiency for edge in ad.edges if edge.entity in entities)
        return [DraftRequirement.from_entities(entities, next(proficiencies, None))]
    # A single unknown word is more likely a typing error than a requirement.
    if " " not in (name := names[groups.index([])]) and all(" " not in name for name in names):
        raise InputError(
            "marked_entity_not_found", "No ad or CV in the graph names {name}; check its spelling.", name=name
        )
    return parse_wording(wording)


def _find_stored_entities(store: Store, name: str) -> list[Entity]:
    return [
        Entity(
            key,
            stored_name,
            entity_for(EntityKey.parse(key).label, base_name or stored_name).level,
            base_name,
        )
        for key, stored_name, base_name in find_entities_by_name(store, name)[:1]
    ]


def _subtract_entities(
    draft: DraftRequirement, entities: Collection[Entity], mark: str
) -> DraftRequirement | None:
    """Return what is left of `draft` once `entities` have `mark`."""
    keys = {entity.key for entity in entities}
    others = [option for option in draft.options if option.key not in keys]
    if draft.mark or len(others) == len(draft.options):
        return draft
    if not draft.is_entity_choice:
        # "5+ years of Python" still counts beside a must of Python.
        if mark == "must":
            return draft
        return (
            replace(draft, criterion=draft.criterion.remove_entities(entities), options=tuple(others))
            if others
            else None
        )
    # A must of Python also settles "Python or R".
    if mark != "ignore" or not others:
        return None
    return replace(DraftRequirement.from_entities(others), need=draft.need, importance=draft.importance)
