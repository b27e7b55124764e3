import io
import random

import pypdfium2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.lib.utils import ImageReader
from reportlab.platypus import Paragraph, Table

from talentgraph.ingest import limits
from talentgraph.ingest.readers.ocr import fix_misread_acronyms
from talentgraph.ingest.readers.pdf.paragraphs import TextRun
from talentgraph.ingest.readers.pdf.reading_order import build_page_lines
from tests.support.sample_files import (
    CV,
    CV_LINES,
    build_pdf,
    build_plain_pdf,
    draw_column,
    read_document,
    read_failure,
)

SIDEBAR = ["Skills", "Excel", "Sage", "Languages", "Spanish", "French"]
MAIN = ["Experience", "Payroll officer", "Ran the monthly payroll.", "Education", "BSc Accounting", "Leeds"]
STUFFING = "Kubernetes Terraform Rust"


def read_lines(tmp_path, *pages):
    return read_document(tmp_path, "cv.pdf", build_pdf(*pages)).text.split("\n")


@pytest.mark.parametrize("order", ["by column", "by row", "shuffled"])
def test_column_order_is_independent_of_drawing_order(tmp_path, order):
    cells = [
        (x, 720 - 15 * i, text) for x, side in ((60, SIDEBAR), (220, MAIN)) for i, text in enumerate(side)
    ]
    if order == "by row":
        cells.sort(key=lambda cell: -cell[1])
    elif order == "shuffled":
        random.Random(1).shuffle(cells)
    banner = "Ana Silva, a payroll officer with ten years in hospitals and schools."

    def draw(canvas):
        for cell in [(60, 760, banner), *cells]:
            canvas.drawString(*cell)

    assert read_lines(tmp_path, draw) == [banner, *SIDEBAR, *MAIN]


def test_columns_without_headings_are_detected_by_line_spacing(tmp_path):
    left, right = [f"Tool {c}" for c in "ABCDEF"], [f"Job {c}" for c in "ABCDEF"]

    def draw(canvas):
        for index in range(6):
            canvas.drawString(60, 720 - 14 * index, left[index])
            canvas.drawString(220, 725 - 17 * index, right[index])

    assert read_lines(tmp_path, draw) == left + right


def test_a_short_sidebar_with_a_wrapped_line(tmp_path):
    sidebar = ["Education", "Master's degree in Software", "Engineering, Leeds"]
    main = ["Bo Li", "Tester", "Wrote tests.", "Ran them.", "Filed reports."]

    def draw(canvas):
        for index, line in enumerate(main):
            draw_column(canvas, sidebar[index : index + 1], top=760 - 15 * index)
            draw_column(canvas, [line], x=240, top=760 - 15 * index)

    assert read_lines(tmp_path, draw) == [
        "Education",
        "Master's degree in Software Engineering, Leeds",
        *main,
    ]


@pytest.mark.parametrize(
    "sidebar",
    [["Education", "AAT Level 3, 2010", "Six GCSEs", "Leeds"], ["Excel", "Sage", "Xero", "Word", "SAP"]],
    ids=["one year", "no heading"],
)
def test_sidebar_beside_a_continued_main_column_is_read_by_column(tmp_path, sidebar):
    main = ["Ran the payroll.", "Hired clerks.", "", "Clerk", "Kept the books.", "Filed returns.", "Paid."]

    def draw(canvas):
        draw_column(canvas, sidebar)
        draw_column(canvas, main, x=240)

    assert read_lines(tmp_path, draw) == [*sidebar, *filter(None, main)]


def test_the_column_with_the_name_comes_first_and_white_on_dark_is_kept(tmp_path):
    def draw(canvas):
        canvas.rect(0, 0, 200, 842, fill=True)
        draw_column(canvas, MAIN, x=220, top=730)
        canvas.setFillGray(1)
        draw_column(canvas, SIDEBAR, x=30)
        canvas.setFillGray(0)
        canvas.setFontSize(24)
        canvas.drawString(220, 760, "Ana Silva")

    document = read_document(tmp_path, "cv.pdf", build_pdf(draw))
    assert (document.text.split("\n"), document.notes) == (["Ana Silva", *MAIN, *SIDEBAR], ())


@pytest.mark.parametrize("x", [60, 480])
def test_dates_in_a_margin_stay_with_their_jobs(tmp_path, x):
    jobs = {"Clerk": "2010 - 2014", "Officer": "2014 - 2019", "Manager": "2019 - 2024"}

    def draw(canvas):
        draw_column(canvas, [line for job in jobs for line in (job, "Kept the books.", "")], x=180)
        draw_column(canvas, jobs.values(), x=x, leading=45)

    assert [set(line.split("\t")) for line in read_lines(tmp_path, draw)[::2]] == list(map(set, jobs.items()))


def read_table_rows(tmp_path, rows, column_offsets=(60, 190, 320)):
    def draw(canvas):
        for index, row in enumerate(rows):
            for x, text in zip(column_offsets, row.split("\t"), strict=False):
                canvas.drawString(x, 760 - 15 * index, text)

    return read_lines(tmp_path, draw)


@pytest.mark.parametrize(
    "rows",
    [
        [
            *("Profile", "\tPayroll officer.", "\tWorks in Leeds.", "Experience"),
            *("2019 - 2024\tManager", "\tAcme", "\tRan the payroll.", "\tHired clerks."),
            *("2010 - 2019\tClerk", "\tGlobex", "\tKept the books.", "Education", "\tBSc Accounting"),
        ],
        [
            *("Personal details", *(f"Label {letter}\tValue {letter}" for letter in "ABCDEF")),
            *("Experience", *(f"Label {letter}\tValue {letter}" for letter in "GHIJKL")),
        ],
    ],
    ids=["dates", "labels"],
)
def test_left_margin_with_headings_is_read_by_row(tmp_path, rows):
    assert read_table_rows(tmp_path, rows) == [row.strip() for row in rows]


@pytest.mark.parametrize(
    ("first_line", "second_line"), [("May 2018 – March", "2021"), ("May 2018", "– 2021"), ("2018", "onwards")]
)
def test_wrapped_date_range_is_joined(tmp_path, first_line, second_line):
    rows = [f"{first_line}\tManager", f"{second_line}\tAcme", "", "2010\tClerk at a chain of bakeries"]
    assert read_table_rows(tmp_path, rows)[0] == f"{first_line} {second_line}\tManager"


@pytest.mark.parametrize("next_dates", ["2016 – 2022", "2016–22", "2015"])
def test_open_date_range_is_not_joined_to_the_next_entry(tmp_path, next_dates):
    rows = ["2022 –\tProfessor", f"{next_dates}\tLecturer at the University of Leeds"]
    assert read_table_rows(tmp_path, rows) == rows


def test_wrapped_table_cell_is_joined(tmp_path):
    rows = ["2015\tThe Hong Kong\tBEng", "\tPolytechnic", "2011\tLeeds\tHND"]
    assert read_table_rows(tmp_path, rows) == ["2015\tThe Hong Kong Polytechnic\tBEng", rows[2]]


@pytest.mark.parametrize("alignment", ["TOP", "MIDDLE"])
def test_table_with_wrapped_cells_is_read_by_row(tmp_path, alignment):
    rows = [
        ["Organisation", "Designation", "Period"],
        ["Western Plains Community Health Service", "Caseworker", "June 2017 - March 2020"],
        ["Acme", "Safety and Training Officer", "2015 - 2017"],
    ]

    def draw(canvas):
        cells = [list(map(Paragraph, row)) for row in rows]
        table = Table(cells, [95] * 3, style=[("VALIGN", (0, 0), (-1, -1), alignment)])
        table.wrapOn(canvas, 500, 700)
        table.drawOn(canvas, 60, 600)

    assert read_lines(tmp_path, draw) == list(map("\t".join, rows))


def test_columns_are_detected_by_the_font_of_their_headings(tmp_path):
    sidebar, main = ["Skills", "Excel", "Sage"], ["Offices Held", "Clerk", "Porter"]

    def draw(canvas):
        for index, row in enumerate(zip(sidebar, main, strict=True)):
            canvas.setFontSize(10 if index else 14)
            for x, text in zip((60, 220), row, strict=True):
                canvas.drawString(x, 720 - 15 * index, text)

    assert read_lines(tmp_path, draw) == sidebar + main


def test_wrapped_lines_and_broken_words_are_joined_across_pages(tmp_path):
    def draw_first_page(canvas):
        draw_column(
            canvas,
            ["Led a team of five in project manage-", "ment, and set up a cross-", "functional group for"],
        )
        canvas.drawString(280, 30, "Page 1 of 2")

    assert read_lines(
        tmp_path, draw_first_page, lambda canvas: draw_column(canvas, ["data analysis.", "Skills"])
    ) == [
        "Led a team of five in project management, and set up a cross-functional group for data analysis.",
        "Skills",
    ]


@pytest.mark.parametrize("spacing", [1, 1.5, 3, 6])
def test_letter_spaced_headings_are_whole_words(tmp_path, spacing):
    def draw(canvas):
        canvas.drawString(60, 700, "T E C H N I C A L   S K I L L S")
        canvas.drawString(60, 760, "WORK EXPERIENCE", charSpace=spacing)

    assert read_lines(tmp_path, draw) == ["WORK EXPERIENCE", "TECHNICAL SKILLS"]


def test_spaces_survive_in_a_file_that_draws_each_letter_apart(tmp_path):
    def draw(canvas):
        x = 60
        for letter in "head of sales":
            canvas.drawString(x, 760, letter)
            x += 0.5 if letter == " " else canvas.stringWidth(letter)

    assert read_lines(tmp_path, draw) == ["head of sales"]


@pytest.mark.parametrize("angle", [90, 180, 270])
def test_rotated_page(tmp_path, angle):
    def draw(canvas):
        canvas.translate(300, 400)
        canvas.rotate(angle)
        draw_column(canvas, CV_LINES, x=-100, top=100)

    assert read_lines(tmp_path, draw) == CV_LINES


@pytest.mark.parametrize(
    "hiding_method", ["white", "white over text", "tiny", "undrawn", "clear", "off the page", "covered"]
)
def test_hidden_text_is_left_out_and_noted(tmp_path, hiding_method):
    def draw(canvas):
        canvas.saveState()
        canvas.setFillGray(1 if "white" in hiding_method else 0, alpha=0 if hiding_method == "clear" else 1)
        canvas.setFontSize(1 if hiding_method == "tiny" else 11)
        y = {"white over text": 715, "off the page": -50}.get(hiding_method, 300)
        canvas.drawString(60, y, STUFFING, mode=3 if hiding_method == "undrawn" else None)
        if hiding_method == "covered":
            canvas.setFillGray(1)
            canvas.rect(0, 280, 500, 60, stroke=False, fill=True)
        canvas.restoreState()
        draw_column(canvas, CV_LINES)

    document = read_document(tmp_path, "cv.pdf", build_pdf(draw))
    assert (document.text, document.notes) == (CV, ("Left out 3 words of white, tiny or hidden text.",))


def test_form_values_are_read(tmp_path):
    def draw(canvas):
        draw_column(canvas, ["Skills"])
        canvas.acroForm.textfield(name="skills", value="Forklift driving", x=60, y=700, width=200, height=20)

    assert read_lines(tmp_path, draw) == ["Skills", "Forklift driving"]


@pytest.fixture(scope="module")
def picture():
    return pypdfium2.PdfDocument(build_plain_pdf())[0].render(scale=2.5).to_pil()


def make_scan_page(picture):
    return lambda canvas: canvas.drawImage(ImageReader(picture), 0, 0, 595, 842)


def encode_png(picture):
    file = io.BytesIO()
    picture.save(file, "PNG")
    return file.getvalue()


def test_scans_and_tilted_photos_are_read_by_ocr(tmp_path, picture):
    photo = encode_png(picture.rotate(1.5, Image.Resampling.BICUBIC, fillcolor="white"))
    for name, content in (("scan.pdf", build_pdf(make_scan_page(picture))), ("photo.png", photo)):
        document = read_document(tmp_path, name, content)
        assert document.name == "Ana Silva" and "bank reconciliation" in document.text
        assert "OCR" in document.notes[0]


def test_scan_keeps_its_bullets_and_a_narrow_gap_between_cells(tmp_path):
    duties = ["Ran the monthly payroll for two hospitals.", "Trained four new clerks in the team."]

    def draw(canvas):
        canvas.drawRightString(150, 760, "2019 - 2024")
        draw_column(canvas, ["Payroll Manager", *(f"• {duty}" for duty in duties)], x=162)

    scan = encode_png(pypdfium2.PdfDocument(build_pdf(draw))[0].render(scale=2.5).to_pil())
    lines = read_document(tmp_path, "scan.png", scan).text.split("\n")
    assert lines == ["2019 - 2024\tPayroll Manager", *(f"• {duty}" for duty in duties)]


def test_a_picture_without_text_is_no_candidate(tmp_path):
    assert read_failure(tmp_path, "me.png", encode_png(Image.radial_gradient("L"))).code == "ocr_no_text"


def test_without_tesseract(tmp_path, picture, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert read_failure(tmp_path, "scan.pdf", build_pdf(make_scan_page(picture))).code == "tesseract_missing"
    mixed = read_document(
        tmp_path,
        "mixed.pdf",
        build_pdf(lambda canvas: draw_column(canvas, CV_LINES), make_scan_page(picture)),
    )
    assert mixed.text == CV and mixed.notes[0].startswith("Page 2 was left out")

    def draw_scan_with_text_layer(canvas):
        make_scan_page(picture)(canvas)
        for index, line in enumerate(CV_LINES):
            canvas.drawString(60, 760 - 15 * index, line, mode=3)

    assert read_document(tmp_path, "layer.pdf", build_pdf(draw_scan_with_text_layer)).text == CV


def test_passwords(tmp_path):
    assert read_failure(tmp_path, "locked.pdf", build_plain_pdf(encrypt="secret")).code == "file_encrypted"
    assert (
        read_document(tmp_path, "no-copy.pdf", build_plain_pdf(encrypt=StandardEncryption("", "owner"))).text
        == CV
    )


def test_unreadable_pdfs_fail(tmp_path):
    assert read_failure(tmp_path, "cut.pdf", build_plain_pdf()[:500]).code == "file_damaged"
    assert read_failure(tmp_path, "blank.pdf", build_plain_pdf([])).code == "pdf_no_text"
    assert (
        read_failure(tmp_path, "long.pdf", build_pdf(*[lambda canvas: None] * (limits.MAX_PAGES + 1))).code
        == "too_many_pages"
    )


@settings(derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.tuples(st.integers(0, 500), st.integers(0, 200), st.sampled_from([8, 11, 24])), max_size=40)
)
def test_any_layout_keeps_every_word_once(boxes):
    runs = [TextRun(f"<{n}>", x, y, x + 4 * size, y + size, size) for n, (x, y, size) in enumerate(boxes)]
    text = "\n".join(build_page_lines(runs))
    assert [text.count(run.text) for run in runs] == [1] * len(runs)


def test_misread_acronyms_are_fixed():
    assert (
        fix_misread_acronyms("Al tools at OpenAl, APls, Power Bl, Cl/CD")
        == "AI tools at OpenAI, APIs, Power BI, CI/CD"
    )
    assert fix_misread_acronyms("Al Smith, Al-Noor, All, El Paso") == "Al Smith, Al-Noor, All, El Paso"
