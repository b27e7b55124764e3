import json
import os
import time

import pytest

from scripts.get_programs import ensure_program
from talentgraph import TalentGraph
from talentgraph.errors import InputError, NotFoundError
from talentgraph.pipeline.erasure.report_redaction import redact_cv_report
from talentgraph.pipeline.upload_spool import Upload
from talentgraph.records import DocumentKind
from tests.support.documents import (
    load_and_list_statuses,
    load_documents,
    make_cv,
    read_skills,
    take_snapshot,
)
from tests.support.errors import raises_code

ANA = {"email": "ana@ruiz.example"}


def test_export_gives_every_cv_entity_and_correction_of_one_person(cli, graph, store):
    load_documents(
        store,
        make_cv("a", "Ana Ruiz", "COBOL", **ANA),
        make_cv("b", "Ana Ruiz", "Rust and Go", **ANA),
        make_cv("c", "Li Wei"),
    )
    graph.corrections.remove("a", "Go")
    output = cli("export", "b").stdout
    candidate = json.loads(output)
    assert (candidate["id"], candidate["email"]) == ("a", "ana@ruiz.example")
    assert [entity["name"] for entity in candidate["entities"]] == ["COBOL", "Rust"]
    texts = ["Ana Ruiz\nWorks with COBOL.", "Ana Ruiz\nWorks with Rust and Go."]
    assert [cv["text"] for cv in candidate["cvs"]] == texts
    assert all(text in candidate["text"] for text in texts)
    assert [rule["action"] for rule in candidate["corrections"]] == ["remove"]
    assert "Wei" not in output


def test_forget_leaves_only_tombstones_and_reports_what_remains(remote, store):
    load_documents(store, make_cv("li", "Li Wei"))
    expected = take_snapshot(store)
    load_documents(
        store,
        make_cv("ruiz-1", "Ana Ruiz", "COBOL", **ANA),
        make_cv("ruiz-2", "Ana Ruiz", "Rust and Python", **ANA),
    )
    remote.corrections.set_name("ruiz-1", "Ana María Ruiz")
    remote.corrections.dismiss_duplicates("li", "ruiz-1")
    [receipt] = remote.forget("ruiz-2")
    assert (receipt.id, receipt.cvs, receipt.entities, receipt.corrections) == ("ruiz-1", 2, 2, 2)
    assert not receipt.store_rebuilt
    assert all(part in " ".join(receipt.remains) for part in ("transaction logs", "Backups", "ruiz-2.txt"))
    assert [node for node in take_snapshot(store) if node[0] != ["Erasure"]] == expected
    assert "ruiz" not in str(take_snapshot(store)).lower()
    assert remote.forget("ruiz-1")[0].receipt == receipt.receipt


def test_only_an_erased_person_is_blocked_and_only_until_readmitted(remote, store):
    edited_cv = make_cv("a", "Ana Ruiz", "Go", **ANA)
    load_documents(store, make_cv("a", "Ana Ruiz", **ANA), make_cv("crm:7", "", "SQL", record_id="7"))
    receipt, _ = remote.forget("a", "7")
    returning_cvs = [
        edited_cv,
        make_cv("b", "Ana Ruiz", "Rust", **ANA),
        make_cv("moved", "", "SQL"),
        make_cv("crm:7", "", "Go", record_id="7"),
    ]
    results = load_documents(store, *returning_cvs) + load_documents(store, *returning_cvs, confirm=True)
    assert {result.status for result in results} == {"skipped"}
    assert (results[0].code, results[0].parameters["receipt"]) == ("person_erased", receipt.receipt)
    other_people = make_cv("namesake", "Ana Ruiz", "Excel"), make_cv("a", "Tom Hale", **ANA)
    assert load_and_list_statuses(store, *other_people) == ["added"] * 2
    remote.readmit(receipt.receipt)
    assert load_and_list_statuses(store, *returning_cvs[1:]) == ["added", "skipped", "skipped"]


@pytest.mark.parametrize("fields", [{}, {"record_id": "inbox"}])
def test_an_edited_cv_is_blocked_under_an_id_that_it_shared_with_another_person(
    remote, store, tmp_path, fields
):
    def make_inbox_cv(name, skills):
        return make_cv("inbox", name, skills, **fields)

    _, tom = load_documents(store, make_inbox_cv("Ana Ruiz", "Go"), make_inbox_cv("Tom Hale", "SQL"))
    assert tom.id != "inbox"
    remote.backup(tmp_path / "graph.gz")
    remote.forget(tom.id)
    assert remote.restore(tmp_path / "graph.gz", replace=True).left_out == 1

    edited_cvs = (
        make_inbox_cv("Tom Hale", "Rust"),
        make_inbox_cv("Ana Ruiz", "COBOL"),
        make_inbox_cv("Li Wei", "Excel"),
    )
    assert load_and_list_statuses(store, *edited_cvs) == ["skipped", "updated", "added"]


def test_a_lookalike_record_is_kept_named_and_can_still_be_updated(remote, store):
    load_documents(store, *(make_cv(id, "Ana Ruiz", record_id=id, **ANA) for id in "12"))
    assert "were kept: 2." in remote.forget("1")[0].remains[-1]
    assert load_and_list_statuses(store, make_cv("2", "Ana Ruiz", "Go", record_id="2", **ANA)) == ["updated"]


def test_an_unknown_id_forgets_nobody(remote, store):
    load_documents(store, make_cv("a", "Ana Ruiz"))
    with pytest.raises(NotFoundError):
        remote.forget("a", "nobody")
    assert list(read_skills(store)) == ["a"]


def test_a_redacted_report_keeps_no_id_of_an_erased_person_in_its_parameters(remote, store):
    results = load_documents(
        store, *(make_cv(id, "Ana Ruiz", record_id=id, **ANA) for id in ("erased", "kept"))
    )
    assert results[1].parameters == {"id": "erased"}
    remote.forget("erased")
    report = redact_cv_report(results, 0, store)
    assert [result.id for result in report] == ["", "kept"]
    assert "erased" not in repr(report)


def test_the_command_asks_for_confirmation(cli, store):
    load_documents(store, make_cv("a", "Ana Ruiz"))
    unconfirmed = cli("forget", "a", input="")
    assert (unconfirmed.returncode, list(read_skills(store))) == (1, ["a"])
    assert "Forget Ana Ruiz (a)?" in unconfirmed.stderr
    confirmed = cli("forget", "a", "--rebuild-later", "--json", input="y\n")
    assert "until the store is rebuilt" in json.loads(confirmed.stdout)["remains"][0]
    assert "talentgraph db rebuild" in confirmed.stderr
    assert read_skills(store) == {}


def test_retention_is_off_by_default_and_only_new_content_renews_it(remote, store):
    long_ago, now = time.time() - 40 * 86_400, time.time()
    load_documents(
        store, make_cv("a", "Ana Ruiz", read_at=long_ago, **ANA), make_cv("b", "Li Wei", read_at=long_ago)
    )
    copies = [make_cv(id, "Ana Ruiz", read_at=now, **ANA) for id in ("a", "copy")]
    load_documents(store, *copies, make_cv("b", "Li Wei", "Go", read_at=now), confirm=True)
    assert remote.expire() == []
    settings = remote.context.settings.model_dump() | {"retention_days": 30}
    with TalentGraph.open(settings.pop("neo4j_uri"), **settings) as graph_with_retention:
        assert graph_with_retention.expire() == ["a"]
    new_cv = make_cv("a", "Ana Ruiz", "Rust", **ANA)
    assert load_and_list_statuses(store, copies[0], new_cv) == ["skipped", "added"]


def test_queued_copies_are_erased_even_for_someone_who_was_never_loaded(remote, store, monkeypatch):
    monkeypatch.setenv("PATH", f"{ensure_program('redis-server')}{os.pathsep}{os.environ['PATH']}")
    load_documents(store, make_cv("a", "Ana Ruiz", **ANA))
    waiting = make_cv("b", "Li Wei")
    with remote.queue.open_broker(create=True):
        list(
            remote.queue.submit(
                [make_cv("newer", "Ana Ruiz", "Go", **ANA), waiting, make_cv("c", "Tom Hale")]
            )
        )
        assert [receipt.queued_copies for receipt in remote.forget("a", "b")] == [1, 1]
        assert remote.queue.status().waiting == 1
    assert load_and_list_statuses(store, waiting) == ["skipped"]


@pytest.mark.parametrize("given_id", ["ruiz, ana", "cv-an"])
def test_a_name_or_an_id_prefix_erases_nobody_and_suggests_the_id(remote, store, given_id):
    load_documents(store, make_cv("cv-ana", "Ana Ruiz"), make_cv("cv-tom", "Tom Hale"))
    with pytest.raises(NotFoundError, match=r"did you mean cv-ana\?"):
        remote.forget(given_id)


def test_an_erased_record_id_blocks_its_owner_and_no_stranger(remote, store):
    load_documents(store, make_cv("7", "Ana Ruiz", record_id="7", **ANA))
    remote.forget("7")
    owners = [make_cv("7", name, "Go", record_id="7") for name in ("Ana Ruiz", "")]
    owners.append(make_cv("7", "Ana Hale", "Go", record_id="7", **ANA))
    assert [load_and_list_statuses(store, cv) for cv in owners] == [["skipped"]] * 3
    assert load_and_list_statuses(store, make_cv("7", "Tom Hale", "SQL", record_id="7")) == ["added"]


def test_audit_records_of_an_erased_person_never_name_the_next_holder_of_the_id(remote, store):
    load_documents(store, make_cv("inbox", "Ana Ruiz"))
    remote.access.record_action("kim", "export candidate", ["inbox"])
    remote.forget("inbox")
    load_documents(store, make_cv("inbox", "Tom Hale", "SQL", read_at=time.time()))
    remote.access.record_action("kim", "export candidate", ["inbox"])
    latest, earlier = remote.access.list_audit_records().items
    assert (latest.subjects, earlier.subjects[0].partition(":")[0]) == (["inbox"], "removed")


def test_an_id_that_two_waiting_people_share_erases_neither(remote):
    uploads = [Upload(DocumentKind.CV, 1, source="ats") for _ in range(2)]
    for upload, name in zip(uploads, ("Ana Ruiz", "Tom Hale"), strict=True):
        remote.uploads.accept_upload(upload, [("cvs.csv", f"id,name,text\n7,{name},Knows SQL\n".encode())])
    with raises_code(InputError, "ambiguous_queued_id"):
        remote.forget("ats:7")
    assert [len(list(remote.uploads.spool.read_items(upload))) for upload in uploads] == [1, 1]
