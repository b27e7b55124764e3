"""Reads the date on which a file says that it was last saved or sent. The readers run in the sandbox."""

import io
import re
import zipfile
from contextlib import suppress
from datetime import date
from email.parser import BytesHeaderParser
from email.utils import parsedate_to_datetime

from talentgraph.errors import InputError
from talentgraph.ingest.sandbox import ParserSandbox

_DATED_FORMATS = ("pdf", "docx", "odt", "doc", "mail", "outlook")
_ISO_DATE = re.compile(r"(\d{4})-?(\d\d)-?(\d\d)")
# ReportLab and python-docx write these in place of the real date.
_PLACEHOLDER_DATES = (date(2000, 1, 1), date(2013, 12, 23))


def read_file_date(sandbox: ParserSandbox, format: str, data: bytes) -> date | None:
    """Return None if the metadata is missing or damaged, which must not fail the file."""
    with suppress(InputError, ValueError):
        value = format in _DATED_FORMATS and sandbox.call_parser(f"{__name__}:read_{format}_date", data)
        if match := _ISO_DATE.search(str(value)):
            day = date(*map(int, match.groups()))
            return None if day in _PLACEHOLDER_DATES else day
    return None


def read_pdf_date(data: bytes) -> object:
    import pypdfium2 as pdfium

    with pdfium.PdfDocument(data) as document:
        return document.get_metadata_value("ModDate") or document.get_metadata_value("CreationDate")


def read_docx_date(data: bytes) -> object:
    return _read_xml_value(data, "docProps/core.xml", "modified")


def read_odt_date(data: bytes) -> object:
    return _read_xml_value(data, "meta.xml", "date")


def read_doc_date(data: bytes) -> object:
    from olefile import OleFileIO

    with OleFileIO(io.BytesIO(data)) as container:
        return container.get_metadata().last_saved_time


def read_mail_date(data: bytes) -> object:
    return parsedate_to_datetime(BytesHeaderParser().parsebytes(data.removeprefix(b"\xef\xbb\xbf"))["Date"])


def read_outlook_date(data: bytes) -> object:
    from oxmsg import Message

    return Message.load(data).sent_date


def _read_xml_value(data: bytes, part: str, tag: str) -> str | None:
    from talentgraph.ingest.readers.office_xml import parse_xml_part

    with zipfile.ZipFile(io.BytesIO(data)) as package:
        return parse_xml_part(package, part).findtext(f".//{{*}}{tag}")
