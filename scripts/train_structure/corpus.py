"""Labelled CVs and ads, read from inline markup or from JSON Lines with offsets."""

import gzip
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import filterfalse
from pathlib import Path
from typing import Any, NamedTuple

from talentgraph.errors import InputError
from talentgraph.nlp.structure.ad_labels import TERM_LABELS
from talentgraph.nlp.structure.labels import (
    EDUCATION_LABELS,
    LABELS,
    POSITION_LABELS,
    VALUES_BY_LABEL,
    StructureSpan,
)

# The labelled statuses, such as a degree in progress, are as of this year.
LABEL_YEAR = 2027
LABEL_DATE = date(LABEL_YEAR, 1, 1)

_HEADER = re.compile(r"^=== (\S+)\n", re.MULTILINE)
_LABEL = "|".join([*LABELS, *TERM_LABELS, "requirement"])
_TAG = re.compile(rf"<({_LABEL})(?: (\d+))?(?: ([^\s<>]+))?>(.*?)</>", re.DOTALL)
_STRAY_TAG = re.compile(rf"</>|<(?:{'|'.join(LABELS)})\b[^<>@]*>")
_DATE = r"(?:\d{4}(?:-\d\d)?|present|unknown)"
_DATES_VALUE = re.compile(f"{_DATE}/{_DATE}")


class Segment(NamedTuple):
    """A text range without offsets, so that augmentation can replace it. `label` is None outside spans."""

    text: str
    label: str | None = None
    group: int | None = None
    value: str | None = None


@dataclass(frozen=True, slots=True)
class LabelledText:
    id: str
    text: str
    spans: Sequence[StructureSpan]

    @classmethod
    def from_segments(cls, id: str, segments: Sequence[Segment]) -> "LabelledText":
        spans, offset = [], 0
        for text, label, group, value in segments:
            if label and not text.isspace():
                spans.append(StructureSpan(offset, offset + len(text), label, group, value))
            offset += len(text)
        return cls(id, "".join(segment.text for segment in segments), spans)

    def to_segments(self) -> list[Segment]:
        segments, offset = [], 0
        for span in self.spans:
            if span.start >= offset:
                labelled = Segment(self.text[span.start : span.end], span.label, span.group, span.value)
                segments += [Segment(self.text[offset : span.start]), labelled]
                offset = span.end
        return [*segments, Segment(self.text[offset:])]


def split_markup_file(path: Path) -> Iterator[tuple[str, str]]:
    """Yield the name and the content of each block, which follows a line `=== NAME`."""
    _, *parts = _HEADER.split(path.read_text(encoding="utf-8"))
    return zip(parts[::2], parts[1::2], strict=True)


def parse_markup(markup: str) -> list[Segment]:
    """A span is `<LABEL [GROUP] [VALUE]>text</>`."""
    segments, offset = [], 0
    for tag in _TAG.finditer(markup):
        labelled = Segment(tag[4], tag[1], int(tag[2]) if tag[2] else None, tag[3])
        segments += [Segment(markup[offset : tag.start()]), labelled]
        offset = tag.end()
    return [*segments, Segment(markup[offset:])]


def read_markup(path: Path) -> Iterator[LabelledText]:
    """Yield the CVs of a file, and validate their labels."""
    for cv_id, markup in split_markup_file(path):
        segments = parse_markup(markup)
        if invalid := next(filterfalse(_is_valid_segment, segments), None):
            raise InputError(
                "markup_tag_invalid",
                "{path}, CV {cv_id}: {tag} has an invalid group or value.",
                path=path,
                cv_id=cv_id,
                tag=f"<{invalid.label}>{invalid.text}</>",
            )
        cv = LabelledText.from_segments(cv_id, segments)
        if stray := _STRAY_TAG.search(cv.text):
            raise InputError(
                "markup_tag_unmatched",
                "{path}, CV {cv_id}: the tag {tag} is unmatched.",
                path=path,
                cv_id=cv_id,
                tag=stray[0],
            )
        yield cv


def read_records(path: Path) -> list[dict[str, Any]]:
    """Return the objects of a JSON Lines file, which may be compressed with gzip."""
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return [json.loads(line) for line in content.splitlines() if line]


def convert_records(records: Iterable[Mapping[str, Any]], texts: Mapping[str, str]) -> Iterator[LabelledText]:
    """Each record has `id` and `spans`. One without `text` takes `texts[id]`."""
    for record in records:
        spans = sorted((StructureSpan(**span) for span in record["spans"]), key=lambda span: span.start)
        yield LabelledText(record["id"], record.get("text") or texts[record["id"]], spans)


def _is_valid_segment(segment: Segment) -> bool:
    if (segment.group is not None) != (segment.label in POSITION_LABELS + EDUCATION_LABELS):
        return False
    if segment.label == "dates":
        return bool(_DATES_VALUE.fullmatch(segment.value or ""))
    return segment.value in VALUES_BY_LABEL.get(segment.label or "", (None,))
