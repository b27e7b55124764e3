"""Small files, built as real programs write them."""

import io
import zipfile

import docx
from reportlab.pdfgen.canvas import Canvas

from talentgraph.ingest.files import read_files
from talentgraph.records import Document, DocumentKind

CV_LINES = [
    "Ana Silva",
    "ana.silva@example.org",
    "Experience",
    "Payroll officer at a regional hospital since 2019.",
    "Skills",
    "Excel, Sage and bank reconciliation",
]
CV = "\n".join(CV_LINES)


def write_and_read(directory, name, content, kind=DocumentKind.CV, **options):
    path = directory / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return list(read_files([path], kind, **options))


def read_document(directory, name, content, kind=DocumentKind.CV, **options):
    [result] = write_and_read(directory, name, content, kind, **options)
    assert isinstance(result, Document), result
    return result


def read_failure(directory, name, content, kind=DocumentKind.CV, **options):
    [result] = write_and_read(directory, name, content, kind, **options)
    assert result.status == "failed"
    return result


def build_pdf(*pages, **options):
    """Each page is a function that draws on the canvas."""
    file = io.BytesIO()
    canvas = Canvas(file, invariant=True, **options)
    for draw in pages:
        canvas.setFont("Helvetica", 11)
        draw(canvas)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def draw_column(canvas, lines, x=60, top=760, leading=15):
    for index, line in enumerate(lines):
        canvas.drawString(x, top - index * leading, line)


def build_plain_pdf(lines=CV_LINES, **options):
    return build_pdf(lambda canvas: draw_column(canvas, lines), **options)


def build_docx(lines=CV_LINES):
    document = docx.Document()
    for line in lines:
        document.add_paragraph(line)
    return document


def save_to_bytes(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def build_zip(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def build_odt(body, styles="", header=""):
    names = " ".join(
        f'xmlns:{name}="urn:{name}"' for name in ("office", "text", "style", "fo", "table", "draw")
    )
    return build_zip(
        {
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content {names}>{styles}<office:body>{body}</office:body>"
            "</office:document-content>",
            "styles.xml": f"<office:styles {names}><style:header>{header}</style:header></office:styles>",
        }
    )
