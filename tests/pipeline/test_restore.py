"""What a restore preserves, and what other connections see while it runs."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from talentgraph.errors import UnavailableError
from talentgraph.graph import store as store_module
from talentgraph.pipeline import backup
from talentgraph.pipeline.migrations.runner import FORMAT_VERSION, migrate_graph
from tests.support.documents import load_documents, make_cv, read_skills, take_snapshot
from tests.support.errors import raises_code

NAMES_QUERY = "MATCH (c:Candidate) RETURN c.name AS name ORDER BY name"


@pytest.fixture
def backup_path(tmp_path):
    return tmp_path / "graph.gz"


@contextmanager
def call_after_write(monkeypatch, callback):
    """Run `callback` once a restore has written the backup's nodes, before it finishes."""
    write_graph = backup.write_graph

    def write_then_call(*arguments):
        element_ids = write_graph(*arguments)
        callback()
        return element_ids

    with monkeypatch.context() as patch:
        patch.setattr(backup, "write_graph", write_then_call)
        yield


def interrupt_restore(graph, backup_path, monkeypatch):
    with call_after_write(monkeypatch, lambda: 1 / 0), pytest.raises(ZeroDivisionError):
        graph.restore(backup_path, replace=True)


def test_user_edges_survive_a_restore_and_an_interrupted_one(remote, store, backup_path, monkeypatch):
    load_documents(store, make_cv("ana", "Ana Ruiz", "Rust"))
    remote.backup(backup_path)
    store.write(
        "MATCH (c:Candidate {id: 'ana'})-[:HAS]->(e:Entity) "
        "CREATE (:Interview {name: 'first'})-[:WITH {round: 1}]->(c), (e)-[:TAUGHT_IN]->(:Course {id: 1})"
    )
    expected = take_snapshot(store)
    load_documents(store, make_cv("ana", "Ana Ruiz", "Rust and Go"), make_cv("li", "Li Wei"))
    store.write("MATCH (c:Candidate {id: 'ana'}) SET c:Starred, c.extra = 1")
    store.write("MATCH (i:Interview), (c:Candidate {id: 'li'}) CREATE (i)-[:WITH]->(c)")
    interrupt_restore(remote, backup_path, monkeypatch)
    remote.restore(backup_path, replace=True)
    assert take_snapshot(store) == expected


def test_tokens_revocations_and_audit_records_survive_a_restore(remote, backup_path, empty_graph, tmp_path):
    access = remote.access
    secrets = {name: access.add_token(name) for name in ("kept", "revoked", "reused")}
    remote.backup(backup_path)
    access.revoke_token("revoked")
    access.revoke_token("reused")
    secrets["successor"] = access.add_token("reused", read_only=True)
    secrets["later"] = access.add_token("later")
    access.record_action("later", "export candidate")
    remote.backup(tmp_path / "later.gz")

    def list_valid_secrets():
        return {name for name, secret in secrets.items() if access.authenticate_token(secret)}

    remote.restore(backup_path, replace=True)
    assert list_valid_secrets() == {"kept", "successor", "later"}
    assert [record.by for record in access.list_audit_records().items] == ["later"]

    empty_graph()
    remote.restore(backup_path)
    assert list_valid_secrets() == {"kept", "revoked", "reused"}
    remote.restore(tmp_path / "later.gz", replace=True)
    assert list_valid_secrets() == {"kept", "successor", "later"}


def test_a_revocation_from_before_the_upgrade_survives_a_restore(remote, store, backup_path, monkeypatch):
    kept, revoked = map(remote.access.add_token, ("kept", "revoked"))
    with monkeypatch.context() as patch:
        patch.setattr(backup, "FORMAT_VERSION", 8)
        remote.backup(backup_path)
    remote.access.revoke_token("revoked")
    store.write("MATCH (r:TokenRevocation), (g:TalentGraph) DELETE r SET g.format = 8")
    migrate_graph(store)
    remote.restore(backup_path, replace=True)
    assert remote.access.authenticate_token(kept)
    assert not remote.access.authenticate_token(revoked)


def test_an_open_connection_refuses_an_interrupted_restore(remote, graph, store, backup_path, monkeypatch):
    load_documents(store, make_cv("ana", "Ana Ruiz"))
    remote.backup(backup_path)
    interrupt_restore(remote, backup_path, monkeypatch)
    try:
        for operation in (
            lambda: store.read(NAMES_QUERY),
            lambda: next(store.stream(NAMES_QUERY)),
            lambda: store.write("CREATE (:Note)"),
            lambda: load_documents(store, make_cv("li", "Li Wei")),
            lambda: graph.cypher(NAMES_QUERY),
            lambda: graph.backup(backup_path),
        ):
            with raises_code(UnavailableError, "restore_interrupted"):
                operation()
    finally:
        remote.restore(backup_path, replace=True)
    assert store.read(NAMES_QUERY) == [{"name": "Ana Ruiz"}]


def test_a_running_restore_blocks_others_and_never_commits_an_erased_person(
    remote, graph, store, backup_path, monkeypatch
):
    load_documents(store, make_cv("ana", "Ana Ruiz"), make_cv("tom", "Tom Hale", "COBOL"))
    remote.corrections.remove("tom", "COBOL")
    remote.backup(backup_path)
    remote.forget("tom")
    futures = []

    def use_graph_concurrently():
        with closing(graph.context.connect()) as unchecked:
            assert "tom" not in str(take_snapshot(unchecked))
        finished = threading.Event()
        futures.extend(
            [
                pool.submit(store.read, NAMES_QUERY),
                pool.submit(load_documents, store, make_cv("li", "Li Wei")),
            ]
        )
        for future in futures:
            future.add_done_callback(lambda _: finished.set())
        assert not finished.wait(2)

    with ThreadPoolExecutor(2) as pool, call_after_write(monkeypatch, use_graph_concurrently):
        assert remote.restore(backup_path, replace=True).left_out == 1
    assert {row["name"] for row in futures[0].result()} - {"Li Wei"} == {"Ana Ruiz"}
    assert set(read_skills(store)) == {"ana", "li"}


def test_a_stream_that_overlaps_a_restore_fails(remote, store, backup_path, monkeypatch):
    monkeypatch.setattr(store_module, "STREAM_BATCH_ROWS", 1)
    remote.backup(backup_path)
    rows = store.stream("UNWIND [1, 2] AS number RETURN number")
    assert next(rows) == {"number": 1}
    remote.restore(backup_path)
    with pytest.raises(UnavailableError, match="restored from a backup during this query"):
        next(rows)


@pytest.mark.changes_schema
def test_an_old_backup_gets_the_migrations_that_it_lacks(remote, store):
    remote.restore(Path(__file__).parents[1] / "fixtures" / "backups" / "version-1.jsonl.gz")
    [row] = store.read(
        "MATCH (c:Candidate {id: 'li'}), (g:TalentGraph) "
        "RETURN c.features IS NOT NULL AS has_features, g.format AS format"
    )
    assert row == {"has_features": True, "format": FORMAT_VERSION}


@pytest.mark.changes_schema
def test_indexes_that_a_large_restore_defers_return_after_an_interruption(
    remote, store, backup_path, monkeypatch
):
    load_documents(store, make_cv("ana", "Ana Ruiz", "Rust"))
    remote.backup(backup_path)
    indexes = """SHOW INDEXES YIELD name, state, type, labelsOrTypes, properties, options ORDER BY name
        RETURN name, state, type, labelsOrTypes, properties, options.indexConfig['fulltext.analyzer']"""
    expected = store.read(indexes), take_snapshot(store)
    with monkeypatch.context() as patch:
        patch.setattr(backup, "MIN_NODES_FOR_DEFERRED_INDEXES", 0)
        interrupt_restore(remote, backup_path, monkeypatch)
    remote.restore(backup_path, replace=True)
    assert (store.read(indexes), take_snapshot(store)) == expected
    assert [hit.id for hit in remote.search("Rust").hits] == ["ana"]
