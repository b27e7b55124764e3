"""Renders a PDF or an image as a JPEG, so that a browser never interprets the file itself."""

import base64
import io
from itertools import islice

import pypdfium2 as pdfium
from PIL import Image, ImageOps, ImageSequence

from talentgraph.ingest import formats

MAX_PREVIEW_PAGES = 6
MAX_PAGE_PIXELS = 1600
PAGE_GAP_PIXELS = 16


def render_preview(data: bytes) -> str:
    """Return the first pages of `data`, one below the other, in Base64."""
    if formats.detect_format("", data[: formats.HEAD_BYTES]) == "pdf":
        pages = [
            page.render(scale=MAX_PAGE_PIXELS / max(page.get_size())).to_pil()
            for page in islice(pdfium.PdfDocument(data), MAX_PREVIEW_PAGES)
        ]
    else:
        frames = ImageSequence.Iterator(Image.open(io.BytesIO(data), formats=["PNG", "JPEG", "TIFF", "WEBP"]))
        pages = [
            ImageOps.contain(ImageOps.exif_transpose(frame).convert("RGBA"), (MAX_PAGE_PIXELS,) * 2)
            for frame in islice(frames, MAX_PREVIEW_PAGES)
        ]
    height = sum(page.height + PAGE_GAP_PIXELS for page in pages) - PAGE_GAP_PIXELS
    preview, top = Image.new("RGB", (max(page.width for page in pages), height), "lightgray"), 0
    for page in pages:
        preview.paste(
            Image.alpha_composite(Image.new("RGBA", page.size, "white"), page.convert("RGBA")), (0, top)
        )
        top += page.height + PAGE_GAP_PIXELS
    preview.save(file := io.BytesIO(), "JPEG", quality=85)
    return base64.b64encode(file.getvalue()).decode()
