"""Renders synthetic CV headers and sections in random layouts. One layout holds for a whole section."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from scripts.train_structure.corpus import LABEL_YEAR, Segment
from scripts.train_structure.sampling import SpanTextSampler

SegmentLine = list[Segment]
EntryFields = Mapping[str, SegmentLine]
EntryLayout = list[tuple[str, str, str, str]]
"""For each field: its name, the separator before it, its prefix and its suffix."""

_SEPARATORS = (*["\n"] * 8, *["\t", ", "] * 4, *[" | ", " "] * 2, " – ", " - ", " — ", " · ", " • ", "\n• ")
_POSITION_ORDERS = (
    *["title employer job_location dates"] * 4,
    *["title dates employer job_location", "employer job_location title dates"] * 3,
    *["dates title employer job_location", "employer title dates job_location"] * 2,
    *("employer job_location dates title", "employer dates title job_location"),
    *("employer title job_location dates", "title employer dates job_location"),
    *("dates employer job_location title", "title job_location employer dates"),
    *("dates job_location title employer", "employer dates job_location title"),
)
_EDUCATION_ORDERS = (
    *["degree school town years", "school town degree years"] * 3,
    *["degree years school town", "years degree school town", "school years degree town"] * 2,
    *("school degree town years", "school town years degree", "years school town degree"),
    *("school degree years town", "degree school years town"),
)
_CAPTIONS = {
    "title": "Position|Job Title|Role|Designation|Title",
    "employer": "Company|Employer|Organization",
    "job_location": "Location",
    "dates": "Duration|Period|Dates",
    "degree": "Degree|Qualification",
    "school": "Institution|University|School",
    "town": "Location",
    "years": "Year|Dates",
}
_DEGREE_NOTES = {
    "completed": "{past}|{past}|Graduated {past}|Graduated: May {past}|Class of {past}|Completed {past}",
    "in_progress": "Expected {future}|expected June {future}|in progress|Expected Graduation: May {future}|"
    "currently enrolled|Anticipated {future}|ongoing|{recent} – Present|{recent} - {future}|due {future}|"
    "final year|currently pursuing|Sep {recent} – Jun {future}|{recent} – {future} (expected)",
    "incomplete": "not completed|did not finish|withdrew {past}|incomplete|left after one year|unfinished|"
    "{past}, no degree awarded|discontinued in {past}|dropped out|two years completed, no degree",
}
_CREDENTIAL_NOTES = {
    "held": "|||||{past}|{past}|{past}|Issued {past}|valid until {future}|expires {future}|current|active|"
    "renewed {recent}|exp. 05/{future}|No. 48213|obtained March {past}|valid to June {future}|passed {past}",
    "expired": "expired|expired {past}|lapsed|lapsed in {past}|inactive|revoked {past}|not renewed|suspended|"
    "no longer valid|expired March {past}|held until {past}|surrendered {past}|needs renewing|out of date",
    "in_progress": "in progress|exam booked|expected {future}|pending|studying|currently preparing|"
    "exam scheduled for May {future}|application submitted|candidate|awaiting results|enrolled|underway",
}
_EDUCATION_DETAILS = "GPA: 3.7/4.0|Dean's List|Graduated with honors|Thesis: {}|Relevant coursework: {}, {}"
_ISSUERS = "Coursera|Udemy|Amazon Web Services|Microsoft|Google|American Red Cross|PMI|Cisco|Oracle|edX"


def render_header(sampler: SpanTextSampler) -> SegmentLine:
    """Return a name, with a headline and contact details."""
    name = sampler.sample_text("name")
    town = Segment(sampler.sample_text("location"), "location")
    street = sampler.sample_word("street") + sampler.choose(", |, |\n|\t| ") if sampler.is_drawn(0.3) else ""
    postcode = sampler.choose(f"|||| {sampler.rng.randint(10000, 99999)}| LS6 2AB")
    contacts = {
        "Email": [Segment(sampler.sample_email(name))],
        "Phone": [Segment(sampler.choose("(555) 123-4567|+44 7700 900123|206-555-0149|+91 98765 43210"))],
        sampler.choose("Address|Location"): [Segment(street), town, Segment(postcode)],
        "Web": [Segment(sampler.choose("linkedin.com/in/|github.com/|") + name.lower().replace(" ", ""))],
    }
    separator = sampler.rng.choice([" | ", " | ", "\n", "\n", "\t", " • ", "\t• ", "\n• ", " · ", " "])
    has_captions = sampler.is_drawn(0.2)
    details: SegmentLine = []
    for caption in sampler.rng.sample(list(contacts), sampler.rng.choice([2, 3, 4, 4, 4])):
        details += [Segment(separator * bool(details) + f"{caption}: " * has_captions), *contacts[caption]]
    opening = sampler.choose("|" * 20 + "Curriculum Vitae\n|RESUME\n|Resume: |Name: |CV – |Dr. ")
    identity = [Segment(opening), Segment(name.upper() if sampler.is_drawn(0.25) else name, "name")]
    if sampler.is_drawn(0.08):
        identity.append(Segment(sampler.choose(", PhD|, MBA|, M.Sc.| - Resume| CV")))
    if sampler.is_drawn(0.55):
        headline = sampler.sample_text("title")
        if sampler.is_drawn(0.1):
            identity.insert(0, Segment(f"{headline}\n"))
        else:
            identity.append(Segment(sampler.rng.choice([*"\n\n\n\n\n\t", " | ", " – "]) + headline))
    first, second = (details, identity) if sampler.is_drawn(0.1) else (identity, details)
    return [*first, Segment(sampler.choose("\n|\n|\n|\n|\n\n|\t|\n• ")), *second, Segment("\n")]


def render_positions(
    sampler: SpanTextSampler, descriptions: Sequence[SegmentLine], first_group: int
) -> Iterator[Segment]:
    """Yield positions in reverse chronological order, with `descriptions` divided among them."""
    layout = _sample_layout(sampler, _POSITION_ORDERS)
    date_style, has_town = sampler.sample_date_style(), sampler.is_drawn(0.65)
    has_duration, ending = sampler.is_drawn(0.08), sampler.choose("\n|\n|\n\n")
    has_employer_heading = layout[0][0] == "employer" and any(
        name == "title" and "\n" in separator for name, separator, _, _ in layout
    )
    position_count = sampler.rng.randint(1, 6)
    end_year = None if sampler.is_drawn(0.6) else sampler.sample_past_year()
    for index in range(position_count):
        group = first_group + index
        start_year = (end_year or LABEL_YEAR - 1) - sampler.rng.randint(0, 5)
        texts = {label: sampler.sample_text(label) for label in ("title", "employer", "job_location")}
        texts["dates"] = sampler.format_range(date_style, start_year, end_year)
        if end_year and sampler.is_drawn(0.04):
            texts["dates"] = sampler.choose("|Summer |June ") + str(end_year)
        if not has_town or sampler.is_drawn(0.08):
            del texts["job_location"]
        if index and has_employer_heading and layout[1][0] != "dates" and sampler.is_drawn(0.2):
            texts = {label: texts[label] for label in ("title", "dates")}
        fields = {label: [Segment(text, label, group)] for label, text in texts.items()}
        if has_duration:
            fields["dates"].append(Segment(sampler.choose("\t2 years 10 months| (4 months)| · 3 yrs 2 mos")))
        yield from _render_entry(layout, fields)
        line_count = len(descriptions)
        for line in descriptions[index * line_count // position_count :][: line_count // position_count]:
            yield from [Segment("\n"), *line]
        yield Segment(ending)
        end_year = start_year


def render_educations(sampler: SpanTextSampler, first_group: int) -> Iterator[Segment]:
    layout, date_style = _sample_layout(sampler, _EDUCATION_ORDERS), sampler.sample_date_style()
    has_town, has_range, ending = (
        sampler.is_drawn(0.45),
        sampler.is_drawn(0.55),
        sampler.choose("\n|\n|\n\n"),
    )
    field_separator = sampler.choose(" in | in | in |, |, | | |: | - |\n")
    for group in range(first_group, first_group + sampler.rng.randint(1, 3)):
        (status,) = sampler.rng.choices(list(_DEGREE_NOTES), [14, 2 if group == first_group else 0.3, 1])
        degree = [Segment(sampler.sample_text("degree"), "degree", group, status)]
        if sampler.is_drawn(0.8):
            degree += [Segment(field_separator), Segment(sampler.sample_text("field"), "field", group)]
        years, note = _sample_formatted_note(sampler, _DEGREE_NOTES[status]), ""
        if has_range and status != "in_progress":
            end_year = sampler.sample_past_year()
            note = years * (status == "incomplete")
            years = sampler.format_range(date_style, end_year - sampler.rng.randint(1, 4), end_year)
        school = Segment(sampler.sample_text("school"), "school", group)
        fields = {"degree": degree, "school": [school], "years": [Segment(years)]}
        if has_town:
            fields["town"] = [Segment(sampler.sample_text("job_location"))]
        yield from _render_entry(layout, fields)
        if note:
            yield Segment(sampler.choose(" ({})|\n{}|, {}|\n• {}").format(note))
        elif status == "completed" and sampler.is_drawn(0.25):
            subjects = (sampler.sample_text("field"), sampler.sample_text("field"))
            yield Segment(sampler.choose("\n|\n• ") + sampler.choose(_EDUCATION_DETAILS).format(*subjects))
        yield Segment(ending)


def render_credentials(sampler: SpanTextSampler) -> Iterator[Segment]:
    bullet, note_format = (
        sampler.choose("||• |• |- "),
        sampler.choose(" ({})| ({})|, {}| – {}| - {}|\t{}|\n{}"),
    )
    issuer_format = sampler.rng.choice(["", "", "", "", ", {}", " – {}", " | {}", "\n{}", " ({})"])
    for _ in range(sampler.rng.randint(1, 5)):
        (status,) = sampler.rng.choices(list(_CREDENTIAL_NOTES), [6, 1, 1])
        note = _sample_formatted_note(sampler, _CREDENTIAL_NOTES[status])
        issuer = sampler.choose(_ISSUERS) if sampler.is_drawn(0.6) else sampler.sample_text("school")
        yield from [Segment(bullet), Segment(sampler.sample_text("credential"), "credential", None, status)]
        yield Segment(issuer_format.format(issuer) + note_format.format(note) * bool(note) + "\n")


def render_referees(sampler: SpanTextSampler) -> Iterator[Segment]:
    """Yield names, employers and towns that are not the owner's."""
    separator = sampler.choose("\n|\n|, |\t| - ")
    for _ in range(sampler.rng.randint(1, 3)):
        name = sampler.sample_text("name")
        yield Segment(sampler.choose("|||Dr. |Mr. |Ms. ") + name + separator)
        yield Segment(sampler.sample_text("title"), "skill", None, "third_party")
        details = [
            sampler.sample_text("employer"),
            sampler.sample_text("location"),
            sampler.sample_email(name),
        ]
        yield Segment("".join(separator + detail for detail in details if sampler.is_drawn(0.7)) + "\n")


def _sample_formatted_note(sampler: SpanTextSampler, notes: str) -> str:
    years = {
        "recent": LABEL_YEAR - sampler.rng.randint(1, 3),
        "future": LABEL_YEAR + sampler.rng.randint(0, 3),
    }
    note = sampler.choose(notes).format(past=sampler.sample_past_year(), **years)
    return note[:1].upper() + note[1:] if sampler.is_drawn(0.4) else note


def _sample_layout(sampler: SpanTextSampler, orders: Sequence[str]) -> EntryLayout:
    names = sampler.rng.choice(orders).split()
    if sampler.is_drawn(0.05):
        return [(name, "\n", f"{sampler.choose(_CAPTIONS[name])}: ", "") for name in names]
    layout = [(names[0], "", sampler.choose("|" * 12 + "• |- "), "")]
    for previous, name in pairwise(names):
        separator, prefix, suffix = sampler.rng.choice(_SEPARATORS), "", ""
        if name in ("job_location", "town") and previous in ("employer", "school") and sampler.is_drawn(0.4):
            separator = ", "
        elif name in ("dates", "years", "job_location") and sampler.is_drawn(0.12):
            separator, prefix, suffix = " ", "(", ")"
        elif (previous, name) == ("title", "employer") and sampler.is_drawn(0.15):
            separator = sampler.choose(" at | at | @ ")
        elif previous in ("dates", "years", "employer") and sampler.is_drawn(0.06):
            separator = ": "
        layout.append((name, separator, prefix, suffix))
    return layout


def _render_entry(layout: EntryLayout, fields: EntryFields) -> Iterator[Segment]:
    is_first, has_line_break = True, False
    for name, separator, prefix, suffix in layout:
        if name in fields:
            separator = "" if is_first else "\n" if has_line_break else separator
            yield from [Segment(separator + prefix), *fields[name], Segment(suffix)]
        # A line break before an omitted field moves to the next field.
        has_line_break = name not in fields and (has_line_break or "\n" in separator)
        is_first &= name not in fields
