"""Renders tables as CSV and XLSX, without formula injection."""

import csv
import io
import re
from collections.abc import Sequence
from enum import StrEnum

from talentgraph.text.control_characters import strip_control_characters

CellValue = str | float | None

# A CSV cell with this start is evaluated. In locales that separate with `;`, a cell also starts after one.
_FORMULA_START = re.compile(r'(?:^|(?<=[;\t\n]))(?=[\s"]*[=+\-@＝＋－＠])')
_INTERNATIONAL_PHONE = re.compile(r"\+\d[\d .()/–-]{6,30}(?:(?:x|ext\.?) ?\d+)?")
_MAX_COLUMN_WIDTH = 60
_MAX_SHEET_TITLE_CHARACTERS = 31


class SpreadsheetFormat(StrEnum):
    XLSX = "xlsx"
    CSV = "csv"


def render_spreadsheet(
    rows: Sequence[Sequence[CellValue]], format: SpreadsheetFormat, title: str = ""
) -> bytes:
    """Return the file's content. The first of `rows` is the header, and `title` names a workbook's sheet."""
    sanitized_rows = [
        [strip_control_characters(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    ]
    return (
        _render_xlsx(sanitized_rows, title)
        if format is SpreadsheetFormat.XLSX
        else _render_csv(sanitized_rows)
    )


def _render_csv(rows: Sequence[Sequence[CellValue]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(
        [_escape_csv_cell(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    # Without the byte order mark, Excel decodes UTF-8 with the system's legacy encoding.
    return text.getvalue().encode("utf-8-sig")


def _escape_csv_cell(text: str) -> str:
    """Return `text` in a form that a spreadsheet keeps as text: `+44 20 7946` becomes `(+44) 20 7946`."""
    if _INTERNATIONAL_PHONE.fullmatch(text):
        from phonenumbers import COUNTRY_CODE_TO_REGION_CODE

        for end in (2, 3, 4):
            if text[1:end].isdecimal() and int(text[1:end]) in COUNTRY_CODE_TO_REGION_CODE:
                return f"({text[:end]}) {text[end:].lstrip(' .-')}"
    return _FORMULA_START.sub("'", text)


def _render_xlsx(rows: Sequence[Sequence[CellValue]], title: str) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.properties import PageSetupProperties

    workbook = Workbook()
    sheet = workbook.worksheets[0]
    title = " ".join(re.findall(r"[\w+#&().,-]+", title))[:_MAX_SHEET_TITLE_CHARACTERS]
    sheet.title = "Sheet" if title.lower() in ("", "history") else title  # Excel reserves the second.
    sheet.page_setup.orientation, sheet.page_setup.fitToHeight = "landscape", 0
    sheet.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=True)
    for row in rows:
        sheet.append(list(row))
    for column_number, column in enumerate(sheet.iter_cols(), 1):
        for cell in column:
            cell.alignment = Alignment(vertical="top", wrap_text=True)
            if isinstance(cell.value, str):
                cell.data_type = "s"
        column[0].font = Font(bold=True)
        width = max(len(str(cell.value or "")) for cell in column)
        sheet.column_dimensions[get_column_letter(column_number)].width = min(width + 2, _MAX_COLUMN_WIDTH)
    sheet.freeze_panes = "A2"
    workbook.save(file := io.BytesIO())
    return file.getvalue()
