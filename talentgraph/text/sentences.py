"""Segments text into sentences and list items, even if it is hard-wrapped or has no line breaks."""

import re
from collections.abc import Iterator
from statistics import median

from talentgraph.text.line_breaks import ends_mid_phrase

BULLETS = "•●▪◦‣⁃·■□◆❖➢➤►▸✓✔✅\uf0b7\uf0a7\uf0d8"
MAX_SENTENCE_CHARACTERS = 1500
"""A longer sentence is split, which bounds the processing time of each one."""

_LIST_MARKER = rf"(?:[{BULLETS}]|[-–—*+>](?=\s)|[-*](?=[A-Z])|\(?(?:\d\d?|[a-h])[.)](?=\s))"
_LIST_ITEM = re.compile(rf"\s*{_LIST_MARKER}")
_LEADING_MARKERS = re.compile(rf"\s*(?:{_LIST_MARKER}\s*)*")
_BOUNDARY_CANDIDATE = re.compile(
    rf"[.!?][\"'”’)]?\s+|[{BULLETS}]|[:;]\s+(?={_LIST_MARKER})|[ \t\xa0][ \t\xa0]+"
)
_ABBREVIATION = re.compile(
    r"(?<![\w.])(?:(?P<inner>e\.?g|i\.e|vs|incl|esp|approx|min|max|no|nos|mrs?|ms|dr|prof|st|sr|jr|asst|assoc"
    r"|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)|(?:[a-z]{1,2}\.){1,3}[a-z]{1,4}(?<!js)(?<!net)"
    r"|inc|ltd|co|corp|dept|yrs?|[bm]sc|phd)$",
    re.IGNORECASE,
)
_SENTENCE_STARTER = re.compile(
    r"(?:The|This|We|Our|You|Your|I|It|An?|In|No|Must|Experience|Candidates|Applicants|Knowledge|Strong"
    r"|Preferred|Preference|Ideally)\b"
)
_UPPERCASE_LABEL = re.compile(r"[A-Z][A-Z /&]{3,40}:")
_MIN_WRAP_WIDTH = 30
_MAX_LINE_CHARACTERS = 200


def find_sentence_spans(text: str) -> list[tuple[int, int]]:
    """Return the span of each sentence or list item, without its bullet or surrounding whitespace."""
    spans = []
    for block_start, block_end in _find_unwrapped_line_spans(text):
        for start, end in _split_into_sentences(text, block_start, block_end):
            marker = _LEADING_MARKERS.match(text, start, end)
            start = marker.end() if marker else start
            while end - start > MAX_SENTENCE_CHARACTERS:
                split_offset = max(
                    text.rfind(" ", start, start + MAX_SENTENCE_CHARACTERS),
                    start + MAX_SENTENCE_CHARACTERS // 2,
                )
                spans.append((start, split_offset))
                start = split_offset + text[split_offset].isspace()
            end = start + len(text[start:end].rstrip())
            if start < end:
                spans.append((start, end))
    return spans


def find_enclosing_sentence(
    text: str, start: int, end: int, margin: int = MAX_SENTENCE_CHARACTERS
) -> tuple[int, int]:
    """Return the span of the sentences that `text[start:end]` overlaps, up to `margin` beyond it."""
    offset = max(0, start - margin)
    nearby_spans = find_sentence_spans(text[offset : end + margin])
    overlapping = [
        (left + offset, right + offset)
        for left, right in nearby_spans
        if left + offset < end and right + offset > start
    ]
    return (min(start, overlapping[0][0]), max(end, overlapping[-1][1])) if overlapping else (start, end)


def _find_unwrapped_line_spans(text: str) -> Iterator[tuple[int, int]]:
    """Yield the span of each line, with soft-wrapped lines joined."""
    lines = text.split("\n")
    # Whitespace is collapsed, so that the length of a redacted name has no effect.
    stripped_lines = [" ".join(line.split()) for line in lines]
    pairs = list(zip(stripped_lines, [*stripped_lines[1:], ""], strict=True))
    wrapped_lengths = [
        len(line) for line, next_line in pairs if len(line) > _MIN_WRAP_WIDTH and next_line[:1].islower()
    ]
    width = median(wrapped_lengths) + 3 if len(wrapped_lengths) > 1 else None
    start = end = 0
    for raw_line, (line, next_line) in zip(lines, pairs, strict=True):
        end += len(raw_line) + 1
        if not _is_soft_wrapped(line, next_line, width):
            if line:
                yield start, end - 1
            start = end


def _is_soft_wrapped(line: str, next_line: str, width: float | None) -> bool:
    if not line or not next_line or line[-1] in ":!?" or _LIST_ITEM.match(next_line):
        return False
    if ends_mid_phrase(line):
        return True
    if next_line[0].islower():
        return len(line) > _MIN_WRAP_WIDTH or next_line[-1] in ".:" or len(next_line) > _MIN_WRAP_WIDTH
    if width is None or next_line.isupper() or (next_line[-1] == ":" and len(next_line) < _MIN_WRAP_WIDTH):
        return False
    # The next word would not have fitted, so the page broke this line.
    return len(line) < width + 15 and len(line) + len(next_line.partition(" ")[0]) >= width


def _split_into_sentences(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    lacks_line_breaks = end - start > _MAX_LINE_CHARACTERS
    for gap in _BOUNDARY_CANDIDATE.finditer(text, start, end):
        mark, gap_start, gap_end = gap[0][0], gap.start(), gap.end()
        next_character = text[gap_end : gap_end + 1]
        if mark in BULLETS:
            stop = gap_start
        elif mark in ":;":
            stop = gap_start + 1
        elif mark in ".!?":
            if next_character.islower() and not _LIST_ITEM.match(text, gap_end):
                continue
            if gap_start - start < 6 and _LIST_ITEM.match(text, start) and not text[gap_start - 1].isupper():
                continue
            abbreviation = _ABBREVIATION.search(text, max(start, gap_start - 12), gap_start)
            if abbreviation and (abbreviation["inner"] or not _SENTENCE_STARTER.match(text, gap_end)):
                continue
            stop = gap_start + len(gap[0].rstrip())
        elif (
            _LIST_ITEM.match(text, gap_end)
            or _UPPERCASE_LABEL.match(text, gap_end)
            or (
                (lacks_line_breaks or len(gap[0]) > 2)
                and not next_character.islower()
                and "\n" not in (next_character, text[gap_start - 1 : gap_start])
                and not ends_mid_phrase(text[max(start, gap_start - 30) : gap_start])
            )
        ):
            stop = gap_start
        else:
            continue
        yield start, stop
        start = gap_end
    yield start, end
