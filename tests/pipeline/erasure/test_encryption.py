"""Tombstones, tokens and audit records are unreadable without a key that the graph does not hold."""

import hashlib
import json
import stat
from contextlib import contextmanager

import pytest

from talentgraph import TalentGraph
from talentgraph.errors import InputError, UnavailableError
from talentgraph.pipeline.erasure import tombstones
from talentgraph.pipeline.submissions.repository import Submission
from tests.support.documents import load_and_list_statuses, load_documents, make_cv, take_snapshot
from tests.support.errors import raises_code

ERASED_CV = make_cv("ana-ruiz", "Ana Ruiz", email="ana@ruiz.example")
TOMBSTONES = [
    *tombstones.compute_tombstones(Submission.from_document(ERASED_CV)),
    tombstones.compute_id_tombstone("cv:ana-ruiz"),
]
FINGERPRINT = hashlib.sha256(b"ana-ruiz").hexdigest()[:16]


@pytest.fixture(autouse=True)
def unset_shared_key(running_graph, monkeypatch):
    monkeypatch.delenv("TALENTGRAPH_SECRET_KEY")


def compute_digest(secret):
    return hashlib.sha256(secret.encode()).hexdigest()


def add_private_records(graph):
    load_documents(graph.context.store, ERASED_CV)
    graph.access.record_action("Bo Lind", "export candidate", ["ana-ruiz"])
    graph.forget("ana-ruiz", rebuild=False)
    return graph.access.add_token("Bo Lind", read_only=True)


def assert_private_records_work(graph, secret):
    assert load_and_list_statuses(graph.context.store, ERASED_CV) == ["skipped"]
    token = graph.access.authenticate_token(secret)
    assert (token.name, token.read_only) == ("Bo Lind", True)
    [record] = graph.access.list_audit_records("ana-ruiz").items
    assert (record.by, record.action) == ("Bo Lind", "export candidate")
    assert FINGERPRINT not in record.subjects[0]


def assert_nothing_is_readable(graph, *secrets):
    # The database's password reads more than any token can.
    stored = str(graph.context.store.read("MATCH (n) RETURN properties(n)"))
    private = [*TOMBSTONES, FINGERPRINT, *map(compute_digest, secrets), graph.access.get_secret_key()]
    assert [
        value for value in (*private, "Bo Lind", "export candidate", "read_only") if value in stored
    ] == []


@contextmanager
def open_other_machine(graph, home, **settings):
    address = graph.db.start()
    with TalentGraph.open(address.uri, neo4j_password=address.password, home=home, **settings) as other:
        yield other


def test_no_query_reads_private_records(graph):
    secret, revoked = add_private_records(graph), graph.access.add_token("former")
    graph.access.revoke_token("former")
    assert_nothing_is_readable(graph, secret, revoked)
    assert_private_records_work(graph, secret)


def test_records_of_format_8_are_encrypted_and_keep_working(graph, store):
    store.write(
        "FOREACH (mark IN $marks | CREATE (:Erasure {mark: mark, receipt: 'abc', date: '2026-01-02'})) "
        "CREATE (:Token {name: 'Bo Lind', digest: $digest, read_only: true, created_at: 1.0}), "
        "(:AuditRecord {id: '1', recorded_at: 2.0, by: 'Bo Lind', action: 'export candidate', "
        "subjects: $ids}), "
        "(:Token {name: 'of another program'}) "
        "WITH 1 AS one MATCH (g:TalentGraph) SET g.format = 8",
        marks=TOMBSTONES,
        digest=compute_digest("secret"),
        ids=[FINGERPRINT],
    )
    graph.close()
    assert_nothing_is_readable(graph, "secret")
    assert_private_records_work(graph, "secret")
    assert graph.cypher("MATCH (t:Token {name: 'of another program'}) RETURN t")
    graph.readmit("abc")
    assert load_and_list_statuses(graph.context.store, ERASED_CV) == ["added"]


@pytest.mark.parametrize(("key", "code"), [(None, "secret_key_missing"), ("x" * 32, "secret_key_mismatch")])
def test_missing_or_different_key_is_an_error_and_changes_nothing(graph, store, tmp_path, key, code):
    secret = add_private_records(graph)
    graph.backup(tmp_path / "graph.gz")
    expected = take_snapshot(store)
    with open_other_machine(graph, tmp_path / "other", secret_key=key) as other:
        for operation in (
            lambda: load_documents(other.context.store, ERASED_CV),
            lambda: other.access.add_token("new"),
            lambda: other.access.authenticate_token(secret),
            lambda: other.backup(tmp_path / "other.gz"),
            lambda: other.restore(tmp_path / "graph.gz", replace=True),
        ):
            with raises_code(UnavailableError, code):
                operation()
    assert take_snapshot(store) == expected


def test_machines_with_the_same_key_agree(graph, cli, tmp_path):
    secret = add_private_records(graph)
    shared = {"TALENTGRAPH_SECRET_KEY": graph.access.get_secret_key()}
    key = json.loads(cli("key", "show", "--json", env=shared).stdout)["key"]
    with open_other_machine(graph, tmp_path, secret_key=key) as other:
        assert_private_records_work(other, secret)


@pytest.mark.posix
def test_backup_restores_on_a_machine_with_another_key_and_its_own_erasures(graph, empty_graph, tmp_path):
    secret = add_private_records(graph)
    graph.backup(tmp_path / "graph.gz")
    empty_graph()
    with open_other_machine(graph, tmp_path / "other") as other:
        load_documents(other.context.store, make_cv("li", "Li Wei"))
        other.forget("li")
        assert stat.S_IMODE((tmp_path / "other/secret-key").stat().st_mode) == 0o600
        other.restore(tmp_path / "graph.gz", replace=True)
        assert_private_records_work(other, secret)
        assert_nothing_is_readable(other, secret)
        assert load_and_list_statuses(other.context.store, make_cv("li", "Li Wei")) == ["skipped"]


def test_lost_key_is_reset_and_a_backup_restores_the_erasures(graph, tmp_path):
    add_private_records(graph)
    graph.backup(tmp_path / "graph.gz")
    with pytest.raises(InputError, match="not lost"):
        graph.access.reset_secret_key()
    with open_other_machine(graph, tmp_path / "other") as other:
        other.access.reset_secret_key()
        assert other.access.list_tokens() == []
        other.restore(tmp_path / "graph.gz", replace=True)
        assert load_and_list_statuses(other.context.store, ERASED_CV) == ["skipped"]
