"""Detects a file's format, by content first, because extensions are often wrong."""

import re
import zipfile
from pathlib import PurePosixPath

from talentgraph.errors import InputError
from talentgraph.ingest.readers import make_encrypted_file_error

HEAD_BYTES = 2048

_SIGNATURES = {
    "zip": rb"PK(?:\x03\x04|\x05\x06)",
    "gzip": rb"\x1f\x8b",
    "pdf": rb"(?s:\W*|[^{]{0,1024}\n)%PDF-\d",
    "office": rb"\xd0\xcf\x11\xe0",
    "rtf": rb"\s*\{\\rtf",
    "image": rb"\x89PNG|\xff\xd8\xff|II\*\x00|MM\x00\*|RIFF(?s:....)WEBP",
}
_TEXT_SIGNATURES = {
    "webpage": r"(?is)(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)?<(?:!doctype html|html|head|body)\b",
    "xml": r"<\?xml\s",
    "json": r'\[\s*\{|\{\s*"',
    "mail": r"(?:(?:From |[\w-]+:|[ \t]).*\n)*(?i:mime-version|message-id|received):",
}
_TEXT_FORMATS = {
    **dict.fromkeys(("md", "markdown"), "markdown"),
    **dict.fromkeys(("html", "htm", "xhtml"), "webpage"),
    **dict.fromkeys(("jsonl", "ndjson"), "jsonl"),
    **dict.fromkeys(("csv", "tsv", "tab"), "table"),
    **dict.fromkeys(("txt", "text", ""), "text"),
    **dict.fromkeys(("eml", "mht", "mhtml"), "mail"),
    **dict.fromkeys(("xml", "rss", "atom"), "xml"),
    "json": "json",
}
# In order of precedence, since a message can contain any other format, and a document a workbook.
_OLE_STREAMS = {
    "__properties_version1.0": "outlook",
    "EncryptedPackage": "encrypted",
    "WordDocument": "doc",
    "Workbook": "legacy_workbook",
    "Book\0": "legacy_workbook",
}
_BINARY_EXTENSION = re.compile("pdf|docx?|odt|rtf|xlsx?|ods|msg|zip|png|jpe?g|tiff?|webp")
_CONVERSION_ADVICE = {
    **dict.fromkeys(("pages", "pptx", "ppt", "wpd", "wps", "xps"), "export it as a PDF"),
    **dict.fromkeys(("heic", "heif", "bmp"), "save it as a JPEG"),
    **dict.fromkeys(("rar", "7z", "tar", "tgz"), "unpack it first"),
    "numbers": "save it as XLSX or CSV",
}


def _get_extension(name: str) -> str:
    """Return the extension in lower case, or "" for a name such as "J. Smith CV"."""
    suffix = PurePosixPath(name.lower().removesuffix(".gz")).suffix[1:]
    return (
        suffix
        if suffix in _TEXT_FORMATS or re.fullmatch("(?=.*[a-z])[a-z0-9]{1,4}|pages|numbers", suffix)
        else ""
    )


def detect_format(name: str, head: bytes) -> str | None:
    """Return the format, or `None` if it is unsupported. "mislabelled" is text with a binary extension."""
    suffix = _get_extension(name)
    detected = next((format for format, signature in _SIGNATURES.items() if re.match(signature, head)), None)
    # Without its null bytes, the start of UTF-16 text decodes as ASCII.
    ascii_head = head.replace(b"\0", b"").decode("ascii", "ignore").lstrip()
    detected = detected or next(
        (format for format, start in _TEXT_SIGNATURES.items() if re.match(start, ascii_head)), None
    )
    if suffix in _CONVERSION_ADVICE and (suffix == "tgz" or detected in (None, "office")):
        raise make_unsupported_format_error(name)
    if suffix == "xls" and (detected == "webpage" or re.match(r"(?i)<(?:meta|style|table)\b", ascii_head)):
        return "html_workbook"
    if detected == "json" and _TEXT_FORMATS.get(suffix) == "jsonl":
        return "jsonl"
    if detected in _SIGNATURES or suffix in _TEXT_FORMATS or _BINARY_EXTENSION.fullmatch(suffix):
        return detected or _TEXT_FORMATS.get(suffix, "mislabelled")
    return None


def detect_zip_format(name: str, archive: zipfile.ZipFile) -> str:
    """Return the name of an office file's reader, and "zip" for a plain archive."""
    names = set(archive.namelist())
    if "[Content_Types].xml" in names or {"content.xml", "META-INF/manifest.xml"} <= names:
        if any(part.startswith("word/") for part in names):
            return "docx"
        if "xl/workbook.xml" in names:
            return "workbook"
        if "mimetype" in names and b"spreadsheet" in archive.open("mimetype").read(100):
            return "legacy_workbook"
        if "content.xml" in names and _get_extension(name) != "odp":
            return "odt"
        raise make_unsupported_format_error(name)
    if _get_extension(name) in _CONVERSION_ADVICE:
        raise make_unsupported_format_error(name)
    return "zip"


def detect_ole_format(name: str, data: bytes) -> str:
    """Return the reader for an OLE container, by its streams. It also holds every encrypted Office file."""
    formats = (format for stream, format in _OLE_STREAMS.items() if stream.encode("utf-16-le") in data)
    if (format := next(formats, None)) == "encrypted":
        raise make_encrypted_file_error()
    if not format:
        raise make_unsupported_format_error(name)
    return format


def make_unsupported_format_error(name: str) -> InputError:
    advice = _CONVERSION_ADVICE.get(_get_extension(name), "save it as PDF, DOCX, XLSX or text")
    return InputError("format_unsupported", "This kind of file cannot be read; {advice}.", advice=advice)
