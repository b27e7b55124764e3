"""Spreadsheet exports."""

import csv
import io

import openpyxl
import pytest

from talentgraph.queries.exports.spreadsheet import SpreadsheetFormat, render_spreadsheet


@pytest.mark.parametrize(
    ("value", "expected_csv", "expected_xlsx"),
    [
        ("+44 20 7946 0000", "(+44) 20 7946 0000", "+44 20 7946 0000"),
        (" @SUM(A1)", "' @SUM(A1)", " @SUM(A1)"),
        ("\x00=1+1\x1b[2J", "'=1+1[2J", "=1+1[2J"),
        ("Zoë;=1", "Zoë;'=1", "Zoë;=1"),
        ("a\ud800\uffffb", "ab", "ab"),
        ("#N/A", "#N/A", "#N/A"),
    ],
)
def test_text_stays_text_in_a_spreadsheet(value, expected_csv, expected_xlsx):
    text = render_spreadsheet([[value, -1.5]], SpreadsheetFormat.CSV).decode("utf-8-sig")
    assert list(csv.reader(io.StringIO(text))) == [[expected_csv, "-1.5"]]
    sheet = openpyxl.load_workbook(
        io.BytesIO(render_spreadsheet([[value, -1.5]], SpreadsheetFormat.XLSX))
    ).active
    assert (sheet["A1"].value, sheet["A1"].data_type, sheet["B1"].value) == (expected_xlsx, "s", -1.5)


def test_a_sheet_never_has_the_name_that_excel_reserves():
    content = render_spreadsheet([["Name"]], SpreadsheetFormat.XLSX, "History")
    assert openpyxl.load_workbook(io.BytesIO(content)).sheetnames == ["Sheet"]
