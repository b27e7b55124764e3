"""Combines the careers in two CVs of one person. An entry that both list becomes one."""

from dataclasses import replace

from talentgraph.career import (
    NO_SPAN,
    Career,
    CareerEntry,
    Credential,
    Education,
    Position,
    PositionDates,
    TextSpan,
)
from talentgraph.text.organizations import make_organization_key


def unite_careers(newer: Career, older: Career, offset: int) -> Career:
    """Return both careers in one. `offset` is that of the older CV in the combined text."""
    older = _shift_career(older, offset)
    positions = list(newer.positions)
    for position in older.positions:
        indexes = [index for index, listed in enumerate(newer.positions) if is_same_entry(position, listed)]
        if not indexes:
            positions.append(_end_outdated_current_position(position, newer))
            continue
        index = max(indexes, key=lambda index: positions[index].start == position.start)
        positions[index] = replace(
            positions[index],
            employer=positions[index].employer or position.employer,
            other_spans=tuple(
                sorted((*positions[index].other_spans, position.text_span, *position.other_spans))
            ),
        )

    def is_unlisted(entry: CareerEntry) -> bool:
        return not any(is_same_entry(entry, listed) for listed in newer.entries)

    return Career(
        tuple(positions),
        (*newer.educations, *filter(is_unlisted, older.educations)),
        (*newer.credentials, *filter(is_unlisted, older.credentials)),
        newer.sections + older.sections,
        newer.qualifiers + older.qualifiers,
        newer.identity_spans + older.identity_spans,
        newer.name or older.name,
        newer.location or older.location,
        newer.updated,
    )


def is_same_entry(first: CareerEntry, second: CareerEntry) -> bool:
    """Return whether both describe one job, course or credential. CVs reword titles and round dates."""
    match first, second:
        case Position(), Position():
            return _is_same_position(first, second)
        case Education(), Education():
            has_same_school = _match_organization_names(first.school, second.school)
            has_same_field = first.field_key == second.field_key
            is_same_course = has_same_field or (has_same_school and first.end == second.end)
            return first.level == second.level and has_same_school is not False and bool(is_same_course)
        case Credential(), Credential():
            return (first.key or first.name) == (second.key or second.name)
    return False


def _is_same_position(first: Position, second: Position) -> bool:
    if first.title_key != second.title_key and (first.start or "")[:4] != (second.start or "")[:4]:
        return False  # This settles most pairs, and the comparisons below are slow.
    has_same_employer = _match_organization_names(first.employer, second.employer)
    has_same_title = (first.title_key, first.seniority) == (second.title_key, second.seniority)
    if has_same_employer is False:
        return False
    if not (first.start and second.start):
        return has_same_title
    has_same_year = first.start[:4] == second.start[:4]
    if has_same_title:
        return has_same_year or second.start < first.start < (second.end or "")
    is_year_only = min(len(first.dates.start or ""), len(second.dates.start or "")) == 4
    return first.start == second.start or bool(has_same_employer and has_same_year and is_year_only)


def _match_organization_names(first: str | None, second: str | None) -> bool | None:
    """Return whether one name has all the words of the other, or None if either is missing."""
    first_words, second_words = (
        set((make_organization_key(name or "") or "").split()) for name in (first, second)
    )
    if not (first_words and second_words):
        return None
    return first_words <= second_words or second_words <= first_words


def _end_outdated_current_position(position: Position, newer: Career) -> Position:
    """End a job that only an older CV lists as current: at that CV's date, or where the next job starts."""
    if not (position.is_current and position.end):
        return position
    later_starts = [item.start for item in newer.positions if (item.start or "") > (position.start or "")]
    end = min([position.end, *filter(None, later_starts)])
    return position.with_dates(PositionDates(position.dates.start, end), end)


def _shift_career(career: Career, offset: int) -> Career:
    def shift(span: TextSpan) -> TextSpan:
        return span if span == NO_SPAN else (span[0] + offset, span[1] + offset)

    return replace(
        career,
        positions=tuple(
            replace(
                item,
                title_span=shift(item.title_span),
                text_span=shift(item.text_span),
                other_spans=tuple(map(shift, item.other_spans)),
            )
            for item in career.positions
        ),
        educations=tuple(
            replace(
                item,
                degree_span=shift(item.degree_span),
                field_span=shift(item.field_span),
                text_span=shift(item.text_span),
            )
            for item in career.educations
        ),
        credentials=tuple(
            replace(item, name_span=shift(item.name_span), text_span=shift(item.text_span))
            for item in career.credentials
        ),
        sections=tuple(s._replace(start=s.start + offset, end=s.end + offset) for s in career.sections),
        qualifiers=tuple(q._replace(start=q.start + offset, end=q.end + offset) for q in career.qualifiers),
        identity_spans=tuple(map(shift, career.identity_spans)),
    )
