"""Backups that each release wrote of one small graph, with decisions, a merge, a rename and an erasure."""

from pathlib import Path

import pytest

from talentgraph.api.matching import Pasted
from talentgraph.records import DocumentKind

BACKUPS = sorted((Path(__file__).parents[2] / "fixtures" / "backups").glob("release-*"))
AD = Pasted("Data Engineer\nYou need Python and SQL to run our warehouse.")


@pytest.mark.changes_schema
@pytest.mark.parametrize("backup", BACKUPS, ids=lambda path: path.name)
def test_a_released_graph_is_migrated_whole(remote, backup, tmp_path):
    remote.restore(backup)
    check_migrated_graph(remote, tmp_path)


def check_migrated_graph(graph, directory):
    shortlist = graph.shortlist(AD)
    assert [match.id for match in shortlist.matches] == ["hr:older.txt"]
    assert [(candidate.id, candidate.language) for candidate in shortlist.not_scored.items] == [
        ("hr:jonas.txt", "de")
    ]
    assert [
        (event.action, event.note, event.by) for event in graph.list_history(DocumentKind.AD, "hr:job.txt")
    ] == [("saved", "Call on Monday.", "kim"), ("dismissed", "Took another job.", "lee")]

    edges = graph.cypher(
        "MATCH ()-[r:CONSIDERED_FOR]->() RETURN r.verdict, r.stage, r.applied ORDER BY r.stage"
    )
    assert [list(row.values()) for row in edges] == [
        ["saved", "new", False],
        ["dismissed", "rejected", False],
    ]

    merged = graph.export("hr:newer.txt")
    assert merged["phone"] == "+44 20 7946 0958"
    assert {"Tableau", "Python 3"} <= {entity["name"] for entity in merged["entities"]}
    assert [hit.id for hit in graph.search("Nunez AND Terraform").hits] == ["hr:jose.txt"]
    assert [record.subjects for record in graph.access.list_audit_records().items] == [["hr:jose.txt"]]

    (directory / "moved.txt").write_text("Tom Hale\ntom.hale@example.org\n\nSkills\nRust\n")
    assert [result.status for result in graph.ingest(directory / "moved.txt", "cv")] == ["skipped"]
