import json
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from talentgraph import TalentGraph
from talentgraph.errors import InputError
from talentgraph.ingest import limits
from talentgraph.ingest.decoding import decode_text
from talentgraph.ingest.documents import make_document, normalize_document
from talentgraph.ingest.html_text import html_to_text
from talentgraph.ingest.text_cleaning import clean_text
from talentgraph.records import Document, DocumentKind


def make_cv(text, **options):
    return make_document(DocumentKind.CV, "id", text, **options)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a\r\nb\rc", "a\nb\nc"),
        ("o\ufb03ce \ufb01nance", "office finance"),
        ("manage\xadment, book\xad\nkeeping", "management, bookkeeping"),
        ("Py\u200bth\u200don\0\ud800", "Python"),
        ("Jose\u0301\xa0Silva", "José Silva"),
        ("\x1b[32mSQL\x1b[0m", "SQL"),
        ("project manage-\nment and Kuber-\nnetes", "project management and Kubernetes"),
        ("cross-\nfunctional", "cross-functional"),
        ("E X P E R I E N C E", "EXPERIENCE"),
        ("W O R K H I S T O R Y", "WORK HISTORY"),
        ("A N A  S I L V A", "ANA SILVA"),
        ("s k i l l s: SQL", "skills: SQL"),
    ],
)
def test_cleaning_gives_whole_words(text, expected):
    assert clean_text(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Welder\n\n  Licence classes A B C E; C R and D.\t5 m² ",
        "welder needed -\nnights",
        "# Welder\nMIG",
        "Welder 👩\u200d🏭 می\u200cخواهم",
    ],
)
def test_clean_text_that_opens_with_its_title_is_unchanged(text):
    assert make_document(DocumentKind.AD, "id", text, title="Welder").text == text


def test_a_title_that_the_text_lacks_becomes_its_first_line():
    assert (
        make_document(DocumentKind.AD, "id", "Nursery work.", title=" Nurse\n").text == "Nurse\nNursery work."
    )


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("\nPayroll Officer\nWe need Sage.", "Payroll Officer"),
        ("JOB DESCRIPTION\n\nWelder\nMIG", "Welder"),
        ("We're hiring: Welder\nMIG", "Welder"),
        ("Acme Ltd\nJob title: Welder", "Welder"),
        ("About us\nWe make pipes.", ""),
        ("Acme needs somebody who can weld.", ""),
    ],
)
def test_an_ad_takes_its_title_from_its_text(text, title):
    document = make_document(DocumentKind.AD, "id", text)
    assert (document.title, document.text) == (title, text)
    assert normalize_document(document) == document


def test_python_document_is_normalized_like_a_file(tmp_path):
    text = "Ruby Spark\r\nruby@example.org | +44 20 7946 0958\r\nSkills: Py\u200bthon"
    (tmp_path / "cv.txt").write_bytes(text.encode())
    inputs = [
        tmp_path / "cv.txt",
        Document("cv", "id", text, read_at=5),
        Document(DocumentKind.CV, "empty", " "),
    ]
    from_file, from_python, failure = TalentGraph.open().extract(inputs, "cv")
    assert from_python.document.digest == from_file.document.digest
    assert (from_python.document.name, from_python.document.read_at) == ("Ruby Spark", 5)
    assert [edge.entity.key for edge in from_python.edges] == ["technical_skill:python"]
    assert (failure.id, failure.status) == ("empty", "failed")


@pytest.mark.parametrize("text", ["", " \n\0\u200b", "---", "x" * (limits.MAX_TEXT_CHARACTERS + 1)], ids=len)
def test_empty_or_over_long_text_is_refused(text):
    with pytest.raises(InputError, match="text"):
        make_cv(text, title="Welder")


@pytest.mark.parametrize(
    ("head", "name"),
    [
        ("Sarah Baker", "Sarah Baker"),
        ("CURRICULUM VITAE\n\nANA SILVA", "ANA SILVA"),
        ("Résumé of Ana Silva", "Ana Silva"),
        ("Senior Accountant\nLudwig van der Berg", "Ludwig van der Berg"),
        ("Senior Accountant | Ana Silva\nasilva@example.org", "Ana Silva"),
        ("Dr. Seán O'Brien-Walsh, PhD", "Seán O'Brien-Walsh"),
        ("# María de la Cruz | Nurse", "María de la Cruz"),
        ("Tafadzwa Chigumbura", "Tafadzwa Chigumbura"),
        ("John F. Smith Jr.", "John F. Smith Jr."),
        ("ANA\nSILVA", "ANA SILVA"),
        ("Personal details\nName: Wei Zhang", "Wei Zhang"),
        ("Silva, Ana\nana.silva@example.org", "Silva, Ana"),
        ("Contact\nlwood@example.org\nSkills\nSQL\nLee Wood", "Lee Wood"),
        ("Emma Flask", "Emma Flask"),
        ("John Chef", "John Chef"),
        ("PRIYA JAVA", "PRIYA JAVA"),
        ("Dana Spark, Data Engineer", "Dana Spark"),
        ("Sarah Jones Data Engineer", "Sarah Jones"),
        ("Ruby Docker\nData Engineer", "Ruby Docker"),
        ("Tafadzwa Excel\n+263 77 123 4567", "Tafadzwa Excel"),
        ("NGUYEN THI MAI\nAccountant", "NGUYEN THI MAI"),
        ("Mohammed al-Rashid", "Mohammed al-Rashid"),
        ("Suharto\nData Engineer", "Suharto"),
        ("王小明\nAccountant", "王小明"),
        ("Accountant\nTom Excel | t@example.org", "Tom Excel"),
        ("Grant Writer\ng@example.org", ""),
        ("BRANCH MANAGER/FLORAL DESIGNER", ""),
        ("ABA THERAPIST", ""),
        ("Doctor Of Dental Surgery", ""),
        ("Salesforce Administrator\ns@example.org", ""),
        ("Curriculum Vitae", ""),
        ("Pastry Baker", ""),
        ("Junior Carpenter", ""),
        ("SOUS CHEF", ""),
        ("Art Director", ""),
        ("Ruby Developer\nruby.developer@example.org", ""),
        ("Oracle DBA", ""),
        ("Welder\nSan Jose", ""),
        ("Welder\nAustin, Texas", ""),
        ("Analyst\nMorgan Stanley\n2019 - present", ""),
        ("Experience\nMorgan Stanley", ""),
        ("Welder\nReferences\nJohn Smith\njohn.smith@example.org", ""),
    ],
)
def test_name_is_correct_or_empty(head, name):
    assert make_cv(f"{head}\nSummary\nTen years of work.").name == name


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("Ana@Example.org | +44 20 7946 0958", {"email": "ana@example.org", "phone": "+44 20 7946 0958"}),
        ("Leeds, (555) 123-4567.", {"phone": "(555) 123-4567"}),
        ("Seattle, WA 98101 206-555-0149", {"phone": "206-555-0149"}),
        ("Tel 01 23 45 67 89", {"phone": "01 23 45 67 89"}),
        ("Fax: 020 7946 0000\nMobile: 07700 900123", {"phone": "07700 900123"}),
        ("Welder 01.2015 - 12.2019\n2019-2021 2021-2023\nSaved $1.200.000.000", {}),
        ("Welder\nReferences\nboss@example.org +44 20 7946 0958", {}),
    ],
)
def test_contact_details(text, fields):
    assert make_cv(text).fields == fields


def test_source_fields_override_extracted_ones():
    document = make_cv("Ana Silva\nana@example.org", name="A. Silva", fields={"email": "own@example.org"})
    assert (document.name, document.fields) == ("A. Silva", {"email": "own@example.org"})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("text", ["Zoë Lefèvre\nNurse", "• Excel\n• Word\nPay €40,000", "five years’ work"])
def test_decoding(text, encoding):
    assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Łukasz Wiśniewski\nul. Świętokrzyska 12, Łódź", "cp1250"),
        ("Jiří Dvořák\nČeské vysoké učení technické", "cp1250"),
        ("Łukasz Wiśniewski\nul. Świętokrzyska 12, Łódź", "iso8859-2"),
        ("Иван Петров\nМосковский государственный университет", "cp1251"),
        ("Иван Петров\nМосковский государственный университет", "koi8-r"),
        ("Zoë Lefèvre\n• Université de Liège", "mac-roman"),
        ("Łukasz Wiśniewski", "utf-16"),
        ("Łukasz Wiśniewski", "utf-16-be"),
        ("Niccolò Rossi\nPay £30,000", "cp1252"),
    ],
)
def test_other_code_pages(text, encoding):
    text += "\nPython and SQL developer"
    assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Łukasz Wiśniewski", "cp1250"),
        ("Paweł Nowak", "cp1250"),
        ("Jiří Dvořák", "cp1250"),
        ("Иван Петров", "cp1251"),
        ("Иван Петров", "koi8-r"),
        ("José García", "utf-8"),
    ],
)
def test_a_name_in_a_long_english_text_is_read_right_or_reported(name, encoding):
    # The last byte is Windows-1252, which makes the UTF-8 file a mixture.
    document = make_cv(
        decode_text(name.encode(encoding) + b"\nI have long experience of payroll." * 50 + b" \x96")
    )
    assert name in document.text or "look garbled" in document.notes[0]


@pytest.mark.parametrize("word", ["aé", "éé", "É", "à", "naïve", "piñata", "it’s", "£30,000", "Inc™"])
@pytest.mark.parametrize("template", ["{}", "id,text\r\n00,{}\r\n", "We wrote {} on the form."])
def test_one_or_two_accents_are_read_as_windows_1252(word, template):
    text = template.format(word)
    assert decode_text(text.encode("cp1252")) == text


@pytest.mark.parametrize(
    ("contact", "encoding"),
    [
        ("Paweł Nowak", "cp1250"),
        ("Jiří Dvořák", "cp1250"),
        ("Ayşe Yılmaz, İstanbul", "cp1254"),
        ("Иван Петров, 1С-программист", "cp1251"),
        ("山田 太郎, Pythonエンジニア", "cp932"),
        ("José García", "mac-roman"),
        ("Cécile Müller", "mac-roman"),
        ("Iñaki Peña", "cp1252"),
    ],
)
def test_english_text_does_not_outweigh_a_name(contact, encoding):
    text = contact + "\nI have long experience of payroll, tax and audit." * 50
    assert decode_text(text.encode(encoding)) == text


def test_mojibake_is_repaired():
    document = make_cv("JosÃ© GarcÃ\xada\nBarista â€“ CafÃ© Tarn\nZoë")
    assert (document.text, document.name) == ("José García\nBarista – Café Tarn\nZoë", "José García")


def test_valid_accents_add_no_encoding_note():
    assert (
        make_cv("Søren Þórðarson, São João, Åsa Öberg, Määttä. Pay £30k, 40 m³. ¿Qué? Łukasz, Иван").notes
        == ()
    )


def test_html_keeps_its_lines():
    html = "<style>p{}</style><h1>Cook &amp; baker</h1>Work <b>week</b>ends<br>only<ul><li>Bread<li>Cake</ul>"
    assert html_to_text(html) == "Cook & baker\n\nWork weekends\nonly\n\n- Bread\n- Cake"
    assert html_to_text("<div>" * 3000 + "deep") == "deep"


@settings(derandomize=True, deadline=None, database=None)
@given(st.text(st.characters(exclude_categories=()) | st.sampled_from("aA \n-,:|@.\xad\u200d")))
def test_any_text_becomes_a_document_that_can_be_stored(text):
    document = make_cv(f"{text} SQL", title=text)
    assert "\0" not in document.text and "\r" not in document.text and "SQL" in document.text
    assert unicodedata.is_normalized("NFC", document.text)
    json.dumps([document.text, document.title, document.name], ensure_ascii=False).encode()


@pytest.mark.parametrize(
    ("title", "expected"), [("Highlights", ""), ("SUMMARY", ""), ("VOLUNTEER", "VOLUNTEER")]
)
def test_a_section_heading_is_not_a_candidates_title(title, expected):
    assert make_document(DocumentKind.CV, "cv", f"{title}\nSQL and Excel", title=title).title == expected
