"""A CV's own date."""

import io
import os
import zipfile
from datetime import date
from email.message import EmailMessage

import pytest

from talentgraph.errors import InputError
from talentgraph.ingest.documents import normalize_document
from talentgraph.ingest.files import read_files, read_uploads
from talentgraph.records import Document, DocumentKind
from tests.support.structured_cv import CV_TEXT


def read_dates(name, content):
    return [document.updated for document in read_uploads([(name, content)], DocumentKind.CV)]


def build_zip(members, date_time=(1980, 1, 1, 0, 0, 0)):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name, date_time), content)
    return buffer.getvalue()


def build_docx(modified):
    paragraphs = "".join(f"<p><r><t>{line}</t></r></p>" for line in CV_TEXT.splitlines())
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    return build_zip(
        {
            "[Content_Types].xml": "<Types/>",
            "word/document.xml": f'<document xmlns="{namespace}"><body>{paragraphs}</body></document>',
            "docProps/core.xml": f"<coreProperties><modified>{modified}</modified></coreProperties>",
        }
    )


@pytest.mark.parametrize(
    ("modified", "expected"),
    [("2021-03-04T10:00:00Z", "2021-03-04"), ("2013-12-23T23:15:00Z", ""), ("2021-13-45", ""), ("<", "")],
)
def test_word_file_states_its_date(modified, expected):
    assert read_dates("cv.docx", build_docx(modified)) == [expected]


def test_attachment_is_no_newer_than_its_message():
    message = EmailMessage()
    message["From"], message["Date"] = "maren@example.org", "Tue, 05 May 2020 10:00:00 +0000"
    for year in (2019, 2024):
        message.add_attachment(build_docx(f"{year}-10-01"), "application", "zip", filename=f"{year}.docx")
    results = read_uploads([("cv.eml", message.as_bytes())], DocumentKind.CV)
    assert [item.updated for item in results if isinstance(item, Document)] == ["2019-10-01", "2020-05-05"]


def test_modification_time_dates_a_file_but_is_not_its_content(tmp_path):
    (path := tmp_path / "cv.txt").write_text(CV_TEXT, encoding="utf-8")
    [recent] = read_files([path], DocumentKind.CV)
    os.utime(path, (1_600_000_000, 1_600_000_000))
    [old] = read_files([path], DocumentKind.CV)
    assert (old.own_date, old.digest) == (date.fromtimestamp(1_600_000_000), recent.digest)
    assert read_dates("cvs.zip", build_zip({"cv.txt": CV_TEXT}, (2022, 2, 3, 0, 0, 0))) == ["2022-02-03"]
    assert read_dates("cvs.zip", build_zip({"cv.txt": CV_TEXT})) == [""]


def test_export_column_dates_a_row_and_never_fails_it():
    content = b"id,text,Last Updated\n1,Chef,2021-06-30\n2,Cook,03/11/2020\n3,Baker,soon\n4,Porter,\n"
    assert read_dates("cvs.csv", content) == ["2021-06-30", "2020-03-11", "", ""]


def test_callers_date_is_validated():
    assert (
        normalize_document(Document(DocumentKind.CV, "a", "Chef", updated="5 May 2020")).updated
        == "2020-05-05"
    )
    with pytest.raises(InputError, match="updated must be a date"):
        normalize_document(Document(DocumentKind.CV, "a", "Chef", updated="recently"))
