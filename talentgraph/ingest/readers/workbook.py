"""The cells of a workbook, as the spreadsheet shows them."""

import io
import re
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape
from python_calamine import CalamineWorkbook, PasswordError, SheetVisibleEnum
from selectolax.lexbor import LexborHTMLParser

from talentgraph.ingest.html_text import html_to_text
from talentgraph.ingest.readers import make_encrypted_file_error


def read_xlsx(data: bytes) -> dict[str, list[list[str]]]:
    """Return the rows of each visible sheet, by sheet name."""
    sheets = {}
    for sheet in load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
        if sheet.sheet_state == "visible":
            # Some programs state a wrong size, and the rows past it would be lost.
            sheet.reset_dimensions()  # type: ignore[attr-defined,unused-ignore]
            sheets[sheet.title] = [[_format_cell(cell) for cell in row] for row in sheet.iter_rows()]
    return sheets


def read_xls_or_ods(data: bytes) -> dict[str, list[list[str]]]:
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    except PasswordError:
        raise make_encrypted_file_error() from None
    return {
        sheet.name: [
            [str(int(value) if isinstance(value, float) and value.is_integer() else value) for value in row]
            for row in workbook.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
        ]
        for sheet in workbook.sheets_metadata
        if sheet.visible == SheetVisibleEnum.Visible
    }


def read_html_tables(data: bytes) -> dict[str, list[list[str]]]:
    """Read the UTF-8 web page that many systems export under the name of an XLS file."""
    rows = LexborHTMLParser(data.decode("utf-8-sig")).css("tr:not(td tr)")
    return {"": [[html_to_text(cell.inner_html or "") for cell in row.iter()] for row in rows]}


def _format_cell(cell: Any) -> str:
    value = cell.value
    if value is None or cell.data_type == "e":
        return ""
    if type(value) in (int, float) and value == int(value):
        # An id keeps its leading zeros in the cell's format.
        return str(int(value)).zfill(len(cell.number_format) if re.fullmatch("0+", cell.number_format) else 0)
    return unescape(str(value))
