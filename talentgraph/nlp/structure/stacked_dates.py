"""Repairs a position whose start and end dates are in a margin, on two lines with no dash."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

from more_itertools import chunked

from talentgraph.nlp.parsing.dates import DATE
from talentgraph.nlp.structure.labels import POSITION_LABELS, StructureSpan

_WINDOW_SPANS = 40
"""The number of spans on each side of a date that are searched for its position."""
_DATE_CELL = rf"(?:{DATE.pattern}|present|current|now|today)"
_MARGIN_DATE = re.compile(rf"^{_DATE_CELL}(?=\t|$)|(?<=\t){_DATE_CELL}$", re.IGNORECASE | re.MULTILINE)
_DATED_LINES = re.compile(
    rf"^(?:{_DATE_CELL}(?:\t.*)?$\n?){{2,}}|^(?:.*\t{_DATE_CELL}$\n?){{2,}}", re.IGNORECASE | re.MULTILINE
)


def regroup_stacked_dates(text: str, spans: Sequence[StructureSpan]) -> Sequence[StructureSpan]:
    """Give one group and both dates to each pair of dated lines that names one position."""
    spans = list(spans)
    for block in _DATED_LINES.finditer(text):
        dates = list(_MARGIN_DATE.finditer(text, *block.span()))
        if len(dates) == len(block[0].splitlines()) and len(dates) % 2 == 0:
            for first, second in chunked(dates, 2):
                index = bisect_left(spans, first.start(), key=lambda span: span.start)
                window = slice(max(index - _WINDOW_SPANS, 0), index + _WINDOW_SPANS)
                spans[window] = _merge_line_pair(text, spans[window], first, second)
    return spans


def _merge_line_pair(
    text: str, spans: Sequence[StructureSpan], first: re.Match[str], second: re.Match[str]
) -> Sequence[StructureSpan]:
    start, end = text.rfind("\n", 0, first.start()) + 1, f"{text}\n".index("\n", second.end())
    inside = [span for span in spans if start <= span.start < end and span.label != "skill"]
    groups = {span.group for span in inside if span.label != "dates"}
    members = [span for span in spans if span.label in POSITION_LABELS and span.group in groups]
    labels = [span.label for span in members]
    is_one_position = labels.count("title") == 1 and labels.count("employer") <= 1
    if not is_one_position or any(span.label not in POSITION_LABELS for span in inside):
        return spans
    dates = [StructureSpan(*match.span(), "dates") for match in (first, second)]
    merged = [*dates, *(span for span in members if span.label != "dates" or span not in inside)]
    others = set(spans).difference(inside, members)
    return sorted(
        [*others, *(replace(span, group=members[0].group) for span in merged)], key=lambda span: span.start
    )
