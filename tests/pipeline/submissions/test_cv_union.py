"""Merged people, through the real tagger."""

import pytest

from talentgraph.api.matching import Stored
from talentgraph.facts import Facts, Job
from talentgraph.pipeline.submissions.cv_union import unite_cvs
from talentgraph.records import Document, DocumentKind, Extraction

OLDER = """Ana Ruiz
ana.ruiz@example.org | +44 20 7946 0958

Experience
Payroll Clerk, Acme Ltd, January 2012 - December 2015
Ran the payroll in Sage.
Data Analyst, Borealis plc, January 2016 - present
Built reports in Tableau and Java.

Education
MSc in Statistics, 2011

Languages
German (basic)
"""
NEWER = """Ana Ruiz
ana.ruiz@example.org

Experience
Data Engineer, Cobalt GmbH, January 2020 - December 2024
Built pipelines in Python. I have no experience with Java.
Data Analyst, Borealis plc, January 2016 - December 2019
Wrote SQL.

Languages
German (fluent)
"""


def ingest_text(graph, path, text, kind="cv"):
    path.write_text(text)
    [result] = graph.ingest(path, kind)
    return result.id


@pytest.fixture
def merged_id(graph, tmp_path):
    id = ingest_text(graph, tmp_path / "older.txt", OLDER)
    assert ingest_text(graph, tmp_path / "newer.txt", NEWER) == id
    return id


def test_a_person_is_the_union_of_their_cvs_and_the_newer_wins(graph, merged_id):
    person = graph.export(merged_id)
    edges = {edge["name"]: edge for edge in person["entities"]}
    assert (person["phone"], person["level"], person["years"]) == ("+44 20 7946 0958", 7, 13)
    assert list(zip(person["job_starts"], person["job_ends"], strict=True)) == [
        ("2012-01", "2015-12"),
        ("2016-01", "2019-12"),
        ("2020-01", "2024-12"),
    ]
    assert edges["Tableau"]["last_used"] == "2019-12"
    assert person["text"][edges["Tableau"]["starts"][0] : edges["Tableau"]["ends"][0]] == "Tableau"
    assert (edges["German"]["proficiency"], edges["German"]["count"]) == ("fluent", 1)
    assert "Python" in edges
    assert "Java" not in edges
    assert [item.id for item in graph.browse(DocumentKind.CV, "Acme AND tableau").items] == [merged_id]


def test_a_split_returns_each_correction_and_decision_to_the_cv_that_it_was_about(graph, merged_id, tmp_path):
    ad = Stored(ingest_text(graph, tmp_path / "ad.txt", "Data Engineer\nYou need Python and SQL.", "ad"))
    graph.corrections.remove(merged_id, "Tableau")
    graph.corrections.remove(merged_id, "SQL")
    graph.corrections.add(merged_id, "Acme", label="technical_skill")
    graph.corrections.add(merged_id, "Cobalt", label="technical_skill")
    graph.corrections.set_name(merged_id, "Ana Ruiz Vidal")
    graph.decide(ad, merged_id, "saved", "Strong pipelines.")
    [merge] = graph.corrections.duplicates(joined=True)

    graph.corrections.part_duplicate(merge.other)

    older, newer = graph.export(merged_id), graph.export(merge.other)
    relevant_names = {"Tableau", "SQL", "Acme", "Cobalt", "Python", "Java"}
    assert {edge["name"] for edge in older["entities"]} & relevant_names == {"Acme", "Java"}
    assert {edge["name"] for edge in newer["entities"]} & relevant_names == {"Cobalt", "Python"}
    assert (older["name"], newer["name"]) == ("Ana Ruiz", "Ana Ruiz Vidal")
    assert (older["decisions"], [decision["note"] for decision in newer["decisions"]]) == (
        [],
        ["Strong pipelines."],
    )
    assert "Cobalt" not in older["text"]


@pytest.mark.parametrize(
    ("older_job", "expected_jobs"),
    [
        (Job("accountant", "2019-01", "2019-09"), [("accountant", "2019-01", "2019-09")]),
        (Job("accountant", "2019-01", "present"), [("accountant", "2019-01", "2019-09")]),
        (Job("analyst", "2015-03", "present"), [("analyst", "2015-03", "2019-09")]),
        (Job("analyst", "2019-01", "present"), []),
        (Job("data analyst", "2019-09", "present"), []),
    ],
)
def test_an_older_job_is_added_unless_the_newer_cv_lists_it(older_job, expected_jobs):
    newer_job = Job("analyst", "2019-09", "2024-12")
    cvs = [
        Extraction(Document(DocumentKind.CV, "", ""), (), Facts(jobs=(job,)))
        for job in (newer_job, older_job)
    ]
    assert list(unite_cvs(cvs).facts.jobs) == [*expected_jobs, newer_job]
