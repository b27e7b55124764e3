import time

import pytest

from talentgraph.api.matching import Stored
from talentgraph.pipeline.submissions.id_conflicts import score_same_document_evidence
from talentgraph.records import Document, DocumentKind
from tests.support.documents import (
    load_and_list_statuses,
    load_documents,
    make_ad,
    make_cv,
    read_skills,
    take_snapshot,
)

NURSE = "Staff nurse on a cardiac ward since 2019, mentoring students and leading the night shift."
DRIVER = "Drove articulated lorries across Europe for nine years with a clean licence."
ANA, TOM, AGENCY = ({"email": f"{name}@home.example"} for name in ("ana", "tom", "sue"))


def make_inbox_cv(name, text, fields):
    return Document(DocumentKind.CV, "cv", f"{name}\n{text}", name=name, fields=fields, origin="inbox/CV.txt")


@pytest.mark.parametrize(
    ("old", "new", "is_version"),
    [
        (("Ana Ruiz", NURSE, ANA), ("Ana Ruiz", DRIVER, ANA), True),
        (("Ana Ruiz", NURSE, {}), ("RUIZ, Ana Maria", DRIVER, {}), True),
        (("Ana Ruiz", NURSE, ANA), ("Ana Ruiz", NURSE, TOM), True),
        (("Ana Ruiz", NURSE, ANA), ("Ana Hale", NURSE, ANA), True),
        (("", NURSE, {}), ("", f"{NURSE} Speaks Polish.", {}), True),
        (("", NURSE, {"record_id": "7"}), ("", DRIVER, {"record_id": "7"}), True),
        (("Ana Ruiz", NURSE, {}), ("Tom Hale", NURSE, {}), False),
        (("Ana Ruiz", NURSE, {"record_id": "7"}), ("Tom Hale", NURSE, {"record_id": "7"}), False),
        (("Ana Ruiz", NURSE, AGENCY), ("Tom Hale", NURSE, AGENCY), False),
        (("Ana Ruiz", NURSE, AGENCY), ("Tom Ruiz", DRIVER, AGENCY), False),
        (("Maria Garcia", NURSE, {}), ("Maria Lopez", NURSE, {}), False),
        (("Maria Garcia", NURSE, {"record_id": "7"}), ("Maria Lopez", DRIVER, {"record_id": "7"}), False),
        (("Li Wei", NURSE, ANA), ("Li Wei", DRIVER, TOM), False),
        (("", NURSE, AGENCY), ("", DRIVER, AGENCY), False),
        (("Ana Ruiz", NURSE, {"record_id": "7"}), ("Tom Hale", DRIVER, {"record_id": "7"}), False),
    ],
)
def test_only_a_version_of_the_same_person_may_replace_a_cv(old, new, is_version):
    assert (score_same_document_evidence(make_inbox_cv(*old), make_inbox_cv(*new)) > 0) is is_version


def test_another_person_at_the_same_path_inherits_nothing(graph, store):
    ana, tom = make_cv("inbox", "Ana Ruiz", "COBOL", **ANA), make_cv("inbox", "Tom Hale", "SQL", **TOM)
    load_documents(store, ana, make_ad("job"))
    graph.corrections.set_name("inbox", "Ana M. Ruiz")
    graph.corrections.add("inbox", "Python")
    graph.decide(Stored("job"), "inbox", "dismissed", "Took another job.")
    before = graph.export("inbox")

    [result] = load_documents(store, tom)

    assert (result.status, "different person" in result.reason) == ("added", True)
    assert graph.export("inbox") == before
    newcomer = graph.export(result.id)
    assert (newcomer["name"], newcomer["history"], newcomer["corrections"]) == ("Tom Hale", [], [])
    assert read_skills(store)[result.id] == {"SQL"}

    unchanged = take_snapshot(store)
    assert load_and_list_statuses(store, tom, ana) == ["unchanged"] * 2
    assert take_snapshot(store) == unchanged
    [edited] = load_documents(store, make_cv("inbox", "Tom Hale", "Rust", **TOM))
    assert (edited.id, edited.status, read_skills(store)[result.id]) == (result.id, "updated", {"Rust"})


def test_people_who_share_an_id_within_one_batch_are_all_kept(store):
    people = [
        make_cv("inbox", name, skill)
        for name, skill in (("Ana Ruiz", "Go"), ("Tom Hale", "SQL"), ("Li Wei", "Rust"))
    ]
    edited_cv = make_cv("inbox", "Tom Hale", "COBOL")
    assert load_and_list_statuses(store, *people, edited_cv) == ["added"] * 3 + ["updated"]
    assert sorted(map(sorted, read_skills(store).values())) == [["COBOL"], ["Go"], ["Rust"]]


def test_another_job_at_the_same_path_inherits_no_decision(graph, store):
    load_documents(store, make_cv("ana", "Ana Ruiz"), make_ad("job", "We need Python.", "Developer"))
    graph.decide(Stored("job"), "ana", "dismissed")
    [result] = load_documents(store, make_ad("job", "Keep the books in Excel.", "Accountant"))
    assert (result.status, graph.list_decisions(DocumentKind.AD, result.id)) == ("added", [])
    assert read_skills(store)["job"] == {"Python"}


@pytest.mark.parametrize(
    "read_at", [time.time() + 86_400, time.time() * 1000, float("inf"), float("nan")], ids=range(4)
)
def test_a_read_time_in_the_future_blocks_no_update(store, read_at):
    load_documents(store, make_cv("a", "Ana Ruiz", "Go", read_at=read_at))
    assert load_and_list_statuses(store, make_cv("a", "Ana Ruiz", "SQL", read_at=time.time())) == ["updated"]


def test_a_time_stored_by_a_wrong_clock_blocks_no_update(store):
    load_documents(store, make_cv("a", "Ana Ruiz", "Go"))
    store.write("MATCH (s:Submission) SET s.read_at = 1e12")
    assert load_and_list_statuses(store, make_cv("a", "Ana Ruiz", "SQL")) == ["updated"]


def test_a_rewritten_ad_keeps_its_own_id(store):
    load_documents(store, make_ad("board:7", "We need Python.", "Developer", record_id="7"))
    [result] = load_documents(
        store, make_ad("board:7", "Keep the books in Excel.", "Accountant", record_id="7")
    )
    assert (result.id, result.status) == ("board:7", "updated")
