import pytest

from talentgraph import TalentGraph
from talentgraph.api.matching import Stored
from talentgraph.errors import InputError, NotFoundError
from talentgraph.records import DocumentKind
from tests.support.errors import raises_code
from tests.support.hiring import CVS, load_ads, load_cvs, read_board


@pytest.fixture(autouse=True)
def documents(graph):
    load_ads(graph)
    load_cvs(graph, "ana")
    load_cvs(graph, "bo", "cy", applied_to="data")


def list_actions(graph, candidate):
    return [(e.action, e.stage, e.note) for e in graph.list_history(DocumentKind.CV, candidate)]


def test_a_ranking_of_the_applicants_has_the_scores_of_the_whole_database(graph):
    scores = {match.id: match.score for match in graph.match("data")}
    assert scores.pop("ana")
    assert {match.id: match.score for match in graph.match("data", applicants=True)} == pytest.approx(scores)
    assert graph.match("nurse", applicants=True) == []
    assert graph.why("data", "ana", applicants=True).ruled_out == ("Did not apply to this ad.",)
    with raises_code(InputError, "applicants_need_stored_ad"):
        graph.match("Analyst\nYou need Excel.", applicants=True)


def test_an_unchanged_cv_applies_once_to_each_ad(graph):
    for ad in ("data", "nurse", "nurse"):
        assert [result.status for result in load_cvs(graph, "bo", applied_to=ad)] == ["unchanged"]
    assert [event.ad for event in graph.list_history(DocumentKind.CV, "bo")] == ["data", "nurse"]
    with pytest.raises(NotFoundError):
        load_cvs(graph, "bo", applied_to="Data Enginer")


def test_an_exports_column_names_ads_by_id_or_title(graph, tmp_path):
    rows = [("1", "Di Fox", "nurse"), ("1", "Di Fox", "data engineer"), ("2", "Ed Roy", "nurse; gone")]
    (file := tmp_path / "export.csv").write_text(
        "Candidate ID,Name,Job ID,Resume\n" + "".join(f"{','.join(row)},{row[1]} knows SQL\n" for row in rows)
    )
    *_, last = graph.ingest(file, "cv", source="hr")
    assert last.status == "added"
    assert '"gone" was not recorded' in last.reason
    assert read_board(graph, "nurse") == {"new": ["hr:1", "hr:2"]}
    assert read_board(graph) == {"new": ["bo", "cy", "hr:1"]}


def test_a_watched_directory_applies_to_its_ad(graph, tmp_path):
    (tmp_path / "di.txt").write_text("Di Fox\nNurse\nSkills: triage")
    graph.sources.add(tmp_path, "cv", name="inbox", applied_to="nurse")
    graph.sources.sync()
    assert read_board(graph, "nurse") == {"new": ["inbox:di.txt"]}


def test_moves_and_verdicts_share_one_history(graph, store):
    graph.decide(Stored("data"), "ana", "saved")
    graph.applications.move("data", ["bo", "cy"], "Interview", by="kim")
    graph.decide(Stored("data"), "cy", "saved")
    graph.applications.move("data", "bo", "rejected", "No Python.")
    load_cvs(graph, "bo", applied_to="data")
    assert read_board(graph) == {"new": ["ana"], "interview": ["cy"], "rejected": ["bo"]}
    assert [match.id for match in graph.match("data", applicants=True)] == ["cy"]
    assert list_actions(graph, "bo") == [
        ("applied", None, ""),
        ("moved", "interview", ""),
        ("moved", "rejected", "No Python."),
    ]
    rows = store.read("MATCH (c)-[r:CONSIDERED_FOR]->() RETURN [c.id, r.stage, r.applied, r.verdict] AS edge")
    assert sorted(row["edge"] for row in rows) == [
        ["ana", "new", False, "saved"],
        ["bo", "rejected", True, "dismissed"],
        ["cy", "interview", True, "saved"],
    ]
    graph.decide(Stored("data"), "bo", None)
    assert read_board(graph)["new"] == ["ana", "bo"]


def test_a_failed_bulk_move_moves_nobody(graph):
    with pytest.raises(NotFoundError):
        graph.applications.move("data", ["bo", "nobody"], "offer")
    with raises_code(InputError, "unknown_stage"):
        graph.applications.move("data", "bo", "ofer")
    assert read_board(graph) == {"new": ["bo", "cy"]}


def test_a_stage_that_is_no_longer_configured_stays_on_the_board(graph):
    graph.applications.move("data", "bo", "offer")
    with TalentGraph.open(home=graph.context.settings.home, stages="Phone call, placed") as other:
        stages = list(other.applications.get_board("data").stages)
    assert stages == ["new", "phone call", "placed", "rejected", "offer"]


def test_applications_survive_a_merge_and_a_restore_and_are_erased(remote, tmp_path):
    remote.applications.move("data", "bo", "offer")
    remote.corrections.merge_duplicates("ana", "bo")
    assert read_board(remote) == {"new": ["cy"], "offer": ["ana"]}
    remote.backup(tmp_path / "graph.backup")
    remote.forget("cy")
    remote.restore(tmp_path / "graph.backup", replace=True)
    remote.corrections.part_duplicate("bo")
    assert read_board(remote) == {"offer": ["bo"]}
    assert [(item["stage"], item["applied"]) for item in remote.export("bo")["decisions"]] == [
        ("offer", True)
    ]


def test_the_commands(run_json, tmp_path):
    (tmp_path / "di.txt").write_text(CVS["bo"].replace("Bo Lind", "Di Fox"))
    run_json("ingest", "cvs", tmp_path, "--source", "hr", "--applied-to", "data")
    run_json("stage", "data", "bo", "cy", "rejected", "--note", "Too junior.")
    assert [row["id"] for row in run_json("match", "data", "--applicants")] == ["hr:di.txt"]
    assert [row["stage"] for row in run_json("board", "data")] == ["new", "rejected", "rejected"]
    assert run_json("history", "bo")[-1]["note"] == "Too junior."
