"""Determines a page's reading order: columns in sequence, and margin dates on the lines of their jobs."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from more_itertools import split_when

from talentgraph.ingest.readers.pdf.paragraphs import (
    BULLET,
    MIN_WORD_GAP_EMS,
    TextRun,
    build_paragraphs,
    group_into_rows,
)
from talentgraph.text.headings import is_cv_heading

_MIN_GUTTER_POINTS = 5
"""The minimum gap between two columns."""
_MIN_NAME_POINTS = 18
_DATE = re.compile(r"\b(?:(?:19|20)\d\d|present|current|now)\b", re.IGNORECASE)
_TABLE_HEADER = re.compile(
    r"(?:name of (?:the )?)?(?:organi[sz]ation|company|employer|designation|position|role|job title|period"
    r"|duration|dates?|from|to|year(?: of passing)?|institut\w+|school|university|board|course|degree"
    r"|qualification|responsibilities|duties|marks|grade|percentage)",
    re.IGNORECASE,
)


class _ColumnSplit(NamedTuple):
    above: list[TextRun]
    left: list[TextRun]
    right: list[TextRun]
    below: list[TextRun]


def build_page_lines(runs: list[TextRun]) -> list[str]:
    return [
        line for column in _split_columns(_merge_adjacent_runs(runs)) for line in build_paragraphs(column)
    ]


def _merge_adjacent_runs(runs: list[TextRun]) -> list[TextRun]:
    """Join adjacent runs that differ only in style, and each bullet with its item."""
    merged: list[TextRun] = []
    for order, run in sorted(enumerate(runs), key=lambda pair: pair[1].left):
        if not run.text:
            continue
        previous = next((other_run for other_run in reversed(merged) if _is_adjacent(other_run, run)), None)
        if previous is None:
            merged.append(replace(run, order=order))
            continue
        if run.text == previous.text and run.left - previous.left < 0.2 * run.size:
            continue  # Drawn twice, to look bold or to cast a shadow.
        if BULLET.fullmatch(previous.text):
            previous.text, previous.indent, previous.first_font = (
                "• ",
                run.left - previous.left,
                run.first_font,
            )
            previous.top, previous.bottom, previous.size, previous.order = (
                run.top,
                run.bottom,
                run.size,
                order,
            )
        elif run.after_space or run.left - previous.right > MIN_WORD_GAP_EMS * min(run.size, previous.size):
            previous.text += " "
        previous.text += run.text
        previous.right, previous.last_font = max(previous.right, run.right), run.last_font
    return [run for run in merged if any(map(str.isalnum, run.text)) or "\ufffd" in run.text]


def _is_adjacent(previous: TextRun, run: TextRun) -> bool:
    gap = run.left - previous.right
    if gap > 3 * run.size or not previous.shares_line(run):
        return False
    return gap < (0.55 + 0.75 * run.after_space) * min(run.size, previous.size) or bool(
        BULLET.fullmatch(previous.text)
    )


def _split_columns(runs: list[TextRun]) -> Iterator[list[TextRun]]:
    splits = sorted(_find_column_splits(runs), key=lambda split: -len(split.left) - len(split.right))
    split = next((split for split in splits if _are_independent_columns(split.left, split.right)), None)
    if split is None:
        yield runs
        return
    first, second = split.left, split.right
    # The name has the largest font. If it is in the right column, the left column is a sidebar.
    if max(run.size for run in second) > 1.3 * max(run.size for run in first + split.above):
        first, second = second, first
    for part in (split.above, first, second, split.below):
        yield from _split_columns(part)


def _find_column_splits(runs: list[TextRun]) -> Iterator[_ColumnSplit]:
    """Yield a split for each range of rows that a vertical gutter crosses without touching text."""
    rows = group_into_rows(runs)
    seen = set()
    for edge in sorted({int(run.left) for run in runs}):
        clear_rows = [
            all(run.left >= edge or run.right <= edge - _MIN_GUTTER_POINTS for run in row) for row in rows
        ]
        for is_clear, row_indexes in groupby(range(len(rows)), clear_rows.__getitem__):
            indexes = list(row_indexes)
            start, end = indexes[0], indexes[-1] + 1
            if not is_clear or end - start < 2:
                continue
            start, end = _trim_rows_outside_columns(rows, start, end, edge)
            inside = [run for row in rows[start:end] for run in row]
            left, right = (
                [run for run in inside if run.left < edge],
                [run for run in inside if run.left >= edge],
            )
            if len(left) > 1 and len(right) > 1 and (key := (start, end, len(left))) not in seen:
                seen.add(key)
                above, below = ([run for row in part for run in row] for part in (rows[:start], rows[end:]))
                yield _ColumnSplit(above, left, right, below)


def _trim_rows_outside_columns(rows: list[list[TextRun]], start: int, end: int, edge: int) -> tuple[int, int]:
    """Exclude the rows before and after the columns, which avoid the gutter only by chance."""
    if start > 0:
        first_rows = (
            i for i in range(start, end) if rows[i][-1].left >= edge or is_cv_heading(rows[i][0].text)
        )
        start = next(first_rows, start)
    last_right = max((i for i in range(start, end) if rows[i][-1].left >= edge), default=end)
    if end < len(rows):
        end = next((i for i in range(last_right + 1, end) if is_cv_heading(rows[i][0].text)), end)
    return start, end


def _are_independent_columns(left: list[TextRun], right: list[TextRun]) -> bool:
    """Return whether `left` and `right` are independent columns, and not cells of the same rows."""
    heading_counts = _count_headings(left), _count_headings(right)
    if heading_counts[0] > 0.6 * len(left) or _is_interrupted_table(left, right):
        return False
    if _has_table_header(left, right):
        return False
    if all(heading_counts) or _share_heading_style(left, right):
        return True
    if sum(len(row) > 1 and is_cv_heading(row[0].text) for row in group_into_rows(left)) > 1:
        return False  # The headings are in a margin, and each section spans both sides.
    if _is_label_column(left, right) or _is_label_column(right, left):
        return False
    *other_sizes, largest = sorted(run.size for run in left + right)
    if largest >= max(_MIN_NAME_POINTS, 1.3 * other_sizes[-1]) and len(other_sizes) < 14:
        return True  # The name, beside the contact details.
    if _is_sparse_column(left, right) or _is_sparse_column(right, left):
        return False
    if all(sum(run.indent > 0 for run in side) > len(side) / 2 for side in (left, right)):
        return True
    if _is_drawn_by_column(left, right):
        return True
    shorter, longer = sorted((left, right), key=len)
    if is_cv_heading(min(shorter, key=lambda run: run.top).text) and len(longer) > 1.5 * len(shorter):
        return True  # A short sidebar.
    if len(shorter) < 5:
        return False
    # Aligned rows form a table, unless there are too many of them.
    return _count_aligned_runs(shorter, longer) < 0.6 * len(shorter) or len(shorter) >= 10


def _is_drawn_by_column(left: list[TextRun], right: list[TextRun]) -> bool:
    drawing_order = sorted([(run.order, 0) for run in left] + [(run.order, 1) for run in right])
    return sum(before[1] != after[1] for before, after in pairwise(drawing_order)) == 1


def _has_table_header(left: list[TextRun], right: list[TextRun]) -> bool:
    """Return whether one line has the name of a table column on both sides."""
    left_names, right_names = (
        [run for run in side if _TABLE_HEADER.fullmatch(run.text)] for side in (left, right)
    )
    return bool(_select_vertically_overlapping_runs(left_names, right_names))


def _is_interrupted_table(left: list[TextRun], right: list[TextRun]) -> bool:
    """Return whether the rows are aligned, and `right` has a gap at each heading of `left`."""
    cells = _select_vertically_overlapping_runs(left, right)
    top, bottom = min(run.top for run in right), max(run.bottom for run in right)
    interruptions = [run for run in left if top < run.top < bottom and run not in cells]
    left_count, right_count = _count_headings(interruptions), _count_headings(right)
    # Without a known heading, the gaps can be paragraph breaks, so the drawing order decides.
    return (
        bool(interruptions)
        and (left_count > right_count or not (right_count or _is_drawn_by_column(left, right)))
        and not _count_headings(cells)
        and _count_aligned_runs(cells, right) >= 0.8 * len(cells)
    )


def _share_heading_style(left: list[TextRun], right: list[TextRun]) -> bool:
    """Return whether both sides have a run in the large font of a known heading, whatever its wording."""
    min_size = 1.15 * median(run.size for run in left + right)
    styles = {
        (run.first_font, round(run.size))
        for run in left + right
        if run.size > min_size and is_cv_heading(run.text)
    }
    return all(any((run.first_font, round(run.size)) in styles for run in side) for side in (left, right))


def _is_label_column(side: list[TextRun], body: list[TextRun]) -> bool:
    """Return whether `side` holds dates or labels that are aligned with lines of `body`."""
    cells = _select_vertically_overlapping_runs(side, body)
    label_count = sum(bool(_DATE.search(run.text)) or run.text.endswith(":") for run in cells)
    # A single label is no evidence, unless `side` has few other lines.
    line_count = len(cells if label_count > 1 else side)
    return label_count >= 0.3 * line_count and bool(_group_margin_blocks(cells, body))


def _is_sparse_column(side: list[TextRun], body: list[TextRun]) -> bool:
    """Return whether `side` holds isolated notes, such as locations, beside lines of `body`."""
    blocks = _group_margin_blocks(side, body)
    return len(blocks) > 1 and max(map(len, blocks)) <= 2 and len(side) < 0.6 * len(body)


def _group_margin_blocks(side: list[TextRun], body: list[TextRun]) -> list[list[TextRun]]:
    """Return the groups of consecutive lines of `side`, if they are short and start on lines of `body`."""
    lines = sorted(side, key=lambda run: run.centre_y)
    blocks = list(split_when(lines, lambda upper, lower: lower.centre_y - upper.centre_y >= 1.9 * lower.size))
    aligned_count = sum(any(map(block[0].shares_line, body)) for block in blocks)
    is_short = sum(len(run.text) for run in side) <= 30 * len(side)
    return blocks if is_short and aligned_count >= 0.7 * len(blocks) else []


def _select_vertically_overlapping_runs(runs: list[TextRun], others: list[TextRun]) -> list[TextRun]:
    return [
        run for run in runs if any(abs(run.centre_y - other.centre_y) < 0.8 * run.size for other in others)
    ]


def _count_aligned_runs(runs: list[TextRun], others: list[TextRun]) -> int:
    return sum(any(abs(run.bottom - other.bottom) < 0.2 * run.size for other in others) for run in runs)


def _count_headings(runs: list[TextRun]) -> int:
    return sum(is_cv_heading(run.text) and run.text[-1] != ":" for run in runs)
