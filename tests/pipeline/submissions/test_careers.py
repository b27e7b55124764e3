"""The career graph, through the real models."""

import json
from dataclasses import replace

import pytest

from talentgraph.career import Career
from talentgraph.errors import InputError, NotFoundError
from talentgraph.ingest.documents import make_document
from talentgraph.records import Document, DocumentKind, Extraction
from talentgraph.text.organizations import make_organization_key
from tests.support.documents import take_snapshot
from tests.support.extractions import write_extractions

ANA = """Ana Ruiz
Leeds, UK | ana.ruiz@example.org

Experience
Senior Accountant, Acme Ltd, Jan 2018 - Present
Built reports in Excel and Tableau.
Junior Accountant, Acme Ltd, Jan 2015 - Dec 2017
Reconciled ledgers in Excel and Sage.

Education
MSc Statistics, University of York, expected 2049
BSc Mathematics, University of Hull, 2014

Certifications
ACCA
CPA (expired 2019)

Interests
Training German shepherds, hiking

References
Dr Alan Poole, PhD, Professor of Physics
"""
OLDER_ANA = """Ana Ruiz
ana.ruiz@example.org

Experience
Junior Accountant, ACME, 2015 - Present
Reconciled ledgers in Xero.
Payroll Clerk, Borealis plc, Jan 2012 - Dec 2013
Ran the payroll in Sage.

Education
BSc Mathematics, University of Hull, 2014
"""
BEN = "Ben Okoro\nExperience\nData Analyst, ACME, Jan 2016 - Dec 2019\nWrote SQL."


def make_cv(id, text, updated="2020-12-15"):
    return replace(make_document(DocumentKind.CV, id, text, origin=f"{id}.txt"), updated=updated)


@pytest.fixture
def loaded(graph):
    write_extractions(graph.context.store, *graph.context.extract([make_cv("ana", ANA), make_cv("ben", BEN)]))
    return graph


def read_values(graph, query):
    return [tuple(row.values()) for row in graph.cypher(query)]


def read_positions(graph):
    return read_values(
        graph,
        "MATCH (:Candidate {id: 'ana'})-[:HELD]->(p) OPTIONAL MATCH (p)-[:AT]->(o) "
        "RETURN p.title, o.key, p.seniority, p.start, p.end, p.months ORDER BY p.start",
    )


def read_edges(graph):
    return {edge["key"].partition(":")[2]: edge for edge in graph.export("ana")["entities"]}


def find_entry_id(graph, **values):
    return next(row["id"] for row in graph.corrections.list_entries("ana") if values.items() <= row.items())


def test_a_promotion_is_two_positions_and_present_ends_at_the_cv_date(loaded):
    assert read_positions(loaded) == [
        ("Junior Accountant", "acme", "junior", "2015-01", "2017-12", 36),
        ("Senior Accountant", "acme", "senior", "2018-01", "2020-12", 36),
    ]
    person, edges = loaded.export("ana"), read_edges(loaded)
    assert (person["updated"], person["years"]) == ("2020-12-15", 6)
    assert [
        (edges[key]["months"], edges[key]["last_used"]) for key in ("microsoft excel", "sage", "accountant")
    ] == [
        (72, "2020-12"),
        (36, "2017-12"),
        (72, "2020-12"),
    ]
    [summary] = loaded.browse(DocumentKind.CV, "ruiz").items
    assert (summary.title, summary.company) == ("Senior Accountant", "Acme Ltd")


def test_what_is_not_held_has_no_edge_but_stays_on_record(loaded):
    assert {"acca", "bachelors degree"} <= read_edges(loaded).keys()
    assert (
        not {"cpa", "masters degree", "statistics", "doctorate", "professor", "german"}
        & read_edges(loaded).keys()
    )
    assert loaded.export("ana")["level"] == 6
    assert read_values(
        loaded,
        "MATCH (f)<-[:IN_FIELD]-(e:Education)-[:AT]->(o) "
        "RETURN e.level, e.status, e.end, f.key, o.name ORDER BY e.end",
    ) == [
        (6, "completed", "2014", "field_of_study:mathematics", "University of Hull"),
        (7, "in_progress", "2049", "field_of_study:statistics", "University of York"),
    ]
    assert read_values(
        loaded, "MATCH ()-[r:LISTS]->(e:Credential) RETURN e.name, r.status, r.year ORDER BY e.name"
    ) == [
        ("ACCA", "held", None),
        ("CPA", "expired", 2019),
    ]
    assert [hit.id for hit in loaded.search("MSc").hits] == ["ana"]


def test_employers_and_advertisers_share_an_organization(loaded):
    ad = Document(DocumentKind.AD, "job", "Analyst\nYou need SQL.", fields={"company": "Acme, Inc."})
    loaded.ingest(ad, "ad")
    query = "MATCH (:Ad)-[:POSTED_BY]->(o)<-[:AT]-()<-[:HELD]-(c) RETURN DISTINCT o.name, c.id ORDER BY c.id"
    assert read_values(loaded, query) == [("ACME", "ana"), ("ACME", "ben")]


def test_one_job_in_two_cvs_is_one_position_until_they_are_parted(loaded):
    positions = read_positions(loaded)
    loaded.ingest(make_cv("older", OLDER_ANA, "2016-06-01"), "cv")
    assert read_positions(loaded) == [
        ("Payroll Clerk", "borealis", "mid", "2012-01", "2013-12", 24),
        *positions,
    ]
    edges = read_edges(loaded)
    assert (edges["sage"]["months"], edges["xero"]["last_used"]) == (60, "2017-12")
    assert read_values(loaded, "MATCH (e:Education) RETURN count(e)") == [(2,)]

    loaded.corrections.part_duplicate("older")
    assert read_positions(loaded) == positions


def test_entry_corrections_update_the_graph_survive_retag_and_are_undone(loaded, store):
    before = take_snapshot(store)
    corrections = loaded.corrections
    made = [
        corrections.change_entry(
            "ana", find_entry_id(loaded, start="2018-01"), {"title": "Auditor", "end": "2019-12"}
        ),
        corrections.remove_entry("ana", find_entry_id(loaded, start="2015-01")),
        corrections.add_entry(
            "ana", "position", {"title": "Tutor", "employer": "Kite", "start": "2010", "end": "2012"}
        ),
        corrections.change_entry("ana", find_entry_id(loaded, degree="MSc"), {"status": "completed"}),
        corrections.change_entry("ana", find_entry_id(loaded, name="CPA"), {"status": "held"}),
        corrections.change_entry("ana", find_entry_id(loaded, name="ACCA"), {"status": "expired"}),
        corrections.add_entry("ana", "credential", {"name": "Kite Pilot Licence"}),
    ]
    made.append(
        corrections.change_entry("ana", find_entry_id(loaded, title="Tutor"), {"title": "Senior Chef"})
    )
    corrections.retag(everything=True)
    assert read_positions(loaded) == [
        ("Senior Chef", "kite", "senior", "2010-01", "2012-12", 24),
        ("Auditor", "acme", "mid", "2018-01", "2019-12", 24),
    ]
    person, edges = loaded.export("ana"), read_edges(loaded)
    assert (person["years"], person["level"], person["title"]) == (4, 7, "Auditor")
    assert {"auditor", "chef", "cpa", "statistics", "kite pilot license"} <= edges.keys()
    assert not {"accountant", "tutor", "acca"} & edges.keys()
    assert (edges["microsoft excel"]["months"], edges["chef"]["months"], edges["sage"].get("months")) == (
        24,
        24,
        None,
    )
    assert made[4].summary.endswith('now has status "held"')

    for correction in made:
        corrections.undo(correction.code)
    assert take_snapshot(store) == before


def test_invalid_entry_corrections_are_refused(loaded):
    for kind, values, code in [
        ("hobby", {"name": "Chess"}, "unknown_entry_kind"),
        ("position", {"salary": "1"}, "unknown_entry_value"),
        ("position", {"start": "2019"}, "entry_unnamed"),
        ("position", {"title": "Cook", "start": "2019-13"}, "entry_value_invalid"),
        ("position", {"title": "Cook", "start": "2019", "end": "2018-12"}, "entry_dates_reversed"),
        ("credential", {"name": "CFA", "status": ""}, "entry_value_invalid"),
    ]:
        with pytest.raises(InputError) as error:
            loaded.corrections.add_entry("ana", kind, values)
        assert error.value.code == code
    with pytest.raises(NotFoundError):
        loaded.corrections.remove_entry("ben", find_entry_id(loaded, name="CPA"))
    assert loaded.corrections.all() == []


def test_entries_are_corrected_from_the_command_line(loaded, cli):
    assert cli("corrections", "add-entry", "ben", "education", "degree=BA", "end=2015").returncode == 0
    rows = map(json.loads, cli("corrections", "entries", "ben", "--json").stdout.splitlines())
    assert [(row["kind"], row["end"]) for row in rows] == [("position", "2019-12"), ("education", "2015")]


def test_merged_title_moves_its_positions(loaded):
    loaded.corrections.merge("title:accountant", "title:data analyst")
    query = "MATCH (:Position)-[:HAS_TITLE]->(t) RETURN t.key, count(*)"
    assert read_values(loaded, query) == [("title:data analyst", 3)]


def test_backup_restores_careers_but_not_an_erased_persons(loaded, store, remote, tmp_path):
    before = take_snapshot(store)
    remote.backup(tmp_path / "backup.jsonl.gz")
    remote.restore(tmp_path / "backup.jsonl.gz", replace=True)
    assert take_snapshot(store) == before

    query = "MATCH (n:Position|Education|Organization|Credential|FieldOfStudy) RETURN n.key ORDER BY n.key"
    remote.forget("ana")
    assert read_values(loaded, query) == [("acme",), ("cv:ben#0",)]
    remote.restore(tmp_path / "backup.jsonl.gz", replace=True)
    assert read_values(loaded, query) == [("acme",), ("cv:ben#0",)]


def test_cv_without_a_date_is_dated_by_its_first_load(graph):
    cv = make_cv("ana", ANA, updated="")
    graph.ingest(replace(cv, read_at=1_623_758_400), "cv")
    assert [result.status for result in graph.ingest(cv, "cv")] == ["unchanged"]
    graph.corrections.retag(everything=True)
    assert (graph.export("ana")["updated"][:7], graph.export("ana")["years"]) == ("2021-06", 6.5)


@pytest.mark.parametrize(
    ("names", "key"),
    [
        (["Acme Ltd", "ACME", "The Acme Company", "Acme, Inc.", "Acme (UK) Pty. Ltd.", "Acmé S.A."], "acme"),
        (["Smith & Jones LLP", "Smith and Jones"], "smith and jones"),
        (["St. Mary's Hospital", "Saint Marys Hospital"], "st marys hospital"),
        (["Company Name", "Self-employed", "Confidential", "Freelance", "Various clients", "N/A", "-"], None),
    ],
)
def test_organization_key(names, key):
    assert {make_organization_key(name) for name in names} == {key}


def test_an_agencys_name_and_address_do_not_merge_its_candidates(graph):
    for name in ("Ida Marsh", "Tom Hale"):
        cv = make_cv(
            name, f"Alison Thorpe\nalison.thorpe@example.org\nOur candidate {name} is a payroll officer."
        )
        write_extractions(
            graph.context.store, Extraction(cv, (), career=Career(name=name, updated=cv.updated))
        )
    assert read_values(graph, "MATCH (c:Candidate) RETURN c.name ORDER BY c.name") == [
        ("Ida Marsh",),
        ("Tom Hale",),
    ]


def test_employers_name_is_no_skill(graph):
    graph.ingest(make_cv("ana", BEN.replace("ACME", "Python Software Foundation")), "cv")
    assert read_edges(graph).keys() == {"data analyst", "sql"}
