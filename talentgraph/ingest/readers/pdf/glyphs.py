"""Groups the characters that a PDF page draws into runs of visible text."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from typing import Any, NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as api
from numpy.typing import NDArray

from talentgraph.ingest.readers.hidden_text import MIN_CONTRAST, MIN_FONT_POINTS, compute_luminance
from talentgraph.ingest.readers.pdf.paragraphs import BULLET, MIN_WORD_GAP_EMS, TextRun

_ICON_FONT = re.compile("awesome|marvosym|icon|dingbat|wingding|webding|phosphor", re.IGNORECASE)
_RENDER_PIXELS = 900
"""The longer side of the bitmap that is rendered to check visibility."""


class _GlyphStyle(NamedTuple):
    font: str
    size: float
    luminance: float | None
    is_drawn: bool


class _Glyph(NamedTuple):
    text: str
    left: float
    top: float
    right: float
    bottom: float
    style: _GlyphStyle
    after_space: bool
    after_gap: bool
    """PDFium infers a word boundary before it, although the file draws no space."""


def extract_text_runs(page: pdfium.PdfPage) -> tuple[list[TextRun], list[str]]:
    """Return the visible runs, and the text of the hidden runs."""
    text_page = page.get_textpage()
    if not text_page.count_chars():
        return [], []
    page.set_rotation(_detect_rotation(text_page))
    glyphs = list(_read_glyphs(page, text_page))
    scale = _RENDER_PIXELS / max(page.get_size())
    bitmap = page.render(scale=scale, grayscale=True, draw_annots=False, may_draw_forms=False)
    pixels = bitmap.to_numpy().reshape(bitmap.height, bitmap.width)
    min_font_points = MIN_FONT_POINTS * min(1, max(page.get_size()) / 792)
    styled_runs = [(_make_text_run(group), group[0].style) for group in _group_glyphs(glyphs)]
    drawn_runs = [run for run, style in styled_runs if style.is_drawn]
    runs, hidden_texts = [], []
    for run, style in styled_runs:
        # Undrawn text is the text layer of a scan or of outlines. Over drawn text, it is hidden text.
        covers_text = not style.is_drawn and any(
            run.shares_line(drawn_run) and run.overlaps_horizontally(drawn_run) for drawn_run in drawn_runs
        )
        if (
            style.size >= min_font_points
            and not covers_text
            and _contrasts_with_background(run, style, pixels, scale)
        ):
            runs.append(run)
        else:
            hidden_texts.append(run.text)
    return runs, hidden_texts


def _detect_rotation(text_page: pdfium.PdfTextPage) -> int:
    """Return the page rotation, in degrees, that makes most of the text horizontal."""
    angles = (api.FPDFText_GetCharAngle(text_page, i) for i in range(0, text_page.count_chars(), 7))
    rotations: Counter[int] = Counter(-round(angle / math.tau * 4) % 4 * 90 for angle in angles)
    return rotations.most_common(1)[0][0]


def _read_glyphs(page: pdfium.PdfPage, text_page: pdfium.PdfTextPage) -> Iterator[_Glyph]:
    """Yield the glyphs in drawing order, measured from the top left corner of the rotated page."""
    x0, y0, x1, y1 = page.get_bbox()
    rotation, handle, box = page.get_rotation(), text_page.raw, api.FS_RECTF()
    styles: dict[int, _GlyphStyle] = {}
    after_lone_space = _find_text_objects_after_spaces(page)
    after_space = after_gap = False
    for index in range(text_page.count_chars()):
        code = api.FPDFText_GetUnicode(handle, index)
        # PDFium marks a hyphen that ends a line as character 2.
        text = "-" if code == 2 else chr(code) if 8 < code <= 0x10FFFF else "\ufffd"
        text_object = api.FPDFText_GetTextObject(handle, index)
        if text.isspace() or not text_object:
            after_space = after_space or not api.FPDFText_IsGenerated(handle, index)
            after_gap = text == " "
            continue
        key = ctypes.addressof(text_object.contents)
        if key not in styles:
            styles[key] = _read_glyph_style(handle, index, text_object)
            after_space = after_space or key in after_lone_space
        style = styles[key]
        api.FPDFText_GetLooseCharBox(handle, index, box)
        if text == "\xad" and box.right > box.left:
            text = "-"  # A soft hyphen that is drawn is a hyphen.
        left, top, right, bottom = box.left - x0, y1 - box.top, box.right - x0, y1 - box.bottom
        width, height = x1 - x0, y1 - y0
        for _ in range(rotation // 90):
            left, top, right, bottom = height - bottom, left, height - top, right
            width, height = height, width
        yield _Glyph(text, left, top, right, bottom, style, after_space, after_gap)
        after_space = after_gap = False


def _find_text_objects_after_spaces(page: pdfium.PdfPage) -> set[int]:
    """Return the addresses of the text objects that follow a separately drawn space, which PDFium omits."""
    addresses, is_blank = set(), False
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    for index in range(api.FPDFPage_CountObjects(page.raw)):
        item = api.FPDFPage_GetObject(page.raw, index)
        if api.FPDFPageObj_GetType(item) == api.FPDF_PAGEOBJ_TEXT:
            if is_blank:
                addresses.add(ctypes.addressof(item.contents))
            api.FPDFPageObj_GetBounds(item, left, bottom, right, top)
            is_blank = right.value - left.value < 0.01
    return addresses


def _read_glyph_style(handle: Any, index: int, text_object: Any) -> _GlyphStyle:
    name, matrix = ctypes.create_string_buffer(128), api.FS_MATRIX()
    api.FPDFText_GetFontInfo(handle, index, name, len(name), None)
    api.FPDFText_GetMatrix(handle, index, matrix)
    red, green, blue, alpha = (ctypes.c_uint(255) for _ in range(4))
    has_colour = api.FPDFText_GetFillColor(handle, index, red, green, blue, alpha)
    mode = api.FPDFTextObj_GetTextRenderMode(text_object)
    is_drawn = mode != api.FPDF_TEXTRENDERMODE_INVISIBLE and alpha.value > MIN_CONTRAST
    is_filled = has_colour and is_drawn and mode == api.FPDF_TEXTRENDERMODE_FILL
    size = abs(api.FPDFText_GetFontSize(handle, index)) * math.hypot(matrix.c, matrix.d)
    luminance = compute_luminance(red.value, green.value, blue.value) if is_filled else None
    return _GlyphStyle(name.value.decode("latin-1"), round(size, 1), luminance, is_drawn)


def _group_glyphs(glyphs: list[_Glyph]) -> Iterator[list[_Glyph]]:
    """Yield the groups of consecutive glyphs that share a line and a style."""
    group: list[_Glyph] = []
    for glyph in glyphs:
        if group and not _continues_glyph_group(group, glyph):
            yield group
            group = []
        group.append(glyph)
    if group:
        yield group


def _continues_glyph_group(group: list[_Glyph], glyph: _Glyph) -> bool:
    previous, size = group[-1], glyph.style.size
    gap = glyph.left - previous.right
    if glyph.style != previous.style or (
        len(group) == 1 and gap > MIN_WORD_GAP_EMS * size and BULLET.match(previous.text)
    ):
        return False
    if abs(glyph.bottom - previous.bottom) > 0.5 * size:
        # A heading that runs up or down the page.
        is_vertical = abs(glyph.left - previous.left) + abs(glyph.right - previous.right) < 0.1 * size
        return is_vertical and glyph.right - glyph.left > size > glyph.bottom - glyph.top
    tracking = previous.left - group[-2].right if len(group) > 1 else 0
    is_letter_spaced = (
        len(group) > 2 and min(tracking, group[-2].left - group[-3].right) > MIN_WORD_GAP_EMS * size
    )
    return (
        glyph.left > previous.left - 0.5 * size
        and gap < (0.9 + 0.5 * glyph.after_space + 1.5 * is_letter_spaced) * size
    )


def _make_text_run(group: list[_Glyph]) -> TextRun:
    style = group[0].style
    gaps = [after.left - before.right for before, after in pairwise(group)]
    letters = [glyph.text for glyph in group]
    # In a letter-spaced heading, only a gap wider than the median separates two words.
    is_list = len(letters) < 4 or letters == sorted(letters)
    tracking = 0 if is_list else max(0, median(gaps))
    min_gap = MIN_WORD_GAP_EMS * style.size
    for index, gap in enumerate(gaps, 1):
        glyph = group[index]
        has_space = (glyph.after_space and tracking < min_gap) or (glyph.after_gap and tracking < min_gap / 2)
        if has_space or gap > tracking + min_gap:
            letters[index] = f" {letters[index]}"
    text = "".join(letters).encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    if _ICON_FONT.search(style.font):
        text = "•"
    top, bottom = min(glyph.top for glyph in group), max(glyph.bottom for glyph in group)
    right = max(glyph.right for glyph in group)
    return TextRun(
        text, group[0].left, top, right, bottom, style.size, style.font, style.font, group[0].after_space
    )


def _contrasts_with_background(
    run: TextRun, style: _GlyphStyle, pixels: NDArray[np.uint8], scale: float
) -> bool:
    """Return whether `run` contrasts with its background in the rendered `pixels`."""
    top, left = max(0, int(run.top * scale)), max(0, int(run.left * scale))
    area = pixels[top : max(0, math.ceil(run.bottom * scale)), left : max(0, math.ceil(run.right * scale))]
    if not area.size:
        return False
    if not style.is_drawn:
        return all(np.ptp(area.mean(axis)) > MIN_CONTRAST / 2 for axis in (0, 1))
    if style.luminance is not None and abs(float(np.median(area)) - style.luminance) < MIN_CONTRAST:
        return not any(map(str.isalnum, run.text)) and int(np.ptp(area)) >= MIN_CONTRAST
    # Another script may leave no mark only because this machine lacks its font.
    return int(np.ptp(area)) >= MIN_CONTRAST / 2 or min(run.text) > "\u024f"
