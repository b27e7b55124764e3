"""A client's files hold no internal note, and anonymous output identifies nobody."""

import csv
import io
import re
import zipfile

import openpyxl
import pytest

from talentgraph.api.matching import Stored
from talentgraph.ingest.documents import make_document
from talentgraph.records import DocumentKind
from tests.support.hiring import load_ads, load_cvs
from tests.support.web import MARKUP

CV = f"""Zofia Kowalczyk
Data Engineer
Leeds, UK | zofia.k@example.com | +44 113 496 0123 | github.com/zkow | magpie77

Summary
Zofia builds data pipelines in Python at Brightwater, and she shows them on kowalczyk.dev.

Experience
Data Engineer, Brightwater Analytics Ltd, 2018 - present
Ms Kowalczyk tuned SQL (badge no. 8841-22) for {MARKUP}
Met clients at their offices, as magpie77, with Prof. Sanjeev Arora, Mrs Hope Baker and Sarah Williams
See https:/ quillforge.io/
Wrote Quillforge (US Patent 11,234,567, doi 10.1234/jsql.2021.77)

Education
BSc Computer Science, University of Huddersfield, 2017
Exchange term in Istanbul, Türkiye

References
Hugh Pemberton, 0113 496 0999
"""
IDENTIFIERS = re.compile(
    r"zofia|kowalczyk|zkow|leeds|496|brightwater|huddersfield|pemberton|8841|\bshe\b|ref-77"
    r"|magpie|baker|sarah|arora|quillforge|234,567|jsql|istanbul",
    re.IGNORECASE,
)
AD = Stored("data")


@pytest.fixture(scope="module")
def graph(empty_graph):
    graph = empty_graph()
    load_ads(graph)
    load_cvs(graph, "bo", "cy")
    graph.ingest(make_document(DocumentKind.CV, "ref-77", CV), "cv")
    graph.decide(AD, "ref-77", "saved", "Zofia wants 90k")
    graph.decide(AD, "cy", "dismissed")
    return graph


def export_text(graph, format, **options):
    content, _ = graph.export_shortlist(AD, format, **options)
    if format == "xlsx":
        return str(list(openpyxl.load_workbook(io.BytesIO(content)).active.values))
    return content.decode("utf-8-sig")


@pytest.mark.parametrize("format", ["html", "xlsx", "csv"])
def test_a_clients_file_has_no_note_and_an_anonymous_one_no_identifier(graph, format):
    named = export_text(graph, format, client=True)
    assert all(text in named for text in ("Zofia Kowalczyk", "zofia.k@example.com", "Bo Lind"))
    assert not re.search("90k|saved|Cy Moss", named)
    anonymous = export_text(graph, format, anonymous=True)
    assert IDENTIFIERS.findall(anonymous) == []
    assert "builds data pipelines in Python" in anonymous
    assert "90k" not in anonymous
    assert "Bo Lind" not in export_text(graph, format, client=True, selected=True)


def test_a_pseudonym_is_stable_and_works_as_an_id(graph):
    row = next(csv.DictReader(io.StringIO(export_text(graph, "csv"))))
    assert (row["Note"], row["Phone"]) == ("Zofia wants 90k", "(+44) 113 496 0123")
    blind = graph.anonymizer.mask_shortlist(graph.shortlist(AD))
    assert blind.matches[0].id == row["Pseudonym"]
    assert IDENTIFIERS.findall(re.sub(r"\d+\.\d+", "", repr(blind))) == []
    assert graph.why(AD, Stored(row["Pseudonym"])).id == "ref-77"
    text = graph.anonymizer.read_cv(row["Pseudonym"]).text
    assert IDENTIFIERS.findall(text) == []
    assert all(words in text for words in ("BSc Computer Science", "at their offices"))
    assert graph.why(AD, Stored(row["Pseudonym"].lower())).id == "ref-77"


def test_an_anonymous_workbook_has_no_identifier_in_any_part_and_is_recorded(graph):
    content, ids = graph.export_shortlist(AD, "xlsx", anonymous=True, by="kim")
    with zipfile.ZipFile(io.BytesIO(content)) as workbook:
        parts = b" ".join(workbook.read(name) for name in workbook.namelist() if "theme" not in name)
    assert IDENTIFIERS.findall(parts.decode()) == []
    ranking = graph.bias.list_rankings("data").items[0]
    assert (ranking.by, ranking.candidates, ranking.settings) == (
        "kim",
        ids,
        {"export": "xlsx", "anonymous": True},
    )


def test_the_command_writes_a_page_that_loads_and_runs_nothing(graph, cli, tmp_path):
    result = cli("export", "shortlist", "data", tmp_path / "list.html")
    assert result.returncode == 0, result.stderr
    page = (tmp_path / "list.html").read_text(encoding="utf-8")
    assert "<h1>Data Engineer</h1>" in page
    assert not re.search("<script|<img|<link|90k", page)
    assert "xlsx, csv or html" in cli("export", "shortlist", "data", tmp_path / "list.pdf").stderr


def test_a_persons_page_has_their_cv_and_notes_and_no_vector(graph):
    page = graph.export_page("ref-77")
    assert all(text in page for text in ("Hugh Pemberton", "Zofia wants 90k", "&lt;script&gt;"))
    assert not re.search(r"\d\.\d{6}", page)
