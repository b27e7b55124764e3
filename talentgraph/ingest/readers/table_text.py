"""The reading order of a table in a word processor's file."""

from itertools import groupby

from talentgraph.text.headings import is_cv_heading


def table_to_text(rows: list[list[str]]) -> str:
    """Return the text row by row, or column by column if several columns have their own CV sections."""
    rows = [[cell.strip() for cell in row] for row in rows]
    # A row of another width, such as a banner across the page, ends the columns above it.
    lines = (line for _, group in groupby(rows, len) for line in _linearize_rows(list(group)))
    return "\n".join(filter(None, lines)) + "\n"


def _linearize_rows(rows: list[list[str]]) -> list[str]:
    columns = ["\n".join(filter(None, column)) for column in zip(*rows, strict=True)]
    if sum(any(map(is_cv_heading, column.split("\n"))) for column in columns) > 1:
        return columns
    return [("\n" if any("\n" in cell for cell in row) else "\t").join(filter(None, row)) for row in rows]
