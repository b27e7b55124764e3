import pytest

from talentgraph.errors import InputError
from tests.support.documents import take_snapshot
from tests.support.errors import raises_code
from tests.support.hiring import load_ads, load_cvs

GROUPS = b"Candidate ID;Sex;Age band\nana;F;young\nbo;m;young\ncy;M;prefer not to say\nnobody;F;old\n"


@pytest.fixture(autouse=True)
def documents(graph):
    load_ads(graph)
    load_cvs(graph, applied_to="data")


def read_rates(report, category):
    return {
        (rate.stage, rate.group): (rate.selected, rate.candidates, rate.impact_ratio)
        for rate in report.rates
        if rate.category == category
    }


def test_rates_count_the_stage_reached_and_the_file_is_not_stored(graph, store):
    graph.bias.record_ranking("data", graph.match("data", 1, applicants=True), applicants=True)
    graph.applications.move("data", ["ana", "bo", "cy"], "interview")
    graph.applications.move("data", "cy", "new")
    graph.applications.move("data", "bo", "rejected")
    before = take_snapshot(store)
    report = graph.bias.build_report(GROUPS)
    assert take_snapshot(store) == before
    assert (report.application_count, report.ranking_count, report.unmatched_row_count) == (3, 1, 1)
    rates = read_rates(report, "Sex")
    assert [rates["listed", group] for group in "fm"] == [(1, 1, 1), (0, 2, 0)]
    assert [rates["screening", group] for group in "fm"] == [(1, 1, 1), (1, 2, 0.5)]
    assert rates["offer", "m"] == (0, 2, None)
    assert read_rates(report, "Sex and Age band")["interview", None] == (0, 1, None)
    assert graph.bias.build_report(GROUPS, "nurse").rates == []


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (b"", "group_columns_invalid"),
        (b"id\nana\n", "group_columns_invalid"),
        (b"id,sex\nx,F\n", "group_ids_unknown"),
    ],
)
def test_an_unusable_file_is_refused(graph, content, code):
    with raises_code(InputError, code):
        graph.bias.build_report(content)


def test_a_ranking_is_recorded_once_with_its_settings_and_loses_an_erased_person(remote, tmp_path):
    remote.ads.save_preferences("data", must=["Python"])
    for _ in range(2):
        remote.bias.record_ranking("data", remote.match("data"), by="kim")
    [ranking] = remote.bias.list_rankings().items
    assert (ranking.by, ranking.candidates) == ("kim", ["ana", "cy"])
    assert ranking.settings == {"must": ["Python"]}
    assert [(row["ad"], row["rank"]) for row in remote.export("cy")["rankings"]] == [("data", 2)]
    remote.backup(tmp_path / "graph.backup")
    remote.forget("ana")
    remote.restore(tmp_path / "graph.backup", replace=True)
    assert remote.cypher("MATCH (r:Ranking) RETURN r.candidates[0] AS hash, r.scores[0] AS score") == [
        {"hash": "", "score": 0}
    ]
    remote.corrections.merge_duplicates("bo", "cy")
    assert remote.bias.list_rankings("data").items[0].candidates == [None, "bo"]


def test_the_commands(run_json, tmp_path):
    (tmp_path / "groups.csv").write_bytes(GROUPS)
    run_json("match", "data", "--limit", "1")
    assert [row["candidates"] for row in run_json("bias", "rankings")] == [["ana"]]
    first, *_ = run_json("bias", "report", tmp_path / "groups.csv", "--ad", "data")
    assert (first["stage"], first["group"], first["rate"]) == ("listed", "f", 1)
