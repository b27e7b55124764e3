"""Derives a CV's facts, and the date of each mention, from its career."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from talentgraph.career import Career, Position, count_months_worked, parse_month_index
from talentgraph.facts import PRESENT, Job
from talentgraph.records import Extraction, Mention, Need

# The current job of a CV that was older than this when it was read ends at the CV's date.
_MAX_PRESENT_AGE_MONTHS = 12


def derive_career_facts(extraction: Extraction) -> Extraction:
    """Set `years`, `level`, `jobs` and each `last_used`. Without durations, `facts.years` is kept."""
    career = extraction.career
    read_month = parse_month_index(str(date.fromtimestamp(extraction.document.read_at)))

    def format_end(position: Position) -> str:
        end = position.end or ""
        is_present = position.is_current and read_month - parse_month_index(end) <= _MAX_PRESENT_AGE_MONTHS
        return PRESENT if is_present else end

    mentions, ends = [], list(map(format_end, career.positions))
    for mention, indexes in find_mention_positions(career, extraction.mentions):
        last_used = max(map(ends.__getitem__, indexes), default="") or None
        mentions.append(mention if mention.last_used == last_used else replace(mention, last_used=last_used))
    dated_positions = sorted(filter(lambda item: item.month_range, career.positions), key=Position.get_period)
    facts = replace(
        extraction.facts,
        years=round(count_months_worked(career.positions) / 12, 1) or extraction.facts.years,
        level=max((m.entity.level or 0 for m in mentions if m.need is Need.REQUIRED), default=0) or None,
        jobs=tuple(Job(item.title_key or "", item.start or "", format_end(item)) for item in dated_positions),
    )
    return replace(extraction, mentions=tuple(mentions), facts=facts)


def get_candidate_name(extraction: Extraction) -> str:
    """Prefer the name that a column or a caller gives to the model's, and that to the rules of `ingest`."""
    document = extraction.document
    return ("" if document.is_name_inferred else document.name) or extraction.career.name or document.name


def find_mention_positions(career: Career, mentions: Sequence[Mention]) -> list[tuple[Mention, set[int]]]:
    """Pair each mention with the indexes of the positions that show it.

    A mention without a span can only be their title.
    """
    pairs = [(mention, set[int]()) for mention in mentions]
    claims = sorted((pair for pair in pairs if pair[0].need is Need.REQUIRED), key=lambda pair: pair[0].start)
    located = [pair for pair in claims if pair[0].end]
    unlocated = [pair for pair in claims if not pair[0].end]
    starts = [mention.start for mention, _ in located]
    for index, position in enumerate(career.positions):
        shown = [pair for pair in unlocated if pair[0].entity.key == position.title_key]
        for start, end in (position.text_span, *position.other_spans):
            shown += located[bisect_left(starts, start) : bisect_left(starts, end)]
        for _, indexes in shown:
            indexes.add(index)
    return pairs


def find_entity_positions(extraction: Extraction) -> dict[str, frozenset[int]]:
    """Return, for each entity key, the indexes of the positions that show it."""
    indexes_by_key: dict[str, frozenset[int]] = {}
    for mention, indexes in find_mention_positions(extraction.career, extraction.mentions):
        indexes_by_key[mention.entity.key] = indexes_by_key.get(mention.entity.key, frozenset()) | indexes
    return indexes_by_key
