"""Compares our PDF reader with three libraries on the agreement of one CV's entities across layouts.

    python -m benchmarks.accuracy.layouts CV_FOLDER

Needs reportlab, pdfminer.six and pypdf. The directory holds the `pdf` and `docx` that `docs/files.md` names.
"""

import argparse
import io
import json
import logging
import re
import time
from collections.abc import Callable, Iterable
from functools import cache
from importlib.resources import files
from itertools import chain, combinations
from pathlib import Path
from statistics import mean

import pypdf
import pypdfium2
from pdfminer.high_level import extract_text
from reportlab.lib.utils import simpleSplit
from reportlab.pdfgen.canvas import Canvas

from talentgraph import TalentGraph
from talentgraph.ingest.documents import make_document
from talentgraph.ingest.readers import docx
from talentgraph.ingest.readers.pdf import reader
from talentgraph.ingest.text_cleaning import normalize_whitespace
from talentgraph.records import DocumentKind, Extraction

READERS: dict[str, Callable[[bytes], str]] = {
    "talentgraph": lambda content: reader.read_pdf(content).text,
    "pypdfium2": lambda content: "\n".join(
        page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(content)
    ),
    "pdfminer.six": lambda content: extract_text(io.BytesIO(content)),
    "pypdf": lambda content: "\n".join(
        page.extract_text() for page in pypdf.PdfReader(io.BytesIO(content)).pages
    ),
}
FAMILIES = {
    "RenderCV": "rendercv__*",
    "Reactive Resume": "reactive-resume__*",
    "Resume Matcher": "resume-matcher__*column.pdf",
    "scan and original": "*harvey_dent_mle.pdf",
}
SIDEBAR = re.compile(r"\W*(?:\w+ )?(?:skills|languages|education|qualifications|certific)", re.IGNORECASE)

LayoutPair = tuple[str | bytes, str | bytes]
"""Two forms of one CV: a text, or a PDF to be read."""


def read_sample_cvs() -> list[str]:
    lines = (files("talentgraph") / "sample/cvs.jsonl").read_text("utf-8").splitlines()
    return [json.loads(line)["text"] for line in lines]


def split_sidebar(text: str) -> tuple[list[str], list[str]]:
    sections = text.split("\n\n")
    sidebar = [section for section in sections if SIDEBAR.match(section)]
    return sidebar, [section for section in sections if section not in sidebar]


def render_pdf(text: str, columns: int, by_row: bool) -> bytes:
    """Return the CV as one PDF page, with its skills and education in a sidebar if `columns` is 2."""
    sidebar, main = split_sidebar(text) if columns == 2 else ([], [text])
    lines = []
    for x, width, sections in [(40, 150, sidebar), (210, 345, main)] if sidebar else [(40, 515, main)]:
        paragraphs = "\n\n".join(sections).split("\n")
        wrapped = [
            line
            for paragraph in paragraphs
            for line in simpleSplit(paragraph, "Helvetica", 10, width) or [""]
        ]
        lines += [(x, 800 - 13 * index, line) for index, line in enumerate(wrapped)]
    canvas = Canvas(io.BytesIO())
    canvas.setFont("Helvetica", 10)
    for line in sorted(lines, key=lambda line: -line[1]) if by_row else lines:
        canvas.drawString(*line)
    return canvas.getpdfdata()


def build_layout_pairs(directory: Path) -> dict[str, list[LayoutPair]]:
    docx_paths = sorted(directory.glob("docx/soupboss__*.docx"))
    groups: dict[str, list[LayoutPair]] = {
        "PDF and DOCX": [
            (docx.read_docx(path.read_bytes()).text, (directory / "pdf" / f"{path.stem}.pdf").read_bytes())
            for path in docx_paths
        ]
    }
    for name, pattern in FAMILIES.items():
        groups[name] = list(
            combinations((path.read_bytes() for path in sorted(directory.glob(f"pdf/{pattern}"))), 2)
        )
    texts = read_sample_cvs()
    groups["text and its sections reordered"] = [
        (text, "\n\n".join(chain(*split_sidebar(text)))) for text in texts
    ]
    groups["text and one column"] = [(text, render_pdf(text, 1, False)) for text in texts]
    for name, by_row in (("by column", False), ("by row", True)):
        groups[f"one column and two, drawn {name}"] = [
            (render_pdf(text, 1, False), render_pdf(text, 2, by_row)) for text in texts
        ]
    return groups


def compute_f1(first: set[str], second: set[str]) -> float:
    return 2 * len(first & second) / (len(first) + len(second)) if first or second else 1


def measure_intact_sections(read: Callable[[bytes], str]) -> float:
    """Return the share of sections that are read in order, without words from the other column."""
    is_intact = []
    for text in read_sample_cvs():
        result = re.sub(r"\W+", " ", read(render_pdf(text, 2, by_row=True)))
        is_intact += [re.sub(r"\W+", " ", section).strip() in result for section in text.split("\n\n")]
    return mean(is_intact)


def measure_pages_per_second(read: Callable[[bytes], str], pdfs: list[bytes]) -> float:
    start = time.process_time()
    for content in pdfs:
        read(content)
    seconds = time.process_time() - start
    return sum(len(pypdfium2.PdfDocument(content)) for content in pdfs) / seconds


def print_row(cells: Iterable[object]) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path)
    directory = parser.parse_args().directory
    graph = TalentGraph.open()
    logging.getLogger("pdfminer").setLevel(logging.ERROR)

    @cache
    def extract_entity_keys(reader: str, form: str | bytes) -> set[str]:
        return extract_text_keys(
            normalize_whitespace(form if isinstance(form, str) else READERS[reader](form))
        )

    @cache
    def extract_text_keys(text: str) -> set[str]:
        if not text:
            return set()
        [extraction] = graph.extract(make_document(DocumentKind.CV, "cv", text), DocumentKind.CV)
        assert isinstance(extraction, Extraction)
        return {mention.entity.key for mention in extraction.mentions}

    print_row(["mean entity F1 (lowest)", "pairs", *READERS])
    for name, pairs in build_layout_pairs(directory).items():
        scores = [
            [
                compute_f1(extract_entity_keys(reader, first), extract_entity_keys(reader, second))
                for first, second in pairs
            ]
            for reader in READERS
        ]
        print_row(
            [
                name,
                len(pairs),
                *(f"{mean(reader_scores):.2f} ({min(reader_scores):.2f})" for reader_scores in scores),
            ]
        )
    shares = (f"{measure_intact_sections(read):.0%}" for read in READERS.values())
    print_row(["sections uninterrupted, two columns drawn by row", "", *shares])
    pdfs = [path.read_bytes() for path in sorted(directory.glob("pdf/*.pdf")) if "scan" not in path.name]
    print_row(
        ["pages a second", "", *(round(measure_pages_per_second(read, pdfs)) for read in READERS.values())]
    )


if __name__ == "__main__":
    main()
