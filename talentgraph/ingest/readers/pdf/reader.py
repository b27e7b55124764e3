"""Extracts the visible text of a PDF in reading order."""

import ctypes
import math
import re
from dataclasses import replace

import pypdfium2 as pdfium
import pypdfium2.raw as api

from talentgraph.errors import InputError
from talentgraph.ingest import limits
from talentgraph.ingest.readers import ExtractedText, make_encrypted_file_error, ocr
from talentgraph.ingest.readers.hidden_text import make_hidden_text_notes
from talentgraph.ingest.readers.links import format_hidden_mailto_address
from talentgraph.ingest.readers.pdf.glyphs import extract_text_runs
from talentgraph.ingest.readers.pdf.paragraphs import (
    TextRun,
    group_into_rows,
    is_sentence_continued,
    join_wrapped_lines,
)
from talentgraph.ingest.readers.pdf.reading_order import build_page_lines
from talentgraph.text.headings import is_cv_heading

_PAGE_NUMBER = re.compile(r"(?:[^\d@]{0,40} )?(?:page \d\d?(?: of \d\d?)?|\d ?(?:/|of) ?\d)|\d\d?", re.I)
_OCR_PIXELS = 2400
"""The longer side of the rendered page: about 200 dpi."""
_MAX_URI_BYTES = 2048
_MAX_WATERMARK_CHARACTERS = 100
"""A scan's text layer may hold this much, such as the name of the scanning app."""
_MAX_STAMP_CHARACTERS = 1200
_MAX_NOTICE_CHARACTERS = 2500
_MIN_SCANNED_CHARACTERS = 60
"""A page's image holds text if OCR finds this much more than the text layer has."""


def read_pdf(data: bytes) -> ExtractedText:
    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code == api.FPDF_ERR_PASSWORD:
            raise make_encrypted_file_error() from None
        raise
    with document:
        if len(document) > limits.MAX_PAGES:
            raise InputError(
                "too_many_pages",
                "It has over {limit} pages; split it into one ad or CV a file.",
                limit=limits.MAX_PAGES,
            )
        # Form values become page text only when the form is flattened.
        document.init_forms()
        return _read_pages(document)


def _read_pages(document: pdfium.PdfDocument) -> ExtractedText:
    lines: list[str] = []
    hidden_texts: list[str] = []
    notes: list[str] = []
    errors_by_page: dict[int, InputError] = {}
    for index in range(len(document)):
        if document.formenv:
            document[index].flatten()
        page = document[index]
        runs, page_hidden_texts = extract_text_runs(page)
        hidden_texts += page_hidden_texts
        page_lines = build_page_lines(
            _remove_page_number(_add_hidden_mailto_address(page, runs), page.get_height())
        )
        text = "".join(page_lines)
        if (needs_ocr := _needs_ocr(page, text)) or _may_be_scan_with_typed_notice(page, page_lines):
            try:
                ocr_lines = _run_ocr(page)
                if needs_ocr or len("".join(ocr_lines)) > len(text) + _MIN_SCANNED_CHARACTERS:
                    page_lines, notes = ocr_lines, [*notes, ocr.OCR_NOTE]
            except InputError as error:
                if needs_ocr:
                    errors_by_page[index + 1], page_lines = error, []
                elif error.code == "tesseract_missing":
                    notes.append(f"Page {index + 1} may be a scan; install Tesseract to read its image.")
        if lines and page_lines and is_sentence_continued(lines[-1], page_lines[0]):
            page_lines[0] = join_wrapped_lines(lines.pop(), page_lines[0])
        lines += page_lines
        page.close()
    if not lines:
        no_text = InputError("pdf_no_text", "Its pages show no text; export the PDF again.")
        raise next(iter(errors_by_page.values()), no_text)
    notes += [f"Page {number} was left out. {reason}" for number, reason in errors_by_page.items()]
    return ExtractedText("\n".join(lines), notes + make_hidden_text_notes(hidden_texts))


def _remove_page_number(runs: list[TextRun], height: float) -> list[TextRun]:
    last_row = group_into_rows(runs)[-1] if runs else []
    if _PAGE_NUMBER.fullmatch(" ".join(run.text for run in last_row)) and last_row[0].top > 0.85 * height:
        return [run for run in runs if run not in last_row]
    return runs


def _needs_ocr(page: pdfium.PdfPage, text: str) -> bool:
    """Return whether `page` is a scan, draws letters as outlines, or has a font with no Unicode mapping."""
    if text.count("\ufffd") > 0.1 * len(text):
        return True
    if len(text) > _MAX_WATERMARK_CHARACTERS:
        return False
    has_graphics = any(True for _ in page.get_objects([api.FPDF_PAGEOBJ_IMAGE, api.FPDF_PAGEOBJ_PATH]))
    return _compute_image_coverage(page) > 0.5 or (has_graphics and not text)


def _may_be_scan_with_typed_notice(page: pdfium.PdfPage, lines: list[str]) -> bool:
    """Return whether `lines` could be a notice that was typed over a scan, or above it."""
    has_heading = any(map(is_cv_heading, lines))
    max_length = _MAX_STAMP_CHARACTERS if has_heading else _MAX_NOTICE_CHARACTERS
    return sum(map(len, lines)) <= max_length and _compute_image_coverage(page) > 0.25


def _compute_image_coverage(page: pdfium.PdfPage) -> float:
    images = [image.get_bounds() for image in page.get_objects([api.FPDF_PAGEOBJ_IMAGE])]
    return float(sum((x1 - x0) * (y1 - y0) for x0, y0, x1, y1 in images) / math.prod(page.get_size()))


def _add_hidden_mailto_address(page: pdfium.PdfPage, runs: list[TextRun]) -> list[TextRun]:
    """Append the address of the first e-mail link to the nearest run, if the page displays no address."""
    if not runs or any("@" in run.text for run in runs):
        return runs
    position, link, box = ctypes.c_int(), api.FPDF_LINK(), api.FS_RECTF()
    while api.FPDFLink_Enumerate(page, position, link):
        target = ctypes.create_string_buffer(_MAX_URI_BYTES)
        api.FPDFAction_GetURIPath(page.pdf, api.FPDFLink_GetAction(link), target, len(target))
        if address := format_hidden_mailto_address("", target.value.decode(errors="ignore")):
            api.FPDFLink_GetAnnotRect(link, box)
            y = page.get_height() - (box.top + box.bottom) / 2
            nearest = min(
                runs, key=lambda run: (max(run.top - y, y - run.bottom, 0), abs(run.left - box.left))
            )
            return [replace(run, text=run.text + address) if run is nearest else run for run in runs]
    return runs


def _run_ocr(page: pdfium.PdfPage) -> list[str]:
    bitmap = page.render(scale=_OCR_PIXELS / max(page.get_size()), grayscale=True)
    image = b"P5 %d %d 255\n" % (bitmap.width, bitmap.height) + bitmap.to_numpy().tobytes()
    return ocr.read_image(image).text.split("\n")
