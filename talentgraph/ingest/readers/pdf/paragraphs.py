"""Joins the wrapped lines of a PDF column into paragraphs."""

import math
import re
from dataclasses import dataclass
from itertools import product

from talentgraph.ingest.text_cleaning import is_typesetting_hyphen
from talentgraph.text.headings import is_cv_heading
from talentgraph.text.line_breaks import ends_mid_phrase

MIN_WORD_GAP_EMS = 0.13
"""The minimum gap between two words."""
BULLET = re.compile(r"[•◦▪▫■□●○‣⁃∙·➢➤►▸▶✓✔❖◆◊*–—\ue000-\uf8ff-]")
_EMAIL_OR_URL = re.compile(r"\S*(?:@|://|www\.|\.com\b|\.\w+/)")
_YEAR = re.compile(r"(?:19|20)\d\d")
_DATE_RANGE = re.compile(rf"{_YEAR.pattern} ?(?:[-–—]|to )")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:[a-z]*(?:ber|ary)|ch|il|ust|[eyt])?"
_RANGE_WORD = r"(?:[-–—~→]|to|until|till|present|current|now|date|today|ongoing|onwards)"
_DATE_FRAGMENT = re.compile(
    rf"(?:[\d\W]|{_RANGE_WORD}|{_MONTH}|\B(?:st|nd|rd|th)|since|from|of)++",
    re.IGNORECASE,
)
# The line break lies before a year, or on either side of the separator of a range.
_DATE_RANGE_BREAK = re.compile(rf"{_MONTH}\.?\n\d|\n{_RANGE_WORD}|(?:\d ?[-–—~→]|to|til+)\n", re.IGNORECASE)
_MIN_TABLE_COLUMNS = 3


@dataclass(slots=True)
class TextRun:
    """Words on one line with no wide gap among them. Lengths are in points, from the top left corner."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    size: float
    first_font: str = ""
    last_font: str = ""
    after_space: bool = False
    order: int = 0
    """The index in the page's drawing order."""
    indent: float = 0
    """The distance from its bullet to its text."""

    @property
    def centre_y(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def first_word_width(self) -> float:
        """An estimate, which includes one space."""
        return (self.right - self.left) * (len(self.text.split(" ", 1)[0]) + 1) / len(self.text)

    def overlaps_horizontally(self, other: "TextRun") -> bool:
        """Return whether the horizontal ranges of the two runs overlap."""
        return min(self.right, other.right) - max(self.left, other.left) > 0.3 * self.size

    def shares_line(self, other: "TextRun") -> bool:
        overlap = min(self.bottom, other.bottom) - max(self.top, other.top)
        return overlap > 0.55 * min(self.bottom - self.top, other.bottom - other.top)


def group_into_rows(runs: list[TextRun]) -> list[list[TextRun]]:
    rows: list[list[TextRun]] = []
    for run in sorted(runs, key=lambda run: run.centre_y):
        if rows and rows[-1][0].shares_line(run):
            rows[-1].append(run)
        else:
            rows.append([run])
    return [sorted(row, key=lambda run: run.left) for row in rows]


@dataclass(slots=True)
class _WrappedText:
    """The text of a run and of the lines that it wraps to."""

    text: str
    last: TextRun
    row: list[TextRun]
    """The row of its first run."""


def build_paragraphs(runs: list[TextRun]) -> list[str]:
    """Read a column row by row. A wrapped line joins the run above it, even across a margin date."""
    lines: list[list[_WrappedText]] = []
    above: list[_WrappedText] = []
    for row in group_into_rows(runs):
        line: list[_WrappedText] = []
        current = []
        for run in row:
            cell = next((cell for cell in reversed(above) if cell.last.overlaps_horizontally(run)), None)
            above = [cell for cell in above if not cell.last.overlaps_horizontally(run)]
            starts_entry = bool(line and _DATE_RANGE.search(line[0].text))
            if cell and (text := _join_continuation(cell, run, row, runs, starts_entry)):
                cell.text, cell.last = text, run
            elif cell and (not line or row[0].indent) and _continues_margin_note(cell.last, run, runs):
                cell.text, cell.last = f"{cell.text}\t{run.text}", run
            else:
                line.append(cell := _WrappedText(run.text, run, row))
            current.append(cell)
        if line and lines and _is_same_table_row(lines[-1], line):
            line = sorted(lines.pop() + line, key=lambda cell: cell.last.left)
        # A heading in the margin gets a line of its own.
        lines += filter(None, [line[:1], line[1:]] if line and is_cv_heading(line[0].text) else [line])
        above += current
    return ["\t".join(cell.text for cell in line) for line in lines]


def is_sentence_continued(line: str, next_line: str) -> bool:
    """Return whether the wording alone shows that `next_line` continues `line`."""
    if (
        BULLET.match(next_line)
        or _EMAIL_OR_URL.match(next_line)
        or is_cv_heading(line)
        or is_cv_heading(next_line)
    ):
        return False
    continues = next_line.split(" ", 1)[0].islower() and line.count(" ") > 3 and line[-1] not in ".:"
    return continues or ends_mid_phrase(line)


def join_wrapped_lines(line: str, next_line: str) -> str:
    start, end = re.search(r"([^\W\d_]+)-$", line[-40:]), re.match(r"[^\W\d_]+", next_line)
    if line.endswith("\xad") or (start and end and is_typesetting_hyphen(start[1], end[0])):
        return line[:-1] + next_line
    return line + next_line if re.search(r"\w[-/]$", line[-2:]) else f"{line} {next_line}"


def _continues_margin_note(upper: TextRun, lower: TextRun, column: list[TextRun]) -> bool:
    """Return whether `lower` continues `upper` in the right margin, as dates below a job's location do."""
    left, right = min(run.left for run in column), max(run.right for run in column)
    is_in_margin = min(upper.left, lower.left) > left + 0.7 * (right - left)
    return is_in_margin and not lower.indent and lower.centre_y - upper.centre_y < 2.1 * lower.size


def _join_continuation(
    cell: _WrappedText, lower: TextRun, row: list[TextRun], column: list[TextRun], starts_entry: bool
) -> str | None:
    """Return the text of `cell` with `lower`, if `lower` continues it.

    `starts_entry` is whether a date range precedes `lower` in its `row`.
    """
    upper, size = cell.last, lower.size
    if abs(upper.size - size) > 0.1 * size or lower.centre_y - upper.centre_y > 2.1 * size:
        return None
    # A dash that starts a line was taken for a bullet.
    dates = f"{cell.text}\n{lower.text.replace('•', '–', 1)}"
    if _DATE_FRAGMENT.fullmatch(dates) and (years := _YEAR.findall(dates)):
        is_one_range = len(years) <= 2 and years == sorted(years) and _DATE_RANGE_BREAK.search(dates)
        return dates.replace("\n", " ") if is_one_range else None
    is_continued = (
        is_sentence_continued(cell.text, lower.text)
        or _is_wrapped_table_cell(cell, lower, row, column)
        or (not starts_entry and _is_wrapped_line(upper, lower, column))
    )
    return join_wrapped_lines(cell.text, lower.text) if is_continued else None


def _is_same_table_row(upper: list[_WrappedText], lower: list[_WrappedText]) -> bool:
    """Return whether the cells of `lower` start beside those of `upper`, as vertically centred cells do."""
    first = lower[0].last
    return any(cell.last.bottom > first.top + 0.2 * first.size for cell in upper) and not any(
        cell.last.overlaps_horizontally(other.last) for cell, other in product(upper, lower)
    )


def _is_wrapped_table_cell(
    cell: _WrappedText, lower: TextRun, row: list[TextRun], column: list[TextRun]
) -> bool:
    """Return whether `lower`, a run of `row`, continues a table cell whose last line is full."""
    upper, size = cell.last, lower.size
    if upper.last_font != lower.first_font or BULLET.match(lower.text):
        return False
    neighbours = [
        run
        for run in column
        if run.left > max(upper.right, lower.right) and abs(run.centre_y - upper.centre_y) < 4 * size
    ]
    # A table is drawn cell by cell, so a higher neighbour comes after the last line of this cell.
    next_order = min((run.order for run in column if run.order > upper.order), default=None)
    is_drawn_as_cell = lower.order == next_order and any(
        run.order > lower.order and run.centre_y < lower.centre_y - 0.3 * size for run in neighbours
    )
    is_partial_row = (
        len(cell.row) >= max(_MIN_TABLE_COLUMNS, len(row) + 1)
        and lower.centre_y - upper.centre_y < 1.5 * size
    )
    right_edge = min((run.left for run in neighbours), default=math.inf)
    return (
        is_drawn_as_cell or is_partial_row
    ) and upper.right + lower.first_word_width > right_edge - 1.5 * size


def _is_wrapped_line(upper: TextRun, lower: TextRun, column: list[TextRun]) -> bool:
    size = lower.size
    if BULLET.match(lower.text) or _EMAIL_OR_URL.match(lower.text) or is_cv_heading(upper.text):
        return False
    is_aligned = abs(lower.left - upper.left - upper.indent) < 0.3 * size
    if not is_aligned or upper.last_font != lower.first_font or is_cv_heading(lower.text):
        return False
    if upper.indent and upper.right - upper.left > 0.6 * (max(run.right for run in column) - upper.left):
        return True
    # The line was full if the next word would not have fitted, judging by the longest of its neighbours.
    right_edge = max(run.right for run in column if abs(run.left + run.indent - lower.left) < 2 * size)
    if upper.right + lower.first_word_width < right_edge - size:
        return False
    if lower.text.split(" ", 1)[0].islower():
        return " " in upper.text and upper.text[-1] != "."
    # Short lines without commas are more likely the items of a list.
    is_prose = upper.text.count(" ") > (1 if ", " in upper.text + lower.text else 6)
    return (
        is_prose
        and upper.text[-1] not in ".:"
        and ":" not in lower.text[:25]
        and not upper.text[-1].isdigit()
        and not (lower.text.isupper() and len(lower.text) > 8)
    )
