"""Parses delimited text as spreadsheets save it: any separator, and a header below title rows."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from talentgraph.errors import InputError
from talentgraph.ingest import limits

SEPARATORS = ",;\t|"
_MAX_HEADER_SEARCH_ROWS = 30

HeaderScorer = Callable[[Sequence[str]], int]
"""Counts the cells of a row that are known column names."""


class TableLine(NamedTuple):
    number: int
    cells: list[str]
    error: InputError | None = None


@lru_cache(maxsize=1024)
def normalize_column_name(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


def detect_separator(text: str, score_header: HeaderScorer) -> str:
    def score_separator(separator: str) -> tuple[int, int]:
        cells = find_header(parse_delimited(text[: limits.MB], separator), score_header).cells
        return score_header(cells), len(cells)

    return max(SEPARATORS, key=score_separator)


def find_header(lines: Iterable[TableLine], score_header: HeaderScorer) -> TableLine:
    """Return the first row with the most known names, or else the widest, for an error message to list."""

    def score_line(line: TableLine) -> tuple[int, int]:
        known_count = score_header(line.cells)
        return known_count, 0 if known_count else sum(map(bool, line.cells))

    return max(islice(lines, _MAX_HEADER_SEARCH_ROWS), key=score_line, default=TableLine(0, []))


def parse_delimited(text: str, separator: str) -> Iterator[TableLine]:
    """Yield the non-blank rows. Parsing is strict, or a stray quote would absorb the following rows."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_LINE_BYTES))
    stream = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8")  # StringIO uses 4 bytes a character.
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=True)
    while (number := reader.line_num + 1) <= limits.MAX_LINES:
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            lines = f"line {number}" if number == reader.line_num else f"lines {number} to {reader.line_num}"
            error = InputError(
                "csv_quote_invalid",
                "A quote is misplaced or not closed in {lines}; correct it, or export again.",
                lines=lines,
            )
            yield TableLine(number, [], error)
        else:
            if any(map(str.strip, cells)):
                yield TableLine(number, cells)
    raise InputError("too_many_lines", "It has over {limit:,} lines; split it.", limit=limits.MAX_LINES)
