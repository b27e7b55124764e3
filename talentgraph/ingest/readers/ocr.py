"""Reads scans and photos with Tesseract."""

import csv
import re
import shutil
import subprocess
from dataclasses import replace
from itertools import groupby, pairwise
from operator import itemgetter
from statistics import median

from talentgraph.errors import InputError
from talentgraph.ingest.readers import ExtractedText
from talentgraph.ingest.readers.pdf.paragraphs import TextRun
from talentgraph.ingest.readers.pdf.reading_order import build_page_lines

OCR_NOTE = "Read from an image by OCR, which can misspell words."
_MIN_WORDS = 12
_MIN_CONFIDENCE = 65
_MAX_WORD_GAP_SPACES = 2.5
# In sans-serif fonts, I and l look the same. "Al" before a capital is kept, because it is often a name.
_MISREAD_I = re.compile(r"\b(?:[A-Z]{2,}|[BCU]|(?:[A-Z][a-z]+)?A(?!l[ -][A-Z]))l(?=s?\b)")
# Tesseract reads a bullet as one of these. The second set counts only at the start of a line.
_MISREAD_BULLETS, _MISREAD_LEADING_BULLETS = frozenset("¢«°"), frozenset("+*»eo")


def read_image(data: bytes) -> ExtractedText:
    if not shutil.which("tesseract"):
        raise InputError(
            "tesseract_missing",
            "It is a scan or photo with no text layer; install Tesseract (tesseract-ocr) to read it.",
        )
    # Page mode 1 turns a sideways page upright first.
    process = subprocess.run(
        ["tesseract", "stdin", "stdout", "--psm", "1", "tsv"], input=data, capture_output=True
    )
    if process.returncode:
        raise InputError(
            "ocr_failed",
            "Tesseract cannot read the image; get a new copy, or install Tesseract's English data.",
        )
    table = csv.DictReader(process.stdout.decode().split("\n"), delimiter="\t", quoting=csv.QUOTE_NONE)
    words = [row for row in table if (row["text"] or "").strip()]
    confidence = sum(float(word["conf"]) for word in words)
    # Tesseract finds a few low-confidence words in any image, even a portrait.
    if len(words) < _MIN_WORDS or confidence < _MIN_CONFIDENCE * len(words):
        raise InputError(
            "ocr_no_text",
            "No readable text was found in the image; if it is a document, scan it more sharply.",
        )
    pages = (_make_deskewed_text_runs(list(page)) for _, page in groupby(words, itemgetter("page_num")))
    return ExtractedText(
        fix_misread_acronyms("\n".join(line for runs in pages for line in build_page_lines(runs))), [OCR_NOTE]
    )


def fix_misread_acronyms(text: str) -> str:
    """Restore the capital I that ends an acronym such as AI, API or BI."""
    return _MISREAD_I.sub(lambda match: f"{match[0][:-1]}I", text)


def _make_deskewed_text_runs(words: list[dict[str, str]]) -> list[TextRun]:
    """Deskew `words` and scale them to 10-point type, so that the PDF layout analysis applies."""
    lines = [list(line) for _, line in groupby(words, itemgetter("block_num", "par_num", "line_num"))]
    # Points are complex numbers, so dividing by the direction of the lines undoes any tilt or turn.
    direction = sum(_get_word_centre(line[-1]) - _get_word_centre(line[0]) for line in lines) or 1
    along, across = ("width", "height") if abs(direction.real) > abs(direction.imag) else ("height", "width")
    heights = [max(int(word[across]) for word in line) for line in lines]
    median_height = median(heights)
    unit = direction / abs(direction) * median_height / 10
    runs = []
    for line, height in zip(lines, heights, strict=True):
        # Heights vary with the letters, so only a large difference indicates another font size.
        size = 10 * height / median_height if height > 1.5 * median_height else 10
        middle = median((_get_word_centre(word) / unit).imag for word in line)
        for word in line:
            x, half_length = (_get_word_centre(word) / unit).real, int(word[along]) / abs(unit) / 2
            box = x - half_length, middle - size / 2, x + half_length, middle + size / 2
            text = word["text"]
            is_bullet = text in _MISREAD_BULLETS or (word is line[0] and text in _MISREAD_LEADING_BULLETS)
            runs.append(TextRun("•" if is_bullet else text, *box, size))
    return _mark_word_spaces(runs)


def _mark_word_spaces(words: list[TextRun]) -> list[TextRun]:
    """Set `after_space`, except after a gap of several median spaces, which separates two cells."""
    gaps = [0.0, *(word.left - previous.right for previous, word in pairwise(words))]
    max_gap = _MAX_WORD_GAP_SPACES * median(gaps)
    return [replace(word, after_space=gap <= max_gap) for word, gap in zip(words, gaps, strict=True)]


def _get_word_centre(word: dict[str, str]) -> complex:
    return complex(int(word["left"]) + int(word["width"]) / 2, int(word["top"]) + int(word["height"]) / 2)
