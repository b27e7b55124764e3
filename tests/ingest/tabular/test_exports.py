import csv
import gzip
import io
import json
from datetime import date

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from talentgraph.cli.remedies import REMEDIES as CLI_REMEDIES
from talentgraph.errors import InputError, append_remedy
from talentgraph.records import DocumentKind
from talentgraph.web.remedies import REMEDIES as WEB_REMEDIES
from tests.support.sample_files import read_document, read_failure, save_to_bytes, write_and_read

HEADER = ["Job ID", "Job Title", "Description", "Employer", "Date Posted"]
ROWS = [
    ["007", "Café manager", 'Run "the" café; daily.\nExcel, and €5.', "Müller, Inc.", "2025-03-04"],
    ["008", "Welder", "MIG and TIG", "Acme", "2025-12-25"],
]
OBJECTS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
LINES = "".join(f"{json.dumps(record)}\n" for record in OBJECTS)


def build_csv(rows, **options):
    file = io.StringIO()
    csv.writer(file, **options).writerows(rows)
    return file.getvalue()


def build_workbook():
    book = openpyxl.Workbook()
    for row in (["Open jobs"], [], HEADER):
        book.active.append(row)
    for id, *cells, posted in ROWS:
        book.active.append([int(id), *cells, date.fromisoformat(posted)])
        book.active.cell(book.active.max_row, 1).number_format = "000"
    return book


def read_ads(directory, name, content, **options):
    return write_and_read(directory, name, content, DocumentKind.AD, source="s", **options)


EXPORTS = {
    "plain.csv": build_csv([HEADER, *ROWS]),
    "semicolons.csv": ("sep=;\r\n" + build_csv([HEADER, *ROWS], delimiter=";")).encode("cp1252"),
    "titled.csv": build_csv([["Job description"], [], HEADER, ROWS[0], [""] * 5, HEADER, ROWS[1]]).encode(
        "utf-8-sig"
    ),
    "guarded.csv": build_csv([HEADER, *([f'="{id}"', *rest] for id, *rest in ROWS)]),
    "day-first.csv": build_csv([HEADER, [*ROWS[0][:4], "04/03/2025"], [*ROWS[1][:4], "25/12/2025"]]),
    "month-first.csv": build_csv([HEADER, [*ROWS[0][:4], "3/4/25 9:30"], [*ROWS[1][:4], "12/25/25 9:30"]]),
    "tabs.tsv": build_csv([HEADER, *ROWS], delimiter="\t"),
    "unicode.txt": build_csv([HEADER, *ROWS], delimiter="\t").encode("utf-16"),
    "book.xlsx": save_to_bytes(build_workbook()),
    "lines.jsonl": LINES,
    "lines.jsonl.gz": gzip.compress(LINES.encode()),
    "powershell.jsonl": LINES.replace("\n", "\r\n\r\n").encode("utf-16"),
    "lines.json": LINES,
    "list.json": json.dumps(OBJECTS, indent=1),
    "list.jsonl": json.dumps(OBJECTS),
    "wrapped.json": json.dumps({"count": 2, "data": {"jobs": OBJECTS}}),
    "keyed.json": json.dumps({row[0]: dict(zip(HEADER[1:], row[1:], strict=True)) for row in ROWS}),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_every_format_gives_the_same_ads(tmp_path, name):
    assert [(ad.id, ad.title, ad.text, ad.fields) for ad in read_ads(tmp_path, name, EXPORTS[name])] == [
        (f"s:{id}", title, f"{title}\n{text}", {"record_id": id, "company": company, "posted": posted})
        for id, title, text, company, posted in ROWS
    ]


@pytest.mark.parametrize(
    ("value", "day"),
    [
        *(
            (value, "2025-03-04")
            for value in ("4 March 2025", "Mar 4th, 2025", "2025/03/04", "20250304", "45720")
        ),
        ("2025-03-04T23:30:00-08:00", "2025-03-04"),
        ("1741089600000", "2025-03-04"),
        ("03/03/2025", "2025-03-03"),
        *((value, None) for value in ("Until filled", "March 2025", "2025-02-30", "30", "Monday")),
        *((value, None) for value in ("0001-01-01T00:00:00", "1970-01-01", "1/1/1900", "30/12/1899")),
    ],
)
def test_dates(tmp_path, value, day):
    [ad] = read_ads(tmp_path, "a.jsonl", json.dumps({"text": "Weld.", "expires": value}))
    assert ad.fields.get("expires") == day
    assert (value in "".join(ad.notes)) == (day is None)


def test_day_and_month_are_never_guessed(tmp_path):
    content = "id,text,posted\n1,Weld.,04/03/2025\n"
    [failure] = read_ads(tmp_path, "a.csv", content)
    assert failure.origin.endswith("a.csv:2") and '"04/03/2025"' in failure.reason
    for order, day in (("day-first", "2025-03-04"), ("month-first", "2025-04-03")):
        assert read_ads(tmp_path, "a.csv", content, columns={"dates": order})[0].fields["posted"] == day


@pytest.mark.parametrize(
    ("content", "code", "expected_text"),
    [
        ("Nr;Stelle;Blurb\n1;Welder;MIG", "column_unresolved", '"Nr", "Stelle", "Blurb"'),
        ("id,description,body\n1,a,b", "column_unresolved", '"description" and "body"'),
        ("id,text,text\n1,a,b", "column_unresolved", "Both"),
        (f"id,skills,blurb\n1,MIG,{'Weld. ' * 50}", "text_column_unmapped", '"blurb" may hold the text'),
        ("id,text\n1,MIG, TIG", "row_too_wide", "3 cells"),
        ('id,text\n1,"MIG\n2,TIG', "csv_quote_invalid", "lines 2 to 3"),
        ("id,text\n1.23457E+11,MIG", "record_id_rounded", "1.23457E+11"),
        ("id,text\n1,N/A", "row_text_empty", 'no text under "text"'),
        ("id,text\n1,https://example.org/ad.pdf", "text_column_holds_link", '"text"'),
        ("id,text\n", "no_documents", "no ads"),
    ],
)
def test_invalid_table_fails_with_its_code(tmp_path, content, code, expected_text):
    failure = read_failure(tmp_path, "a.csv", content, DocumentKind.AD)
    assert failure.code == code
    assert expected_text in failure.reason


def test_each_interface_says_how_to_name_a_column(tmp_path):
    failure = read_failure(tmp_path, "a.csv", "Nr;Blurb\n1;MIG", DocumentKind.AD)
    assert "--" not in failure.reason
    for remedies, expected in ((CLI_REMEDIES, "--column text=NAME"), (WEB_REMEDIES, "Columns, as text=NAME")):
        assert expected in append_remedy(failure.reason, failure.code, failure.parameters, remedies)


def test_column_overrides(tmp_path):
    content = "Nr;Stelle;Blurb;Needs;text\n1;Welder;Pipes.;MIG;other"
    [ad] = read_ads(
        tmp_path, "a.csv", content, columns={"id": "nr", "title": "Stelle", "text": "Blurb+Needs"}
    )
    assert (ad.id, ad.text) == ("s:1", "Welder\nPipes.\n\nNeeds\nMIG")
    assert (
        'No column is named "Body"'
        in read_ads(tmp_path, "a.csv", content, columns={"text": "Body"})[0].reason
    )
    with pytest.raises(InputError, match="colour is unknown"):
        read_ads(tmp_path, "a.csv", content, columns={"colour": "Nr"})


def test_a_candidate_spread_over_columns(tmp_path):
    content = "Title,First Name,Surname,E-mail,Job ID,Skills,Education\nMs,Ana,Silva,a@example.org,9,Sage,BSc"
    candidate = read_document(tmp_path, "people.csv", content)
    assert (candidate.name, candidate.title, candidate.fields) == (
        "Ana Silva",
        "",
        {"email": "a@example.org"},
    )
    assert candidate.text == "Skills\nSage\n\nEducation\nBSc"


def test_nested_json_with_markup(tmp_path):
    record = {"id": 7.0, "company": {"name": "Acme"}, "remote": True, "description": "<p>MIG</p><p>TIG</p>"}
    [ad] = read_ads(tmp_path, "a.json", json.dumps(record))
    assert (ad.id, ad.text, ad.fields) == (
        "s:7",
        "MIG\n\nTIG",
        {"record_id": "7", "company": "Acme", "remote": True},
    )


def test_markup_that_was_escaped_becomes_text(tmp_path):
    [ad] = read_ads(tmp_path, "a.json", json.dumps({"content": "&lt;p&gt;MIG &amp;amp; TIG&lt;/p&gt;"}))
    assert ad.text == "MIG & TIG"


def test_invalid_line_affects_no_other_line(tmp_path):
    lines = [
        b'{"id":1,"text":"a"}',
        b"{oops",
        b"[1]",
        b'{"id":4}',
        b'{"text":"\xe9"}',
        b'{"id":6,"text":"b"}',
    ]
    first, *failures, last = read_ads(tmp_path, "a.jsonl", b"\n".join(lines))
    assert (first.id, last.id) == ("s:1", "s:6")
    assert [(failure.status, failure.origin[-1]) for failure in failures] == [("failed", n) for n in "2345"]


def test_truncated_gzip_keeps_its_complete_rows(tmp_path):
    lines = "".join(f'{{"id": {n}, "text": "Weld {n}."}}\n' for n in range(2000))
    *loaded, failure = read_ads(tmp_path, "a.jsonl.gz", gzip.compress(lines.encode())[:-300])
    assert len(loaded) > 1000 and "cut short" in failure.reason


def test_a_sheet_of_notes_is_skipped(tmp_path):
    book = build_workbook()
    book.create_sheet("Notes", 0).append(["Exported on Monday"])
    notes, *loaded = read_ads(tmp_path, "a.xlsx", save_to_bytes(book))
    assert (notes.status, [ad.id for ad in loaded]) == ("skipped", ["s:007", "s:008"])


def test_generated_ids_do_not_depend_on_row_order(tmp_path):
    before = {ad.text: ad.id for ad in read_ads(tmp_path, "a.csv", "text\nWeld.\nBake.")}
    after = {ad.text: ad.id for ad in read_ads(tmp_path, "a.csv", "text\nDrive.\nBake.\nWeld.")}
    assert before.items() < after.items() and len(set(after.values())) == 3


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(
    st.lists(st.text('ab,;|\t\n" é', max_size=12), min_size=1, max_size=5),
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_any_cell_round_trips(tmp_path_factory, cells, separator, encoding):
    rows = [[f"0{n}", f"x{cell}"] for n, cell in enumerate(cells)]
    content = build_csv([["id", "text"], *rows], delimiter=separator).encode(encoding)
    loaded = read_ads(tmp_path_factory.mktemp("table"), "a.csv", content)
    assert [[ad.fields["record_id"], ad.text] for ad in loaded] == rows
