"""Reads CSV, TSV and workbook sheets, with one document for each row."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice

from talentgraph.errors import InputError
from talentgraph.ingest.tabular.columns import ColumnMapper
from talentgraph.ingest.tabular.delimited import (
    SEPARATORS,
    TableLine,
    detect_separator,
    find_header,
    parse_delimited,
)
from talentgraph.ingest.tabular.rows import RowConverter, TableRow
from talentgraph.records import Document, IngestResult, IngestStatus


def is_table(text: str, columns: ColumnMapper) -> bool:
    """Return whether a text file is a table, as Excel's "Unicode Text" is."""
    for separator in SEPARATORS:
        lines = list(islice(parse_delimited(text[:100_000], separator), 2))
        if len(lines) == 2 and len(lines[0].cells) == len(lines[1].cells):
            header = lines[0].cells
            if columns.count_known_columns(header) >= max(2, len(header) / 4) and columns.has_text_column(
                header
            ):
                return True
    return False


def read_delimited_text(converter: RowConverter, text: str) -> Iterator[Document | IngestResult]:
    return _read_table(
        converter,
        partial(parse_delimited, text, detect_separator(text, converter.columns.count_known_columns)),
        "",
    )


def read_sheets(
    converter: RowConverter, sheets: dict[str, list[list[str]]]
) -> Iterator[Document | IngestResult]:
    """Read each sheet. A sheet with no text column is skipped, or fails if no sheet has one."""
    lines_by_sheet = {
        name: [TableLine(*pair) for pair in enumerate(rows, 1) if any(pair[1])]
        for name, rows in sheets.items()
    }
    lines_by_sheet = {name: lines for name, lines in lines_by_sheet.items() if lines}
    has_data = {
        name: converter.columns.has_text_column(
            find_header(lines, converter.columns.count_known_columns).cells
        )
        for name, lines in lines_by_sheet.items()
    }
    for name, lines in lines_by_sheet.items():
        sheet_suffix = f":{name}" if len(lines_by_sheet) > 1 else ""
        try:
            yield from _read_table(converter, partial(iter, lines), sheet_suffix, allow_extra_cells=True)
        except InputError as error:
            status = (
                IngestStatus.SKIPPED if any(has_data.values()) and not has_data[name] else IngestStatus.FAILED
            )
            id, origin = converter.file.id + sheet_suffix, converter.file.origin + sheet_suffix
            yield IngestResult.from_error(id, error, origin, status)


def _read_table(
    converter: RowConverter,
    lines: Callable[[], Iterable[TableLine]],
    sheet_suffix: str,
    allow_extra_cells: bool = False,
) -> Iterator[Document | IngestResult]:
    header_line = find_header(lines(), converter.columns.count_known_columns)
    header = tuple(cell.strip() for cell in header_line.cells)
    converter.columns.resolve_layout(header)

    def generate_rows() -> Iterator[TableRow]:
        for number, cells, error in lines():
            if number <= header_line.number or cells == header_line.cells:
                continue
            if not allow_extra_cells and any(map(str.strip, cells[len(header) :])):
                error = InputError(
                    "row_too_wide",
                    "The row has {cell_count} cells and the header {column_count}; put its text in quotes.",
                    cell_count=len(cells),
                    column_count=len(header),
                )
            padded = (*cells, *[""] * (len(header) - len(cells)))
            yield TableRow(f"{sheet_suffix}:{number}", header, padded, error)

    return converter.convert_rows(generate_rows)
