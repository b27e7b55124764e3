"""Makes variants of a labelled CV: other sections, other span texts, and the noise of PDF and OCR text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from scripts.train_structure import layouts
from scripts.train_structure.corpus import LabelledText, Segment
from scripts.train_structure.layouts import SegmentLine
from scripts.train_structure.noise import add_noise
from scripts.train_structure.sampling import PLACEHOLDERS, SpanTextSampler
from scripts.train_structure.templates import TemplateRenderer
from talentgraph.nlp.structure.labels import EDUCATION_LABELS, POSITION_LABELS
from talentgraph.text.contacts import EMAIL

_GROUPED_LABELS = POSITION_LABELS + EDUCATION_LABELS
_MOJIBAKE = re.compile("ï¼[\u200b\x8d]?|Â")
_MIN_DESCRIPTION_LENGTH = 45
_DURATIONS = (
    "1 year|3 years|12 years|2 yrs|18 months|4 mos|six months|four years|2 years 6 months|3 yrs 3 mos"
)


class SegmentedSection(NamedTuple):
    kind: str | None
    """None for the text before the first heading."""
    segments: list[Segment]


class CvAugmenter:
    """`cvs` supply the sections that are inserted into other CVs."""

    def __init__(
        self, cvs: Iterable[LabelledText], sampler: SpanTextSampler, renderer: TemplateRenderer
    ) -> None:
        self._sampler, self._rng, self._renderer = sampler, sampler.rng, renderer
        self._sections: defaultdict[str | None, list[SegmentedSection]] = defaultdict(list)
        for cv in cvs:
            for section in _split_sections(cv.to_segments()):
                self._sections[section.kind].append(section)

    def augment(self, cv: LabelledText) -> LabelledText:
        segments = cv.to_segments()
        if self._sampler.is_drawn(0.7):
            segments = self._shorten_descriptions(segments)
        segments = self._replace_span_texts(segments, self._rng.choice([0, 0.3, 0.6, 0.9]))
        if self._sampler.is_drawn(0.45):
            segments = self._rearrange_sections(_split_sections(segments))
        if self._sampler.is_drawn(0.4):
            segments = self._insert_generated_text(_split_sections(segments))
        return LabelledText.from_segments(cv.id, self._add_noise(segments))

    def augment_text(self, text: str) -> str:
        """Return an unlabelled CV with a header, with employers for its placeholders, and with noise."""
        first, *others = text.split("Company Name")
        segments = [*layouts.render_header(self._sampler), Segment(f"\n{first}")]
        for other in others:
            segments += [Segment("Company Name", "employer"), Segment(other)]
        segments = self._add_noise(self._replace_span_texts(self._shorten_descriptions(segments), rate=0))
        return "".join(segment.text for segment in segments)

    def generate_short_cv(self) -> LabelledText:
        return LabelledText.from_segments("", self._add_noise(self._renderer.render_rule("short_cv")))

    def _insert_generated_text(self, sections: list[SegmentedSection]) -> list[Segment]:
        """Add statements about skills and credentials, and whole sections such as awards."""
        segments: list[Segment] = []
        for section in sections:
            segments += _ensure_trailing_newline(section.segments)
            if section.kind in ("summary", "experience", "skills") and self._sampler.is_drawn(0.4):
                for _ in range(self._rng.randint(1, 3)):
                    segments += [
                        Segment(self._sampler.choose("||• |- ")),
                        *self._renderer.render_rule("statement"),
                    ]
                    segments.append(Segment("\n"))
            if section.kind and self._sampler.is_drawn(0.2):
                segments += _ensure_trailing_newline(self._renderer.render_rule("extra_section"))
        return segments

    def _shorten_descriptions(self, segments: Sequence[Segment]) -> list[Segment]:
        """Drop most inner lines of long unlabelled ranges, which cost training time and carry no signal."""
        shortened = []
        for segment in segments:
            lines = segment.text.split("\n")
            if not segment.label and len(lines) > 7:
                inner = [line for line in lines[3:-2] if self._sampler.is_drawn(0.2)]
                segment = Segment("\n".join(lines[:3] + inner + lines[-2:]))
            shortened.append(segment)
        return shortened

    def _replace_span_texts(self, segments: Sequence[Segment], rate: float) -> list[Segment]:
        sampler = self._sampler
        keeps_placeholders, keeps_name = sampler.is_drawn(0.2), not sampler.is_drawn(rate + 0.3)
        name = sampler.sample_text("name")
        swapped = []
        for segment in segments:
            text, label, _, value = segment
            if not label:
                if "@" in text and not keeps_name:
                    text = EMAIL.sub(lambda _: sampler.sample_email(name), text, count=1)
                if not keeps_placeholders:
                    text = _MOJIBAKE.sub(lambda match: "–" * (match[0] != "Â"), text)
                    text = re.sub("City , State", lambda _: sampler.sample_text("job_location"), text)
            elif text in PLACEHOLDERS:
                text = text if keeps_placeholders else sampler.sample_text(label)
            elif label == "name":
                new_name = name if " " in text else self._rng.choice(name.split())
                text = text if keeps_name else _match_case(new_name, text)
            elif label != "dates" and sampler.is_drawn(rate / 2 if label in ("skill", "degree") else rate):
                text = _match_case(sampler.sample_text(label, value), text)
            swapped.append(segment._replace(text=text))
        return swapped

    def _rearrange_sections(self, sections: list[SegmentedSection]) -> list[Segment]:
        """Replace, insert and reorder sections."""
        sampler = self._sampler
        header, *body = sections
        if body and not any(segment.label in _GROUPED_LABELS for segment in header.segments):
            has_name = any(segment.label == "name" for section in sections for segment in section.segments)
            has_later_details = any(
                segment.label in ("name", "location") for section in body for segment in section.segments
            )
            if not has_later_details and sampler.is_drawn(0.4 if has_name else 0.7):
                header = SegmentedSection(None, layouts.render_header(sampler))
        for kind in ("credentials", "languages", "skills", "projects", "volunteering", "references"):
            if (
                self._sections[kind]
                and all(section.kind != kind for section in body)
                and sampler.is_drawn(0.15)
            ):
                inserted = self._rng.choice(self._sections[kind])
                if not any(
                    segment.label in (*_GROUPED_LABELS, "name", "location") for segment in inserted.segments
                ):
                    body.insert(self._rng.randint(len(body) // 2, len(body)), inserted)
        body = [self._render_section(section, 100 * index) for index, section in enumerate(body, 1)]
        if sampler.is_drawn(0.3):
            self._rng.shuffle(body)
        if body and body[-1].kind in ("skills", "languages") and sampler.is_drawn(0.15):
            # A sidebar that precedes the main column.
            return [
                segment
                for section in (body[-1], header, *body[:-1])
                for segment in _ensure_trailing_newline(section.segments)
            ]
        return [
            segment for section in (header, *body) for segment in _ensure_trailing_newline(section.segments)
        ]

    def _render_section(self, section: SegmentedSection, first_group: int) -> SegmentedSection:
        sampler = self._sampler
        if not sampler.is_drawn(0.55):
            return section
        descriptions = [
            line
            for line in _split_lines(section.segments)
            if all(segment.label in (None, "skill", "credential") for segment in line)
            and sum(len(segment.text) for segment in line) >= _MIN_DESCRIPTION_LENGTH
        ][:18]
        content: Iterable[Segment]
        match section.kind:
            case "experience":
                content = layouts.render_positions(sampler, descriptions, first_group)
            case "volunteering" if sampler.is_drawn(0.5):
                entries = layouts.render_positions(sampler, descriptions, first_group)
                heading = Segment(
                    sampler.choose("Volunteering|VOLUNTEER EXPERIENCE|Volunteer Work"), "section"
                )
                unlabelled = [Segment(segment.text) if segment.group else segment for segment in entries]
                return SegmentedSection(
                    section.kind, [heading._replace(value=section.kind), Segment("\n"), *unlabelled]
                )
            case "education":
                content = layouts.render_educations(sampler, first_group)
            case "credentials":
                content = layouts.render_credentials(sampler)
            case "references":
                content = layouts.render_referees(sampler)
            case _:
                return section
        heading = next(segment for segment in section.segments if segment.label == "section")
        return SegmentedSection(
            section.kind, [heading, Segment(sampler.choose("\n|\n|\n|\n|\n\n|:\n|\t")), *content]
        )

    def _add_noise(self, segments: list[Segment]) -> list[Segment]:
        sampler = self._sampler
        for label in ("section", "title", "employer", "school", "dates"):
            if sampler.is_drawn(0.15 if label == "section" else 0.04):
                segments = [
                    segment._replace(text=segment.text.upper()) if segment.label == label else segment
                    for segment in segments
                ]
        if sampler.is_drawn(0.05):
            segments = self._replace_dates_by_durations(segments)
        if sampler.is_drawn(0.1):
            segments = self._insert_footer(segments)
        return list(add_noise(segments, sampler))

    def _replace_dates_by_durations(self, segments: Sequence[Segment]) -> list[Segment]:
        """A duration is not a span, but its position still is one."""
        sampler, form = self._sampler, self._sampler.choose("{}|{}|({})|for {}")
        return [
            Segment(form.format(sampler.choose(_DURATIONS))) if segment.label == "dates" else segment
            for segment in segments
        ]

    def _insert_footer(self, segments: Sequence[Segment]) -> list[Segment]:
        lines = _split_lines(segments)
        footer = Segment(self._sampler.choose("Page 1 of 2|1/2|2|Page 2|Last updated in Mar 2026"))
        lines.insert(self._rng.randint(0, len(lines)), [footer])
        return [segment for line in lines for segment in (*line, Segment("\n"))]


def _match_case(text: str, original: str) -> str:
    if original.isupper() and len(original) > 6:
        return text.upper()
    return text.lower() if original.islower() else text


def _ensure_trailing_newline(segments: Sequence[Segment]) -> Iterator[Segment]:
    yield from segments
    if "".join(segment.text for segment in segments[-2:])[-1:] not in ("\n", ""):
        yield Segment("\n")


def _split_lines(segments: Iterable[Segment]) -> list[SegmentLine]:
    """Split at the line breaks outside spans."""
    lines: list[SegmentLine] = [[]]
    for segment in segments:
        first, *others = [segment] if segment.label else map(Segment, segment.text.split("\n"))
        lines[-1].append(first)
        lines += [[other] for other in others]
    return lines


def _split_sections(segments: Iterable[Segment]) -> list[SegmentedSection]:
    """Split before each line that contains a heading."""
    sections = [SegmentedSection(None, [])]
    for line in _split_lines(segments):
        if heading := next((segment for segment in line if segment.label == "section"), None):
            sections.append(SegmentedSection(heading.value, []))
        merged = sections[-1].segments
        for segment in (*line, Segment("\n")):
            if merged and not (segment.label or merged[-1].label):
                merged[-1] = Segment(merged[-1].text + segment.text)
            else:
                merged.append(segment)
    return sections
