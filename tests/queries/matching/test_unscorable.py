import csv
import io
import json

import pytest

from talentgraph.api.matching import Pasted
from talentgraph.errors import InputError
from talentgraph.ingest.documents import make_document
from talentgraph.records import DocumentKind

AD = Pasted("Data Engineer\nYou need Python and SQL.")
GERMAN = (
    "Berufserfahrung\nIch bin seit fünf Jahren als Dateningenieur bei einer Versicherung tätig "
    "und entwickle dort Datenstrecken mit Python und SQL für die Schadenabteilung.\n"
    "Ausbildung\nStudium der Informatik in München."
)
CVS = {"english": "Data Engineer\nSkills: Python, SQL", "german": GERMAN, "blank": "See the attached file."}


@pytest.fixture(autouse=True)
def documents(graph):
    graph.ingest([make_document(DocumentKind.CV, id, text) for id, text in CVS.items()], "cv")


def test_unscorable_cvs_are_listed_separately(graph):
    shortlist = graph.shortlist(AD)
    assert [match.id for match in shortlist.matches] == ["english"]
    assert [(candidate.id, candidate.language) for candidate in shortlist.not_scored.items] == [
        ("blank", "en"),
        ("german", "de"),
    ]
    assert "German" in graph.why(AD, "german").ruled_out[0]
    assert b"2 more" in graph.export_shortlist(AD, "csv")[0]


def test_the_match_command_counts_unscorable_cvs_on_stderr(cli):
    result = cli("match", AD.text, "--json")
    assert [json.loads(line)["id"] for line in result.stdout.splitlines()] == ["english"]
    assert "Not scored: 2" in result.stderr


def test_matching_a_document_in_another_language_names_the_language(graph):
    with pytest.raises(InputError, match="ad is in German"):
        graph.match(Pasted(GERMAN))
    with pytest.raises(InputError, match="CV is in German"):
        graph.jobs("german")


def test_no_explanation_export_or_catalogue_query_scores_an_unreadable_cv(graph):
    ad_id = graph.decide(AD, "german", "saved")
    assert graph.why(ad_id, "german").fit == "not scored"
    rows = csv.DictReader(io.StringIO(graph.export_shortlist(AD, "csv")[0].decode("utf-8-sig")))
    assert [(row["Score"], row["Fit"]) for row in rows if row["Id"] == "german"] == [("", "not scored")]
    with pytest.raises(InputError, match="CV is in German"):
        graph.query("skill_gap", ad=ad_id, candidate="german")
