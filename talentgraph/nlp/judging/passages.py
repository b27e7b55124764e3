"""Splits a CV into the passages that can be evidence, each with its role in the career."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from talentgraph.career import NO_SPAN, Career, Credential, Position, TextSpan
from talentgraph.nlp.judging.durations import find_brief_work
from talentgraph.nlp.judging.record import MAX_POSITIONS, Group, rank_proficiency
from talentgraph.nlp.parsing.dates import YEARS, parse_year_count
from talentgraph.nlp.redaction.masking import mask_personal_data
from talentgraph.records import Entity, Extraction, Label, Mention, Need
from talentgraph.text.sentences import find_sentence_spans
from talentgraph.text.spans import mask_spans

_MAX_HEADING_WORDS = 3
_MIN_ABBREVIATION_LENGTH = 3
_CLAUSE_BOUNDARY = re.compile(r"[,;]| (?:and|but|until|except|apart from) ")
_YEAR_WORD = re.compile(r"\b(?:year|decade)s?\b", re.IGNORECASE)
_START = attrgetter("start")
_GROUPS_BY_SECTION = {"skills": Group.SKILLS, "interests": Group.BASIC, "credentials": Group.CREDENTIAL}


class Passage(NamedTuple):
    span: TextSpan
    group: int
    text: str
    entities: Sequence[Entity] = ()
    status: str = "held"
    year: int = 0
    """The year in which a credential expired, if it is stated."""

    @property
    def stated_years(self) -> float:
        """The 8 of "8 years of payroll", or else 0."""
        found = YEARS.search(text) if "year" in (text := self.text.lower()) or "yr" in text else None
        return (found and parse_year_count(found)) or 0


def sort_positions(career: Career) -> list[Position]:
    """Return the latest `MAX_POSITIONS` positions, latest first. Undated ones follow in text order."""
    return sorted(career.positions, key=lambda position: -position.month_range.stop)[:MAX_POSITIONS]


def split_passages(extraction: Extraction) -> list[Passage]:
    """Return the passages by group. They have no employer, school or place, and no personal detail."""
    career = extraction.career
    masked_text = mask_personal_data(extraction.document, career)
    mentions = sorted(extraction.mentions, key=_START)
    records = list(_list_record_passages(career, mentions, masked_text))
    text = mask_spans(masked_text, career.identity_spans)
    # What a record qualifies must not also count as a plain claim of its sentence.
    qualified_spans = [
        *(record.span for record in records if record.status != "held" or record.group == Group.LANGUAGE),
        *(span for education in career.educations for span in (education.degree_span, education.field_span)),
    ]
    plain_text, positions = mask_spans(text, qualified_spans), sort_positions(career)
    claims = [mention for mention in mentions if plain_text[mention.start : mention.end].strip()]
    sentences, section_starts = [], {section.start for section in career.sections}
    for start, end, is_brief in _split_at_brief_work(
        _split_at_entries(find_sentence_spans(masked_text), career), text, positions
    ):
        entities = _select_entities(claims, (start, end))
        is_heading = (
            start in section_starts and not entities and len(text[start:end].split()) <= _MAX_HEADING_WORDS
        )
        # The years of the whole job do not apply to brief work.
        group = _classify_sentence(start, entities, career, [] if is_brief else positions)
        if not is_heading and group is not None:
            status = "brief" if is_brief else "held"
            sentences.append(Passage((start, end), group, plain_text[start:end], entities, status))
    return sorted([*records, *sentences], key=lambda passage: passage.group)


def _split_at_entries(sentences: Iterable[TextSpan], career: Career) -> Iterator[TextSpan]:
    """Split a sentence that lists several jobs, so that each one's words count only for its own years."""
    entry_starts = sorted(
        {entry.text_span[0] for entry in career.entries if not isinstance(entry, Credential)}
    )
    for start, end in sentences:
        inner_starts = entry_starts[bisect_left(entry_starts, start + 1) : bisect_left(entry_starts, end)]
        yield from pairwise([start, *inner_starts, end])


def _split_at_brief_work(
    sentences: Iterable[TextSpan], text: str, positions: Sequence[Position]
) -> Iterator[tuple[int, int, bool]]:
    """Yield each span, and whether it is of brief work. A clause on the years before that is split off."""
    for start, end in sentences:
        sentence = text[start:end]
        job_months = next((each.month_range for each in positions if each.contains_offset(start)), range(0))
        offset = find_brief_work(sentence, job_months)
        if offset and (years := _YEAR_WORD.search(sentence, 0, offset)):
            boundaries = [each.end() for each in _CLAUSE_BOUNDARY.finditer(sentence, years.end(), offset)]
            if boundaries:
                yield start, (start := start + boundaries[-1]), False
        yield start, end, offset is not None


def _list_record_passages(career: Career, mentions: Sequence[Mention], text: str) -> Iterator[Passage]:
    for index, position in enumerate(sort_positions(career)):
        entities = _select_entities(mentions, position.title_span)
        yield Passage(position.title_span, Group.TITLE + index, position.title or "", entities)
    for education in career.educations:
        spans = [span for span in (education.degree_span, education.field_span) if span != NO_SPAN]
        yield Passage(
            (min(spans)[0], max(spans)[1]) if spans else NO_SPAN,
            Group.EDUCATION + (education.level or 0) if education.is_held else Group.NOT_HELD,
            f"{education.degree or ''} {education.field or ''}",
            [entity for span in spans for entity in _select_entities(mentions, span)],
            "held" if education.is_held else str(education.status),
        )
    for credential in career.credentials:
        yield Passage(
            credential.text_span,
            Group.CREDENTIAL if credential.is_held else Group.NOT_HELD,
            f"{text[slice(*credential.text_span)] or credential.name}, {_abbreviate_name(credential.name)}",
            _select_entities(mentions, credential.name_span),
            credential.status,
            credential.year or 0,
        )
    for start, end, status in career.qualifiers:
        group = Group.BASIC if status == "basic" else Group.DISCLAIMED
        yield Passage((start, end), group, text[start:end], _select_entities(mentions, (start, end)), status)
    for mention in mentions:
        span, entity = (mention.start, mention.end), mention.entity
        if mention.need is Need.NOT_NEEDED:
            yield Passage(span, Group.DISCLAIMED, text[mention.start : mention.end], [entity], "removed")
        elif entity.label is Label.LANGUAGE:
            yield Passage(span, Group.LANGUAGE + rank_proficiency(mention.proficiency), "", [entity])
        elif span == NO_SPAN:
            yield Passage(
                span, Group.SKILLS if entity.level is None else Group.EDUCATION + entity.level, "", [entity]
            )


def _abbreviate_name(name: str) -> str:
    """Return the "RRT" of "Registered Respiratory Therapist", or nothing for a name of fewer words."""
    initials = "".join(word[0] for word in name.split() if word.istitle())
    return initials if len(initials) >= _MIN_ABBREVIATION_LENGTH else ""


def _classify_sentence(
    start: int, entities: Sequence[Entity], career: Career, positions: Sequence[Position]
) -> int | None:
    """Return the group of the sentence at `start`, or None if it is about someone else."""
    section = next(
        (section.kind for section in career.sections if section.start <= start < section.end), None
    )
    for index, position in enumerate(positions):
        if position.contains_offset(start):
            return Group.DUTY + index
    if section == "references":
        return None
    if level := max((entity.level or 0 for entity in entities), default=0):
        return Group.EDUCATION + level
    return Group.HEADER if section is None else _GROUPS_BY_SECTION.get(section, Group.OTHER)


def _select_entities(mentions: Sequence[Mention], span: TextSpan) -> list[Entity]:
    """Return the entities of the sorted `mentions` that start within `span`."""
    first, last = (bisect_left(mentions, offset, key=_START) for offset in span)
    return [mention.entity for mention in mentions[first:last]]
