"""Faults that scrapers, mail programs and PDF writers put in a file, each in several forms."""

import io
import json
from email.message import EmailMessage

import pytest
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.utils import ImageReader

from talentgraph.errors import InputError
from talentgraph.ingest.documents import make_document, normalize_document
from talentgraph.pipeline.deduplication.match_keys import compute_repost_hash
from talentgraph.records import DocumentKind
from tests.support.sample_files import (
    CV,
    CV_LINES,
    build_docx,
    build_odt,
    build_pdf,
    draw_column,
    read_document,
    read_failure,
    save_to_bytes,
    write_and_read,
)

AD = DocumentKind.AD
ADDRESS = "ida.marsh@postbox.co.uk"


@pytest.mark.parametrize(
    ("scraped", "expected"),
    [
        (r"5\+ years of C\+\+, C\# or \.NET \(R\&D\)", "5+ years of C++, C# or .NET (R&D)"),
        ("You use [Kafka](https://kafka.example).", "You use Kafka (https://kafka.example)."),
        (r"You need C\\#", "You need C#"),
        (r"You need:\nPython\r\nKafka", "You need:\nPython\nKafka"),
        (r"You need:\\nPython\\nKafka", "You need:\nPython\nKafka"),
        (r"need\npython\nkafka \u2022 SQL \xe2\x80\x93 Go", "need\npython\nkafka • SQL – Go"),
        (r"\u003cul\u003e\u003cli\u003eGo\u003c/li\u003e\u003c/ul\u003e", "- Go"),
        (r"You know\nkafka", "You know\nkafka"),
        (r"Sales\networking", r"Sales\networking"),
        (r"Files in C:\nginx", r"Files in C:\nginx"),
        ("<![CDATA[<p>Go</p>]]>", "Go"),
        ("&#x3C;p&#x3E;Go&#x3C;/p&#x3E;", "Go"),
        ("R&amp;amp;D in C&#35;&nbsp;and P&#x26;L", "R&D in C# and P&L"),
        ("<div>&lt;ul&gt;&lt;li class=&quot;a&quot;&gt;Go&lt;/li&gt;&lt;/ul&gt;</div>", "- Go"),
        ("&amp;lt;p&amp;gt;Go&amp;lt;/p&amp;gt;&amp;lt;p&amp;gt;SQL&amp;lt;/p&amp;gt;", "Go\n\nSQL"),
        ("<p>You know &lt;div&gt; and List&lt;T&gt;.</p>", "You know <div> and List<T>."),
        (r"Files in C:\new and C:\users, ?a=1&region=2", r"Files in C:\new and C:\users, ?a=1&region=2"),
    ],
)
def test_a_scraped_export_is_unescaped(tmp_path, scraped, expected):
    row = {"title": "<b>Health &amp; Safety</b>", "company": "B&amp;Q", "text": scraped}
    document = read_document(tmp_path, "ads.jsonl", json.dumps(row), AD)
    assert (document.text, document.fields["company"]) == (f"Health & Safety\n{expected}", "B&Q")
    assert normalize_document(document) == document


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2014\xad2021", "2014-2021"),
        ("Jan 2014 \xad present", "Jan 2014 - present"),
        ("May\xadJune 2014", "May-June 2014"),
        ("man\xadage\xad\nment", "management"),
    ],
)
def test_a_soft_hyphen_outside_a_word_is_a_dash(text, expected):
    assert make_document(DocumentKind.CV, "a", text).text == expected


@pytest.mark.parametrize(
    ("at", "dot"), [("[at]", "."), (" [at] ", " [dot] "), ("(AT)", "(DOT)"), (" {at} ", "."), ("@", "[.]")]
)
def test_an_obfuscated_address_is_read(at, dot):
    text = f"Ida Marsh\nEmail: {ADDRESS.replace('.', dot).replace('@', at)}\nExperience"
    document = make_document(DocumentKind.CV, "a", text)
    # The text stays as written, since an erasure's tombstone has its hash.
    assert (document.fields["email"], document.text) == (ADDRESS, text)


@pytest.mark.parametrize("index", [4, 9, 10, 14, 17, 18, 20, 21])
def test_a_wrapped_address_is_rejoined(index):
    text = f"Ida Marsh\nEmail: {ADDRESS[:index]}\n{ADDRESS[index:]}\nExperience"
    assert make_document(DocumentKind.CV, "a", text).fields["email"] == ADDRESS


@pytest.mark.parametrize("text", [f"{ADDRESS}\nsql", f"{ADDRESS}.\nand more", f"Write to me.\n{ADDRESS}"])
def test_a_whole_address_is_not_joined_to_its_neighbours(text):
    assert make_document(DocumentKind.CV, "a", text).text == text


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({"is_remote": True, "Work Arrangement": "Hybrid"}, "hybrid"),
        ({"remote": True, "hybrid": True}, "hybrid"),
        ({"isRemote": True, "workplaceType": "ON_SITE"}, "onsite"),
        ({"isRemote": True, "workplaceType": "unspecified", "hybrid": False}, True),
        ({"is_remote": True, "work_from_home_type": "Hybrid"}, "hybrid"),
        ({"remote_allowed": "1.0"}, True),
        ({"Work Type": "Full time"}, None),
    ],
)
def test_a_workplace_type_overrides_a_remote_flag(tmp_path, cells, expected):
    ad = read_document(tmp_path, "ads.jsonl", json.dumps({"text": "You use SQL.", **cells}), AD)
    assert ad.fields.get("remote") == expected


def test_pay_is_joined_from_its_columns(tmp_path):
    table = (
        "description,min_amount,max_amount,currency,interval\nCook.,30000.0,40000.0,USD,yearly\nBake.,NaN,,,"
    )
    ads = write_and_read(tmp_path, "jobs.csv", table, AD)
    assert [ad.fields.get("pay") for ad in ads] == ["30000-40000 USD yearly", None]


@pytest.mark.parametrize(
    "header",
    [
        "Surname: Marsh\nFirst name: Ida",
        "Personal details\nFirst Name\tIda\nLast Name\tMarsh",
        "Forename(s): Ida   Surname: Marsh",
        "Given name: Ida, Family name: Marsh",
        "Application form\nLast name\nMarsh\nFirst name\nIda",
        "Name: Ida\nSurname: Marsh",
        "Name: Ida Marsh\nSurname: Marsh",
        "First name(s) / Surname(s) Ida Marsh",
    ],
)
def test_a_name_in_labelled_parts_is_whole_and_certain(header):
    document = make_document(DocumentKind.CV, "a", f"{header}\nExperience\nClerk")
    assert (document.name, document.is_name_inferred) == ("Ida Marsh", False)


@pytest.mark.parametrize("agency", ["Emma Stone Talent Partners\n12 King Street", "Emma Stone Recruitment"])
def test_an_agency_is_not_the_candidate(agency):
    assert make_document(DocumentKind.CV, "a", f"{agency}\nCandidate report\nIda Marsh").name == "Ida Marsh"


def build_docx_with_link():
    document = build_docx(["Ida Marsh"])
    header = document.sections[0].header
    id = header.part.relate_to(f"mailto:{ADDRESS}?subject=CV", RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
    link = f'<w:hyperlink {nsdecls("w", "r")} r:id="{id}"><w:r><w:t>Email</w:t></w:r></w:hyperlink>'
    header.paragraphs[0]._p.append(parse_xml(link))
    return save_to_bytes(document)


def draw_link(canvas):
    draw_column(canvas, ["Ida Marsh", "Email"])
    canvas.linkURL(f"mailto:{ADDRESS}", (60, 742, 90, 755))


LINKED_FILES = {
    "cv.docx": build_docx_with_link(),
    "cv.pdf": build_pdf(draw_link),
    "cv.odt": build_odt(f'<text:p><text:a href="mailto:{ADDRESS}">Email</text:a></text:p>'),
    "cv.rtf": rf'{{\rtf1{{\field{{\*\fldinst{{HYPERLINK "mailto:{ADDRESS}"}}}}{{\fldrslt{{\ul Email}}}}}}}}',
    "cv.html": f'<p><a href="mailto:{ADDRESS.replace("@", "%40")}">Email</a>',
    "cv.md": f"[Email](mailto:{ADDRESS})",
}


@pytest.mark.parametrize("name", LINKED_FILES)
def test_an_address_is_read_from_a_link(tmp_path, name):
    assert read_document(tmp_path, name, LINKED_FILES[name]).fields["email"] == ADDRESS


@pytest.mark.parametrize("charset", ["iso-8859-8-i", "unknown-8bit", "us-ascii", "utf-8", "base64"])
def test_a_wrong_charset_loses_no_attachment(tmp_path, charset):
    mail = EmailMessage()
    mail.set_content("Voilà mon CV.".encode("cp1252"), "text", "plain", params={"charset": charset})
    mail.add_attachment(CV, filename="cv.txt")
    assert write_and_read(tmp_path, "m.eml", bytes(mail))[0].text == CV


@pytest.mark.parametrize(("is_scan", "line_count"), [(True, 3), (True, 16), (False, 0)])
def test_a_scan_with_a_typed_notice_is_read_and_a_background_is_not(tmp_path, is_scan, line_count):
    image = Image.new("L", (1240, 1754), 250)
    if is_scan:
        ImageDraw.Draw(image).text((120, 150), CV, 0, ImageFont.load_default(32), spacing=20)
    file = io.BytesIO()
    image.save(file, "PNG")
    notice = ["This CV is supplied in confidence and remains subject to our standard terms of business."]

    def draw(canvas):
        canvas.drawImage(ImageReader(file), 0, 0, 595, 842)
        draw_column(canvas, notice * line_count or CV_LINES, top=300)

    document = read_document(tmp_path, "cv.pdf", build_pdf(draw))
    assert ("Payroll officer" in document.text, bool(document.notes)) == (True, is_scan)


@pytest.mark.parametrize(
    ("name", "template"),
    [
        ("cv.txt", "{}\nWelder"),
        ("cv.html", "<html><p>{}<p>Welder"),
        ("cvs.csv", "name,cv\n{},Welder\n"),
        ("cvs.jsonl", '{{"name": "{}", "text": "Welder"}}'),
        ("cvs.xml", "<cvs><cv><name>{}</name><text>Welder</text></cv></cvs>"),
    ],
)
def test_the_encoding_option_applies_to_files_that_are_not_unicode(tmp_path, name, template):
    for encoding in ("cp1257", "utf-8"):
        content = template.format("Jānis Bērziņš").encode(encoding)
        document = read_document(tmp_path, name, content, encoding="windows-1257")
        assert ("Jānis Bērziņš" in document.name + document.text, document.notes) == (True, ())


@pytest.mark.parametrize("control_character", ["\0", "\x07", "\x1a"])
@pytest.mark.parametrize("name", ["Ida Marsh", "José García"])
def test_a_stray_control_character_does_not_make_a_text_binary(tmp_path, name, control_character):
    text = name + "\nI have long experience of payroll." * 50 + f" {control_character}\n"
    assert read_document(tmp_path, "cv.txt", text.encode("cp1252")).name == name


def test_an_assumed_encoding_is_named_for_the_rows_that_depend_on_it(tmp_path):
    content = "name,cv\nIñaki Peña,Welder\nIda Marsh,Clerk\n".encode("cp1252")
    first, second = write_and_read(tmp_path, "cvs.csv", content)
    assert (first.name, second.notes) == ("Iñaki Peña", ())
    assert "Windows-1252 was assumed" in first.notes[0]
    assert read_failure(tmp_path, "cvs.csv", content, encoding="utf-8").code == "text_undecodable"
    with pytest.raises(InputError, match="is unknown"):
        write_and_read(tmp_path, "cvs.csv", content, encoding="rot13")


@pytest.mark.parametrize(
    "table", ["Description,Qty,Amount\nToner,2,80", "FROM,TO,CONTENT\nA,Me,I have worked as a welder"]
)
def test_a_table_without_cvs_gives_no_candidate(tmp_path, table):
    assert read_failure(tmp_path, "export.csv", table).code == "row_not_cv"


@pytest.mark.parametrize(
    ("title", "notice", "is_repost"),
    [
        ("Storekeeper (Re-advertised)", "", True),
        ("REPOST: Storekeeper", "Previous applicants need not apply.", True),
        ("Storekeeper - Urgent", "This is a readvertisement.\n", True),
        ("Senior Storekeeper", "", False),
        ("Storekeeper", "You work nights.", False),
    ],
)
def test_a_repost_may_say_that_it_is_one(title, notice, is_repost):
    original = make_document(AD, "1", "You pick orders.", title="Storekeeper")
    edited = make_document(AD, "2", f"{notice} You pick orders.", title=title)
    assert (compute_repost_hash(original) == compute_repost_hash(edited)) == is_repost
