import csv
import io

import pytest

from talentgraph.api.matching import Stored
from talentgraph.errors import InputError
from talentgraph.records import Document, DocumentKind
from tests.support.documents import take_snapshot
from tests.support.errors import raises_code
from tests.support.hiring import EXPORT, load_ads, read_board


@pytest.fixture(autouse=True)
def results(graph, tmp_path):
    load_ads(graph)
    (tmp_path / "export.csv").write_text(EXPORT, encoding="utf-8")
    return graph.ingest(tmp_path / "export.csv", "cv", source="hr")


def filter_ids(graph, *conditions):
    return "".join(sorted(match.id[-1] for match in graph.match("data", where=conditions)))


def read_fields(graph, id):
    return {
        name: field.value for name, field in graph.browsing.get_document(DocumentKind.CV, id).fields.items()
    }


def test_columns_are_kept_except_protected_ones(graph, store, results):
    assert [result.status for result in results] == ["added", "added", "added", "unchanged"]
    assert ['"Gender", "Date of birth"' in result.reason for result in results] == [True, False, False, False]
    expected = {
        "expected_salary": 38000,
        "notice": 28,
        "work_permit": True,
        "owner": "Kim",
        "available": "2027-03-04",
    }
    assert read_fields(graph, "hr:1") == expected
    assert read_board(graph, "nurse") == {"new": ["hr:1"]}
    [result] = graph.ingest(Document("cv", "di", "Di Fox knows SQL.", fields={"sex": "F", "rate": 300}), "cv")
    assert '"sex"' in result.reason
    assert read_fields(graph, "di") == {"rate": 300}
    held = str([take_snapshot(store), graph.export("hr:1"), graph.export("di")]).lower()
    assert [text for text in ("female", "1990-05", "17/05/1990", "'sex'") if text in held] == []


def test_conditions_filter_and_move_no_score(graph):
    expected = {
        "salary<=60000": "1", "Expected Salary > £60k": "2", "notice<=1 month": "13", "work_permit=no": "2",
        "owner=KIM": "13", "owner!=kim": "2", "salary~nego": "3",
        "available>=2027-03-05": "2", "category=IT": "12",
    }  # fmt: skip
    assert {condition: filter_ids(graph, condition) for condition in expected} == expected
    assert filter_ids(graph, "owner=Kim", "notice>0") == "1"
    assert graph.match("data", where="owner=Lee")[0].score == pytest.approx(graph.why("data", "hr:2").score)
    assert graph.why("data", "hr:2", where="salary<60k").ruled_out == (
        "The record does not show salary<60k.",
    )
    with pytest.raises(InputError, match="Did you mean: owner"):
        filter_ids(graph, "onwer=Kim")
    for condition, code in {
        "salary": "invalid_condition",
        "salary=<5": "invalid_condition",
        "salary<low": "condition_not_ordered",
    }.items():
        with raises_code(InputError, code):
            filter_ids(graph, condition)


def test_an_edit_outlasts_an_import_and_a_merge_and_can_be_undone(graph, tmp_path):
    correction = graph.corrections.set_field("hr:2", "Expected salary", "55k")
    graph.corrections.set_field("hr:2", "owner", "")
    (tmp_path / "export.csv").write_text(EXPORT.replace("3 months", "2 months"), encoding="utf-8")
    graph.ingest(tmp_path / "export.csv", "cv", source="hr")
    graph.corrections.merge_duplicates("hr:1", "hr:2")
    graph.corrections.part_duplicate("hr:2")
    assert filter_ids(graph, "salary<=60000") == "12"
    assert read_fields(graph, "hr:2")["notice"] == 60
    assert "owner" not in read_fields(graph, "hr:2")
    graph.corrections.undo(correction.code)
    assert filter_ids(graph, "salary<=60000") == "1"
    with raises_code(InputError, "protected_field"):
        graph.corrections.set_field("hr:2", "Religion", "None")


def test_an_export_and_the_commands(graph, run_json):
    run_json("corrections", "field", "hr:3", "expected_salary", "£41,500")
    assert {row["id"] for row in run_json("match", "data", "--where", "salary<=60000")} == {"hr:1", "hr:3"}
    content, _ = graph.export_shortlist(Stored("data"), "csv", where="salary<40k")
    [row] = csv.DictReader(io.StringIO(content.decode("utf-8-sig")))
    assert (row["Expected salary"], row["Notice"]) == ("38000", "4 weeks")
