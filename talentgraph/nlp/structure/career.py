"""Builds a `Career` from the structure model's spans."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from operator import attrgetter

from more_itertools import partition, split_when

from talentgraph.career import (
    NO_SPAN,
    Career,
    Credential,
    Education,
    Position,
    PositionDates,
    Section,
    TextSpan,
    format_month_index,
    parse_month_index,
)
from talentgraph.nlp.parsing.dates import DATE, parse_month_bounds
from talentgraph.nlp.structure.date_ranges import (
    detect_day_first,
    find_last_year,
    is_closed_range,
    parse_duration_months,
    parse_position_dates,
)
from talentgraph.nlp.structure.labels import EDUCATION_LABELS, POSITION_LABELS, StructureSpan
from talentgraph.nlp.structure.qualifiers import select_qualifier_spans
from talentgraph.nlp.structure.stacked_dates import regroup_stacked_dates
from talentgraph.places.addresses import strip_street_and_postcode
from talentgraph.places.parsing import parse_location
from talentgraph.text.contacts import EMAIL
from talentgraph.text.honorifics import HONORIFIC_PATTERN
from talentgraph.text.lexicon import is_english_word

_SELF_EMPLOYMENT = re.compile(r"\b(?:free-?lanc|self[- ]?employ|independent\b|sole trader)", re.IGNORECASE)
_CAREER_BREAK = re.compile(
    r"unemployed|between jobs|job ?seek(?:er|ing)|sabbatical|gap year|career (?:break|gap)"
    r"|(?:parental|maternity|paternity|medical|sick) leave",
    re.IGNORECASE,
)
_DATE_RANGE = re.compile(
    rf"{DATE.pattern} ?(?:[-–—]|to) ?(?:(?:\w+/)?{DATE.pattern}|present|current|now)\b", re.IGNORECASE
)
_MAX_DATE_GAP_CHARS, _MAX_DURATION_CHARS = 12, 22
_CAPITALIZED_WORD = re.compile(r" (?:& )?[A-Z][A-Za-z]{3}")
_AGENCY = re.compile(r"\b(?:recruit|staffing|agency|associates|personnel|locums|consulting|ltd)", re.I)
_ADDRESS_SEPARATOR = re.compile(r" [-–|•·] |/(?=[A-Z]{2}$)")
_CONTACT_FIELD = re.compile(r"\w[^\n\t|•·]*")
_HEADER_CHARS = 400
_SUBHEADING_KINDS = ("skills", "projects", "summary", "other")
_UNFINISHED = re.compile(
    r"expect|anticip|present|current|progress|ongoing|pursu|candidate|enrol|now|pending", re.I
)
# The words after a credential that say that it is held, and have nothing that ends it.
_STATED_VALIDITY = re.compile(
    r"(?!.*\b(?:not?|un(?:til|renew)|exp|lapsed|revok|suspen|surrend|inact|was|pending|since \w+ed)).*"
    r"\b(?:held since|without a (?:break|lapse)|in good standing|(?:active|current(?:ly registered)?)\W*$)",
    re.IGNORECASE,
)
_VALIDITY_END = re.compile(rf"\b(?:valid|good) (?:to|until|till|through) (?P<date>{DATE.pattern})", re.I)
_MAX_REMARK_CHARS = 160
_IDENTITY_LABELS = ("name", "location", "employer", "job_location", "school")
_HONORIFICS = re.compile(
    rf"^(?:{HONORIFIC_PATTERN}\.? |(?:dipl|dr)\.-\w+\. |(?:ing|engr?|mag)\. )+(?=\S+ \S)", re.IGNORECASE
)
# How far an entry extends from its spans to the ends of their lines. A longer line is running text.
_MAX_MARGIN_CHARS = 60

_Entry = tuple[list[StructureSpan], TextSpan]


def build_career(text: str, spans: Sequence[StructureSpan], cv_date: date) -> Career:
    """Convert `spans`, which must be in text order. Entity keys and levels are left to `linking`."""
    if not _filter_spans_by_label(spans, "location"):
        spans = sorted([*spans, *_find_contact_towns(text, spans)], key=lambda span: span.start)
    spans = regroup_stacked_dates(text, spans)
    headings = _select_headings(text, spans)
    section_ends = [*(heading.start for heading in headings), len(text)]
    position_entries, education_entries = _find_position_and_education_entries(text, spans, section_ends)
    # A title that stands alone above the first heading is the headline.
    position_entries = [
        (group, span)
        for group, span in position_entries
        if len(group) > 1 or not (headings and span[0] < section_ends[0])
    ]
    return Career(
        positions=_drop_summary_rows(text, _build_positions(text, position_entries, cv_date)),
        educations=tuple(_build_education(text, *entry, cv_date) for entry in education_entries),
        credentials=tuple(_build_credentials(text, spans, cv_date)),
        sections=tuple(
            Section(heading.start, end, str(heading.value))
            for heading, end in zip(headings, section_ends[1:], strict=True)
        ),
        qualifiers=tuple(select_qualifier_spans(text, _filter_spans_by_label(spans, "skill"))),
        identity_spans=tuple((span.start, span.end) for span in spans if span.label in _IDENTITY_LABELS),
        name=_select_person_name(text, _filter_spans_by_label(spans, "name")),
        location=_select_location(text, _filter_spans_by_label(spans, "location")),
        updated=cv_date.isoformat(),
    )


def _select_headings(text: str, spans: Sequence[StructureSpan]) -> list[StructureSpan]:
    """Return the section headings, without a label such as "Key achievements:" between two positions."""
    padded_labels = ["", *(span.label for span in spans if span.label != "skill"), ""]
    return [
        span
        for index, span in enumerate(span for span in spans if span.label != "skill")
        if span.label == "section"
        and not (
            span.value in _SUBHEADING_KINDS
            and ":" in text[span.end - 1 : span.end + 1]
            and {padded_labels[index], padded_labels[index + 2]} <= set(POSITION_LABELS)
        )
    ]


def _find_position_and_education_entries(
    text: str, spans: Sequence[StructureSpan], section_ends: Sequence[int]
) -> list[list[_Entry]]:
    """Return the entries of positions, and those of education. An entry ends at the next one or heading."""
    education_groups = _merge_groups_on_one_line(text, _group_spans_by_entry(spans, EDUCATION_LABELS))
    groups = [_group_spans_by_entry(spans, POSITION_LABELS), education_groups]
    starts = {}
    for span, previous_end in zip(spans, [0, *(span.end for span in spans)], strict=False):
        line_start = text.rfind("\n", 0, span.start) + 1
        opens_line = line_start >= max(previous_end, span.start - _MAX_MARGIN_CHARS)
        starts[span] = line_start if opens_line else span.start
    boundaries = sorted([*section_ends, *(starts[group[0]] for kind in groups for group in kind)])

    def get_entry_span(group: Sequence[StructureSpan]) -> TextSpan:
        start, section_end = starts[group[0]], section_ends[bisect_right(section_ends, group[0].start)]
        end = min(boundaries[bisect_right(boundaries, group[-1].start)], section_end)
        return start, start + len(text[start:end].rstrip())

    return [[(group, get_entry_span(group)) for group in kind] for kind in groups]


def _build_positions(text: str, entries: Sequence[_Entry], cv_date: date) -> list[Position]:
    positions: list[Position] = []
    previous_employer, is_day_first = None, detect_day_first(text)
    for group, text_span in entries:
        title, own_employer, location = (
            _select_most_confident_text(text, group, label) for label in ("title", "employer", "job_location")
        )
        if not own_employer and _CAREER_BREAK.fullmatch(title or ""):
            continue
        header = text[text_span[0] : _find_line_end(text, group[-1].end, text_span[1])]
        date_text = _join_date_span_texts(text, group) or _find_date_range(header)
        dates = parse_position_dates(date_text, cv_date, is_day_first=is_day_first)
        # A promotion names no employer, and takes the previous one.
        is_promotion = not (own_employer or _is_self_employed(text, group))
        employer = previous_employer = previous_employer if is_promotion else own_employer
        if not (title or (own_employer and dates != PositionDates())):
            continue
        next_line = text[text_span[0] + len(header) : text_span[1]].lstrip().partition("\n")[0]
        duration_text = f"{header} {next_line}" if len(next_line) <= _MAX_DURATION_CHARS else header
        position = Position(
            title,
            employer,
            location,
            months=None if dates.start else parse_duration_months(duration_text),
            title_span=_select_most_confident_span(group, "title"),
            text_span=text_span,
        ).with_dates(dates, str(cv_date))
        if is_promotion and positions:
            positions[-1:] = _resolve_overlap_with_employer_tenure(
                positions[-1], position, header, str(cv_date)
            )
        else:
            positions.append(position)
    return positions


def _drop_summary_rows(text: str, positions: Sequence[Position]) -> tuple[Position, ...]:
    """Remove each one-line entry that a longer entry repeats, as a career summary's rows are repeated."""
    rows, detailed = map(list, partition(lambda item: "\n" in text[slice(*item.text_span)], positions))
    get_identity = attrgetter("title", "employer", "dates")
    identities = set(map(get_identity, detailed))
    repeated_rows = {row for row in rows if get_identity(row) in identities}
    return tuple(position for position in positions if position not in repeated_rows)


def _find_date_range(text: str) -> str:
    match = _DATE_RANGE.search(text)
    return match[0] if match else ""


def _resolve_overlap_with_employer_tenure(
    tenure: Position, position: Position, header: str, cv_date: str
) -> list[Position]:
    """Return both, without the part of `tenure` that only dates the whole time with one employer."""
    start = position.dates.start
    if not (start and set(position.month_range).intersection(tenure.month_range)):
        return [tenure, position]
    if not tenure.title:
        return [position]
    if start == position.dates.end and "promot" in header.lower():
        earlier_dates = PositionDates(tenure.dates.start, format_month_index(position.month_range[0] - 1))
        later_dates = replace(tenure.dates, start=start)
        return [tenure.with_dates(earlier_dates, cv_date), position.with_dates(later_dates, cv_date)]
    return [tenure, position]


def _is_self_employed(text: str, group: Sequence[StructureSpan]) -> bool:
    """Return whether the line of the position's title has a word such as "freelance"."""
    return any(
        _SELF_EMPLOYMENT.search(
            text[max(span.start - 20, 0) : span.start].rpartition("\n")[2]
            + text[span.start : span.end]
            + text[span.end : span.end + 20].partition("\n")[0]
        )
        for span in _filter_spans_by_label(group, "title")
    )


def _build_education(
    text: str, group: Sequence[StructureSpan], text_span: TextSpan, cv_date: date
) -> Education:
    degree, field, school = (_select_most_confident_text(text, group, label) for label in EDUCATION_LABELS)
    # The dates are on the lines of the spans, or else on the next one.
    last_end = max(span.end for span in group if span.start < text_span[1])
    line_end = _find_line_end(text, last_end, text_span[1])
    next_line = text[line_end : text_span[1]].lstrip().partition("\n")[0][:_MAX_MARGIN_CHARS]
    year = find_last_year(text[text_span[0] : line_end]) or find_last_year(next_line)
    status = next((span.value for span in _filter_spans_by_label(group, "degree")), None)
    if (year or 0) > cv_date.year and status != "incomplete":
        status = "in_progress"
    elif status == "in_progress" and year and year < cv_date.year - 1:
        status = status if _UNFINISHED.search(text, *text_span) else "completed"
    return Education(
        degree,
        field,
        school,
        status=status,
        end=str(year) if year else None,
        degree_span=_select_most_confident_span(group, "degree"),
        field_span=_select_most_confident_span(group, "field"),
        text_span=text_span,
    )


def _build_credentials(text: str, spans: Sequence[StructureSpan], cv_date: date) -> Iterator[Credential]:
    credential_spans = _filter_spans_by_label(spans, "credential")
    next_starts = [*(span.start for span in credential_spans[1:]), len(text)]
    for span, next_start in zip(credential_spans, next_starts, strict=False):
        end = _find_line_end(text, span.end, next_start)
        remark = text[span.end : min(next_start, span.end + _MAX_REMARK_CHARS)].partition("\n")[0]
        yield Credential(
            _get_trimmed_span_text(text, span.start, span.end),
            _find_stated_status(remark, cv_date) or str(span.value),
            year=find_last_year(text[span.end : end]),
            name_span=(span.start, span.end),
            text_span=(span.start, end),
        )


def _find_stated_status(remark: str, cv_date: date) -> str | None:
    """Return the status that the words after a credential leave in no doubt, if any."""
    cv_month = parse_month_index(cv_date.isoformat())
    end_dates = (match["date"] for match in _VALIDITY_END.finditer(remark))
    last_months = [bounds[1] for each in end_dates if (bounds := parse_month_bounds(each, cv_month))]
    if last_months and max(last_months) < cv_month and "renewed" not in remark.lower():
        return "expired"
    return "held" if _STATED_VALIDITY.match(remark) else None


def _find_line_end(text: str, offset: int, limit: int) -> int:
    return offset + len(text[offset : min(limit, offset + _MAX_MARGIN_CHARS)].partition("\n")[0])


def _group_spans_by_entry(spans: Sequence[StructureSpan], labels: Sequence[str]) -> list[list[StructureSpan]]:
    groups: defaultdict[int | None, list[StructureSpan]] = defaultdict(list)
    for span in spans:
        if span.label in labels:
            groups[span.group].append(span)
    return list(groups.values())


def _merge_groups_on_one_line(text: str, groups: Sequence[list[StructureSpan]]) -> list[list[StructureSpan]]:
    """Merge consecutive groups on one line, unless they have different texts for a label."""
    merged: list[list[StructureSpan]] = []
    for group in groups:
        if merged and "\n" not in text[merged[-1][-1].end : group[0].start]:
            values = {(span.label, text[span.start : span.end]) for span in merged[-1] + group}
            if len(values) == len(dict(values)):
                merged[-1] += group
                continue
        merged.append(group)
    return merged


def _join_date_span_texts(text: str, spans: Sequence[StructureSpan]) -> str:
    """Return the text of the `dates` spans, with a preceding "since" that the model left out."""
    dates = _filter_spans_by_label(spans, "dates")
    has_since = bool(dates) and text[max(dates[0].start - 6, 0) : dates[0].start].lower() == "since "
    runs = split_when(dates, lambda left, right: right.start - left.end > _MAX_DATE_GAP_CHARS)
    parts = [" - ".join(text[span.start : span.end] for span in run) for run in runs]
    # Beside a whole range, another date is usually one that the description mentions.
    return next(filter(is_closed_range, parts), "since " * has_since + " - ".join(parts))


def _select_person_name(text: str, spans: Sequence[StructureSpan]) -> str | None:
    """Return the most confident name. A name that is set on two lines is two adjacent spans."""
    runs: list[list[StructureSpan]] = []
    for span in spans:
        if runs and len(text[runs[-1][-1].start : span.start].split()) == 1:
            runs[-1].append(span)
        else:
            runs.append([span])

    def rank_name_spans(run: Sequence[StructureSpan]) -> tuple[bool, bool, float]:
        start, end = run[0].start, run[-1].end
        # A person's name that runs on, as in "Alison Thorpe Recruitment", can be an agency's.
        is_whole_field = start < _HEADER_CHARS and not _CAPITALIZED_WORD.match(text, end)
        return len(text[start:end].split()) > 1, is_whole_field, round(run[0].confidence, 1)

    runs = [run for run in runs if not _AGENCY.search(text, run[0].start, run[-1].end)]
    best = max(runs, key=rank_name_spans, default=None)
    name = _get_trimmed_span_text(text, best[0].start, best[-1].end) if best else ""
    return _HONORIFICS.sub("", name) or None


def _select_location(text: str, spans: Sequence[StructureSpan]) -> str | None:
    """Return the most confident location, preferring those that the gazetteer has."""
    ranked = sorted(spans, key=lambda span: -round(span.confidence, 1))
    locations = [
        strip_street_and_postcode(
            _ADDRESS_SEPARATOR.sub(", ", _get_trimmed_span_text(text, span.start, span.end))
        )
        for span in ranked
    ]
    return max(locations, key=lambda location: any(parse_location(location)), default=None) or None


def _find_contact_towns(text: str, spans: Sequence[StructureSpan]) -> list[StructureSpan]:
    """Return the unlabelled towns that are fields of their own beside the owner's e-mail address."""
    end = next((span.start for span in spans if span.value == "references"), len(text))
    if not (email := "@" in text and EMAIL.search(text, 0, end)):
        return []
    fields = list(_CONTACT_FIELD.finditer(text, 0, email.end() + _HEADER_CHARS))
    index = bisect_right(fields, email.start(), key=re.Match.start) - 1
    return [
        StructureSpan(*field.span(), "location")
        for field in fields[max(index - 2, 0) : index + 3]
        if not any(span.start < field.end() and field.start() < span.end for span in spans)
        and _is_town_name(field[0].strip())
    ]


def _is_town_name(name: str) -> bool:
    """An English word must be the town's own name: "Name" is only an alternative name of Namur."""
    towns = [homonyms[0].town for homonyms in parse_location(name)]
    return name in towns or (any(towns) and name.isalpha() and not is_english_word(name))


def _filter_spans_by_label(spans: Sequence[StructureSpan], label: str) -> list[StructureSpan]:
    return [span for span in spans if span.label == label]


def _select_most_confident_span(spans: Sequence[StructureSpan], label: str) -> TextSpan:
    """Return the most confident span with `label`; of about equally confident ones, the first."""
    best = max(_filter_spans_by_label(spans, label), key=lambda span: round(span.confidence, 1), default=None)
    return (best.start, best.end) if best else NO_SPAN


def _select_most_confident_text(text: str, spans: Sequence[StructureSpan], label: str) -> str | None:
    return _get_trimmed_span_text(text, *_select_most_confident_span(spans, label)) or None


def _get_trimmed_span_text(text: str, start: int, end: int) -> str:
    return " ".join(text[start:end].split()).strip(" ,;:|")
