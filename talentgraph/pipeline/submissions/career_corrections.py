"""Applies the corrections that add, change or remove an entry of a career."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import date
from typing import Any

from talentgraph.career import NO_SPAN, Career, CareerEntry, Credential, Education, Position, PositionDates
from talentgraph.facts import PRESENT
from talentgraph.graph.corrections import Correction, CorrectionAction
from talentgraph.nlp.structure.claims import mark_unheld_mentions
from talentgraph.nlp.structure.linking import link_career_to_entities
from talentgraph.pipeline.submissions.career_union import is_same_entry
from talentgraph.records import Extraction, Mention, Need

EMPTY_ENTRIES: dict[str, CareerEntry] = {
    "position": Position(),
    "education": Education(),
    "credential": Credential(""),
}
# The span of each value that names an entity.
_SPAN_NAMES = {"title": "title_span", "degree": "degree_span", "field": "field_span", "name": "name_span"}


def get_entry_values(entry: CareerEntry) -> dict[str, Any]:
    """Return the values that a correction can set. Dates have the precision that the CV states."""
    match entry:
        case Position(title, employer, location, dates):
            end = PRESENT if dates.is_current else dates.end
            return {
                "title": title,
                "employer": employer,
                "location": location,
                "start": dates.start,
                "end": end,
            }
        case Education(degree, field, school, status):
            return {"degree": degree, "field": field, "school": school, "status": status, "end": entry.end}
        case Credential(name, status):
            return {"name": name, "status": status, "year": entry.year}


def apply_entry_corrections(extraction: Extraction, corrections: Iterable[Correction]) -> Extraction:
    """Apply `corrections`, which must have an `entry_kind`. One whose entry is gone has no effect."""
    for correction in corrections:
        extraction = _apply_entry_correction(extraction, correction)
    return mark_unheld_mentions(extraction)


def _apply_entry_correction(extraction: Extraction, correction: Correction) -> Extraction:
    empty_entry = EMPTY_ENTRIES[str(correction.entry_kind)]
    new_values = json.loads(correction.new_values or "{}")
    old_values = json.loads(correction.old_values) if correction.old_values else new_values
    today = str(date.fromtimestamp(correction.made_at))
    # A later CV or model may word the entry differently, or find one that the user had to add.
    described = _link_entry_to_entities(
        extraction, _replace_entry_values(empty_entry, old_values, today), ()
    ).career.entries[0]
    entries = list(extraction.career.entries)
    matches = [entry for entry in entries if get_entry_values(entry) == old_values]
    matches += [entry for entry in entries if is_same_entry(entry, described)]
    if not matches:
        if correction.action is not CorrectionAction.ADD_ENTRY:
            return extraction
        entries.append(empty_entry)
    old = matches[0] if matches else empty_entry

    mentions, own_mentions = list(extraction.mentions), []
    for name in get_entry_values(old).keys() & _SPAN_NAMES:
        named_mentions = _find_mentions_in_entry_value(extraction, old, name)
        own_mentions += [mention for mention in named_mentions if mention.end and name not in new_values]
        mentions = [mention for mention in mentions if not any(mention is named for named in named_mentions)]
    index = entries.index(old)
    del entries[index]
    if correction.action is not CorrectionAction.REMOVE_ENTRY:
        linked = _link_entry_to_entities(
            extraction, _replace_entry_values(old, new_values, today), own_mentions
        )
        entries.insert(index, new := linked.career.entries[0])
        need = Need.REQUIRED if isinstance(new, Position) or new.is_held else Need.NOT_NEEDED
        mentions += [replace(mention, need=need) for mention in linked.mentions]
    return replace(
        extraction,
        mentions=tuple(sorted(mentions, key=lambda mention: mention.start)),
        career=_replace_entries(extraction.career, entries),
        # `years` is derived again, unless the CV states it.
        facts=replace(extraction.facts, years=None)
        if isinstance(old, Position) and old.months
        else extraction.facts,
    )


def _find_mentions_in_entry_value(extraction: Extraction, entry: CareerEntry, name: str) -> list[Mention]:
    """Return the mentions that the value `name` of `entry` accounts for."""
    start, end = span = getattr(entry, _SPAN_NAMES[name])
    if span != NO_SPAN:
        return [mention for mention in extraction.mentions if start < mention.end and mention.start < end]
    alone = _replace_entry_values(
        EMPTY_ENTRIES[type(entry).__name__.lower()], {name: getattr(entry, name)}, ""
    )
    entities = {mention.entity for mention in _link_entry_to_entities(extraction, alone, ()).mentions}
    return [mention for mention in extraction.mentions if not mention.end and mention.entity in entities][:1]


def _replace_entry_values(entry: CareerEntry, values: Mapping[str, Any], today: str) -> CareerEntry:
    """Return `entry` with `values`. Dates that a user sets are resolved as of `today`."""
    if not (isinstance(entry, Position) and values.keys() & {"start", "end"}):
        return replace(entry, **values)
    others = get_entry_values(entry) | dict(values)
    start, end = others.pop("start"), others.pop("end")
    dates = PositionDates(start, is_current=True) if end == PRESENT else PositionDates(start, end)
    return replace(entry, months=None, **others).with_dates(dates, today)


def _link_entry_to_entities(
    extraction: Extraction, entry: CareerEntry, mentions: Iterable[Mention]
) -> Extraction:
    """Return an extraction of only `entry` and `mentions`, with the entities that `entry` names."""
    career = _replace_entries(Career(), [entry])
    return link_career_to_entities(Extraction(extraction.document, tuple(mentions), career=career))


def _replace_entries(career: Career, entries: list[CareerEntry]) -> Career:
    return replace(
        career,
        positions=tuple(entry for entry in entries if isinstance(entry, Position)),
        educations=tuple(entry for entry in entries if isinstance(entry, Education)),
        credentials=tuple(entry for entry in entries if isinstance(entry, Credential)),
    )
