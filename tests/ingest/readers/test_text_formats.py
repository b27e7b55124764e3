import json

import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Pt, RGBColor

from tests.support.sample_files import (
    CV,
    CV_LINES,
    build_docx,
    build_odt,
    build_plain_pdf,
    build_zip,
    read_document,
    read_failure,
    save_to_bytes,
)

HIDDEN = ("Left out 3 words of white, tiny or hidden text.",)
PARAGRAPHS = "".join(f"<text:p>{line}</text:p>" for line in CV_LINES)
RTF = "{\\rtf1\\ansi{\\fonttbl{\\f0 Arial;}}" + "\\par ".join(CV_LINES) + "}"
HTML = "<html><title>CV</title><nav>Home</nav>" + "<br>".join(CV_LINES)
OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
FILES = {
    "pdf": build_plain_pdf(),
    "docx": save_to_bytes(build_docx()),
    "odt": build_odt(PARAGRAPHS),
    "rtf": RTF,
    "html": HTML,
    "txt": CV.replace("\n", " \r\n").encode("utf-16"),
}


@pytest.mark.parametrize("name", ["cv.{}", "cv.doc", "A. Silva"])
@pytest.mark.parametrize("format", FILES)
def test_every_format_gives_the_same_cv_under_any_name(tmp_path, format, name):
    document = read_document(tmp_path, name.format(format), FILES[format])
    assert (document.text, document.name) == (CV, "Ana Silva")


def test_markdown_loses_its_markup(tmp_path):
    text = "# Ana Silva\n<!-- Rust -->\n\n* **Excel** and [Sage](https://example.org)\n* C++, C#"
    assert read_document(tmp_path, "cv.md", text).text == "Ana Silva\n\n- Excel and Sage\n- C++, C#"


def test_docx_header_tables_and_text_boxes_are_all_read_once(tmp_path):
    document = build_docx([])
    section = document.sections[0]
    section.header.paragraphs[0].text = section.first_page_header.paragraphs[0].text = "Ana Silva"
    section.footer.paragraphs[0].text = "Page 1 of 2"
    table = document.add_table(2, 2)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "Experience"
    table.cell(1, 0).text, table.cell(1, 1).text = "2019", "Payroll officer"
    box = "<w:txbxContent><w:p><w:r><w:t>Spanish</w:t></w:r></w:p></w:txbxContent>"
    for xml in (
        f'<w:r {nsdecls("w")}><mc:AlternateContent xmlns:mc="urn:mc"><mc:Choice>{box}</mc:Choice>'
        f"<mc:Fallback>{box}</mc:Fallback></mc:AlternateContent></w:r>",
        f"<w:del {nsdecls('w')}><w:r><w:delText>Cobol</w:delText></w:r></w:del>",
    ):
        document.add_paragraph()._p.append(parse_xml(xml))
    document.add_paragraph("Excel", style="List Bullet")
    lines = read_document(tmp_path, "cv.docx", save_to_bytes(document)).text.split("\n")
    assert list(filter(None, lines)) == [
        "Ana Silva",
        "Experience",
        "2019\tPayroll officer",
        "Spanish",
        "• Excel",
    ]


def test_a_table_that_lays_out_two_columns_is_read_column_by_column(tmp_path):
    document = build_docx([])
    table = document.add_table(2, 2)
    for (row, column), text in {
        (0, 0): "Skills",
        (1, 0): "Sage",
        (0, 1): "Experience",
        (1, 1): "Clerk",
    }.items():
        table.cell(row, column).text = text
    assert (
        read_document(tmp_path, "cv.docx", save_to_bytes(document)).text == "Skills\nSage\nExperience\nClerk"
    )


def test_docx_hidden_text_is_left_out_but_white_on_a_dark_cell_is_kept(tmp_path):
    document = build_docx()
    cell = document.add_table(1, 1).cell(0, 0)
    cell._tc.get_or_add_tcPr().append(parse_xml(f'<w:shd {nsdecls("w")} w:val="clear" w:fill="203040"/>'))
    cell.paragraphs[0].add_run("Spanish").font.color.rgb = RGBColor(255, 255, 255)
    document.styles["Quote"].font.color.rgb = RGBColor(254, 254, 254)
    document.add_paragraph("Rust", style="Quote")
    document.add_paragraph().add_run("Go").font.size = Pt(1)
    document.add_paragraph().add_run("Java").font.hidden = True
    result = read_document(tmp_path, "cv.docx", save_to_bytes(document))
    assert (result.text, result.notes) == (f"{CV}\nSpanish", HIDDEN)


WHITE_RUN = '<w:r><w:rPr><w:color w:val="FFFFFF"/></w:rPr><w:t>{}</w:t></w:r>'
NO_FILL, WHITE_FILL, DARK_FILL = (
    "<a:noFill/>",
    '<a:solidFill><a:schemeClr val="bg1"/></a:solidFill>',
    '<a:solidFill><a:srgbClr val="203040"/></a:solidFill>',
)


WHITE_WORDS = ["Kotlin", "Haskell"]
RTF_COLOURS = r"{\colortbl;\red255\green255\blue255;\red32\green48\blue64;}"


def add_shape(paragraph, fill, *, x=0, width=612, height=792, white_text=""):
    """Anchor a shape at the top of the page, behind the text. Lengths are in points."""
    box = f"<w:txbxContent><w:p>{WHITE_RUN.format(white_text)}</w:p></w:txbxContent>" if white_text else ""
    xml = (
        f'<w:r {nsdecls("w", "wp", "a")} xmlns:s="urn:s"><w:drawing><wp:anchor behindDoc="1">'
        f'<wp:positionH relativeFrom="page"><wp:posOffset>{Pt(x)}</wp:posOffset></wp:positionH>'
        '<wp:positionV relativeFrom="page"><wp:posOffset>0</wp:posOffset></wp:positionV>'
        f'<wp:extent cx="{Pt(width)}" cy="{Pt(height)}"/>'
        f"<s:wsp><s:spPr>{fill}</s:spPr>{box}</s:wsp></wp:anchor></w:drawing></w:r>"
    )
    paragraph._p.append(parse_xml(xml))


def add_white_run(paragraph, text):
    paragraph.add_run(text).font.color.rgb = RGBColor(255, 255, 255)


def find_kept_words(tmp_path, name, content):
    text = read_document(tmp_path, name, content).text
    return [word for word in WHITE_WORDS if word in text]


@pytest.mark.parametrize(("fill", "expected"), [(NO_FILL, []), (WHITE_FILL, []), (DARK_FILL, ["Kotlin"])])
def test_white_text_in_a_docx_text_box_needs_a_dark_fill(tmp_path, fill, expected):
    document = build_docx()
    add_shape(document.add_paragraph(), fill, white_text="Kotlin")
    assert find_kept_words(tmp_path, "cv.docx", save_to_bytes(document)) == expected


def test_transparent_docx_text_box_is_visible_only_over_the_sidebar(tmp_path):
    document = build_docx()
    add_shape(document.paragraphs[0], DARK_FILL, width=80)
    add_shape(document.paragraphs[0], NO_FILL, width=80, white_text="Kotlin")
    add_shape(document.paragraphs[0], NO_FILL, x=300, width=80, white_text="Haskell")
    assert find_kept_words(tmp_path, "cv.docx", save_to_bytes(document)) == ["Kotlin"]


@pytest.mark.parametrize(
    ("fill", "size", "expected"),
    [
        (DARK_FILL, {}, ["Kotlin", "Haskell"]),
        (DARK_FILL, {"height": 100}, ["Kotlin"]),
        (DARK_FILL, {"height": 1}, []),
        (DARK_FILL, {"width": 60}, []),
        (WHITE_FILL, {}, []),
        (NO_FILL, {}, []),
    ],
)
def test_docx_shape_makes_only_the_white_text_over_it_visible(tmp_path, fill, size, expected):
    document = build_docx(["Ana Silva", *["Payroll officer"] * 20])
    add_shape(document.paragraphs[0], fill, **size)
    add_white_run(document.paragraphs[0], " Kotlin")
    add_white_run(document.add_paragraph(), "Haskell")
    assert find_kept_words(tmp_path, "cv.docx", save_to_bytes(document)) == expected


def test_docx_sidebar_covers_only_its_table_column(tmp_path):
    document = build_docx()
    add_shape(document.paragraphs[0], DARK_FILL, width=200)
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, ("Kotlin", "Haskell"), strict=True):
        add_white_run(cell.paragraphs[0], text)
    assert find_kept_words(tmp_path, "cv.docx", save_to_bytes(document)) == ["Kotlin"]


@pytest.mark.parametrize(
    ("fill", "in_frame", "over_shape"),
    [
        ('draw:fill="none"', [], []),
        ('draw:fill="solid" draw:fill-color="#ffffff"', [], []),
        ('draw:fill="solid" draw:fill-color="#203040"', ["Kotlin"], ["Kotlin"]),
    ],
)
def test_white_text_in_odt_needs_a_dark_fill(tmp_path, fill, in_frame, over_shape):
    styles = (
        '<style:style style:name="w"><style:text-properties fo:color="#ffffff"/></style:style>'
        f'<style:style style:name="g"><style:graphic-properties {fill}/></style:style>'
    )
    white = '<text:p text:style-name="w">Kotlin</text:p>'
    frame = f'<draw:frame draw:style-name="g"><draw:text-box>{white}</draw:text-box></draw:frame>'
    shape = f'<draw:rect draw:style-name="g"/>{white}'
    assert find_kept_words(tmp_path, "cv.odt", build_odt(PARAGRAPHS + frame, styles)) == in_frame
    assert find_kept_words(tmp_path, "cv.odt", build_odt(PARAGRAPHS + shape, styles)) == over_shape


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        (r"{\shp{\*\shpinst{\shptxt{\cf1 Kotlin}}}}", []),
        (r"{\shp{\*\shpinst{\sp{\sn fillColor}{\sv 4206624}}{\shptxt{\cf1 Kotlin}}}}", ["Kotlin"]),
        (r"\trowd\clcbpat2\cellx900\pard\intbl{\cf1 Kotlin}\cell\row\pard{\cf1 Haskell}", ["Kotlin"]),
        (r"\trowd\clcbpat2\cellx900\cellx1800\intbl{\cf1 Kotlin}\cell{\cf1 Haskell}\cell\row", ["Kotlin"]),
        (
            r"{\shp{\*\shpinst{\sp{\sn fillColor}{\sv 0}}{\shptxt\pard{\cf1 Kotlin}}}}"
            r"\par Clerk\par{\cf1 Haskell}",
            ["Kotlin"],
        ),
    ],
)
def test_white_text_in_rtf_needs_a_dark_fill(tmp_path, markup, expected):
    assert (
        find_kept_words(tmp_path, "cv.rtf", rf"{{\rtf1\ansi{RTF_COLOURS}Ana Silva\par {markup}}}") == expected
    )


def build_odt_with_shape(box, body):
    """Anchor a dark shape in an empty first paragraph. `box` is its x, y, width and height in points."""
    styles = (
        '<style:page-layout-properties fo:page-width="612pt" fo:margin-left="90pt" fo:margin-right="90pt"/>'
        '<style:style style:name="w"><style:text-properties fo:color="#ffffff"/></style:style>'
        '<style:style style:name="c"><style:table-column-properties style:column-width="3in"/></style:style>'
        '<style:style style:name="g"><style:graphic-properties draw:fill="solid" draw:fill-color="#203040" '
        'style:horizontal-rel="page"/></style:style>'
    )
    shape = '<draw:rect draw:style-name="g" x="{}pt" y="{}pt" width="{}pt" height="{}pt"/>'.format(*box)

    def render(block):
        if isinstance(block, str):
            return f'<text:p text:style-name="{"w" if block in WHITE_WORDS else ""}">{block}</text:p>'
        cells = "".join(
            f"<table:table-cell>{''.join(map(render, cell))}</table:table-cell>" for cell in block
        )
        columns = '<table:table-column table:style-name="c" table:number-columns-repeated="2"/>'
        return f"<table:table>{columns}<table:table-row>{cells}</table:table-row></table:table>"

    return build_odt(f"<text:p>{shape}</text:p>{''.join(map(render, body))}", styles)


def build_rtf_with_shape(box, body):
    x, y, width, height = (20 * length for length in box)
    shape = (
        rf"{{\shp{{\*\shpinst\shpleft{x}\shptop{y}\shpright{x + width}\shpbottom{y + height}\shpbxpage"
        r"{\sp{\sn fillColor}{\sv 4206624}}}}"
    )

    def render(block):
        if isinstance(block, str):
            return rf"{{\cf{int(block in WHITE_WORDS)} {block}}}\par "
        cells = "".join(rf"\intbl {''.join(map(render, cell))}\cell " for cell in block)
        return rf"\trowd\cellx4320\cellx8640 {cells}\row\pard "

    return rf"{{\rtf1\ansi{RTF_COLOURS}{shape}\par {''.join(map(render, body))}}}"


@pytest.mark.parametrize("build", [build_odt_with_shape, build_rtf_with_shape])
@pytest.mark.parametrize(
    ("box", "body", "expected"),
    [
        pytest.param((0, 0, 612, 100), ["Kotlin", "Clerk", "Haskell"], ["Kotlin"], id="after dark text"),
        pytest.param((0, 0, 612, 100), ["Kotlin", *[""] * 20, "Haskell"], ["Kotlin"], id="below a banner"),
        pytest.param((0, 40, 612, 20), ["Clerk", "Clerk", "Kotlin"], ["Kotlin"], id="offset from its anchor"),
        pytest.param((0, 0, 612, 792), ["Kotlin", *[""] * 200, "Haskell"], WHITE_WORDS, id="dark page"),
        pytest.param((0, 0, 60, 792), ["Kotlin", "Clerk"], [], id="in the margin"),
        pytest.param((0, 0, 612, 1), ["Kotlin", "Clerk"], [], id="rule"),
        pytest.param((0, 0, 200, 792), [(["Kotlin"], ["Haskell"])], ["Kotlin"], id="left sidebar"),
        pytest.param(
            (400, 0, 212, 792), [(["Kotlin", "Clerk"], ["", "", "Haskell"])], ["Haskell"], id="right sidebar"
        ),
        pytest.param((0, 0, 200, 792), ["Clerk", "Haskell"], [], id="body beside a sidebar"),
    ],
)
def test_odt_and_rtf_shapes_make_only_the_white_text_over_them_visible(tmp_path, build, box, body, expected):
    assert find_kept_words(tmp_path, "cv", build(box, body)) == expected


@pytest.mark.parametrize(
    "style",
    [
        "color: snow",
        "color: hsl(0, 0%, 100%)",
        "color: rgba(0, 0, 0, 0)",
        "opacity: 0.01",
        "color: /* } */ white",
        "content: '}'; color: white",
        "color: white !important; color: black",
        "color: navy; background: navy",
    ],
)
def test_css_that_hides_text(tmp_path, style):
    html = f"<html><style>.x {{ {style} }}</style><p>Kotlin</p><p class=x>Haskell</p>"
    assert find_kept_words(tmp_path, "cv.html", html) == ["Kotlin"]


def test_a_docx_that_wraps_a_web_page(tmp_path):
    parts = {
        "[Content_Types].xml": "<Types/>",
        "word/document.xml": '<document><body><altChunk id="a"/></body></document>',
        "word/_rels/document.xml.rels": '<Relationships><R Id="a" Target="page.html"/></Relationships>',
        "word/page.html": HTML,
    }
    assert read_document(tmp_path, "cv.docx", build_zip(parts)).text == CV


def test_odt_header_list_table_and_hidden_text(tmp_path):
    style = '<style:style style:name="w"><style:text-properties fo:color="#ffffff"/></style:style>'
    cells = "".join(
        f"<table:table-cell><text:p>{text}</text:p></table:table-cell>" for text in ("2019", "Clerk")
    )
    body = (
        '<text:list-item><text:p>Sage<text:s/>50<text:span text:style-name="w">Rust Go Java</text:span>'
        f"</text:p></text:list-item><table:table><table:table-row>{cells}</table:table-row></table:table>"
    )
    document = read_document(tmp_path, "cv.odt", build_odt(body, style, header="<text:p>Ana Silva</text:p>"))
    assert (document.text, document.notes) == ("Ana Silva\n• Sage 50\n2019\tClerk", HIDDEN)


def test_rtf_header_escapes_and_hidden_text(tmp_path):
    rtf = (
        r"{\rtf1\ansi\ansicpg1252{\colortbl;\red255\green255\blue255;}{\*\generator Word}"
        r"{\header Jos\'e9 \u321?ukasz\par}2019\cell Clerk\cell\row Sage{\cf1 Rust }{\fs2 Go }{\v Java}}"
    )
    document = read_document(tmp_path, "cv.rtf", rtf)
    assert (document.text, document.notes) == ("José Łukasz\n2019\tClerk\nSage", HIDDEN)
    assert read_failure(tmp_path, "cut.rtf", rtf[:-20]).code == "file_damaged"


def test_html_hidden_text(tmp_path):
    html = (
        "<style>.x{color:#FFF} .side{background:navy} @media print{p{display:none}}</style>"
        '<p>Sage</p><p class=x>Rust</p><p style="font-size:1px">Go</p><p style="display: none">Java</p>'
        "<div class=side><p class=x>Spanish</p></div>"
    )
    document = read_document(tmp_path, "cv.html", html)
    assert (document.text, document.notes) == ("Sage\n\nSpanish", HIDDEN)


def test_json_resume(tmp_path):
    resume = {
        "basics": {
            "name": "Ana Silva",
            "label": "Welder",
            "email": "a@example.org",
            "location": {"city": "Leeds"},
        },
        "work": [
            {"name": "Acme", "position": "Fitter", "startDate": "2019-03-01", "highlights": ["Led five."]}
        ],
        "skills": [{"name": "Welding", "keywords": ["MIG", "TIG"]}],
        "references": [{"name": "Bo Li", "reference": "Good."}],
    }
    document = read_document(tmp_path, "resume.json", json.dumps(resume), source="s")
    assert (document.id, document.name, document.title) == ("s:resume.json", "Ana Silva", "Welder")
    assert document.fields == {"email": "a@example.org", "location": "Leeds"}
    assert document.text == (
        "Welder\nAna Silva\n\nExperience\nFitter, Acme\n2019-03 – present\nLed five.\n\n"
        "Skills\nWelding\nMIG, TIG"
    )


def test_legacy_encrypted_and_truncated_office_files_fail(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert (
        read_failure(tmp_path, "cv.doc", OLD_OFFICE + "WordDocument".encode("utf-16-le")).code
        == "libreoffice_missing"
    )
    assert (
        read_failure(tmp_path, "cv.docx", OLD_OFFICE + "EncryptedPackage".encode("utf-16-le")).code
        == "file_encrypted"
    )
    assert read_failure(tmp_path, "people.xls", OLD_OFFICE).code == "format_unsupported"
    assert read_failure(tmp_path, "cut.docx", FILES["docx"][:2000]).code == "file_damaged"
