"""One reader for each file format. All but Markdown can hang or crash, so they run in the sandbox."""

from typing import NamedTuple

from talentgraph.errors import InputError

# Names instead of functions, so that only the sandbox process imports the parser libraries.
SANDBOXED_READERS = {
    "doc": f"{__name__}.doc:read_doc",
    "docx": f"{__name__}.docx:read_docx",
    "image": f"{__name__}.ocr:read_image",
    "mail": f"{__name__}.mail:read_mail",
    "odt": f"{__name__}.odt:read_odt",
    "outlook": f"{__name__}.outlook:read_outlook_message",
    "pdf": f"{__name__}.pdf.reader:read_pdf",
    "rtf": f"{__name__}.rtf:read_rtf",
    "webpage": f"{__name__}.webpage:read_webpage",
    "workbook": f"{__name__}.workbook:read_xlsx",
    "legacy_workbook": f"{__name__}.workbook:read_xls_or_ods",
    "html_workbook": f"{__name__}.workbook:read_html_tables",
    "xml": f"{__name__}.xml_export:read_xml_export",
}


class ExtractedText(NamedTuple):
    text: str
    notes: list[str]


def make_encrypted_file_error() -> InputError:
    return InputError("file_encrypted", "The file is protected by a password; save a copy without one.")


def make_damaged_file_error() -> InputError:
    return InputError("file_damaged", "The file is damaged or cut short; get a new copy.")
