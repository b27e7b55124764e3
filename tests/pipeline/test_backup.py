import gzip
import json
import random
import stat
import time
from pathlib import Path

import pytest

from talentgraph.errors import InputError, UnavailableError
from talentgraph.graph.backup import file_format
from talentgraph.graph.security.encryption import PRIVATE_PROPERTIES
from talentgraph.pipeline import backup
from talentgraph.pipeline.migrations.runner import read_unique_properties
from tests.support.documents import (
    load_and_list_statuses,
    load_documents,
    make_ad,
    make_cv,
    read_skills,
    take_snapshot,
)
from tests.support.errors import raises_code

ANA = {"email": "ana@ruiz.example"}


def populate_graph(graph):
    """Create data of every kind. The backups in tests/fixtures were made from it."""
    store = graph.context.store
    load_documents(
        store, make_cv("ana", "Ana Ruiz", "COBOL", **ANA), make_cv("ana-2", "Ana Ruiz", "Rust and SQL", **ANA)
    )
    load_documents(
        store,
        make_cv("li", "李 伟", "Go"),
        make_cv("tom", "Tom Hale"),
        *(make_ad(id, record_id=id) for id in "12"),
    )
    graph.corrections.remove("ana", "SQL")
    graph.forget("tom")
    store.write("CREATE (:Source {name: 'board', address: 'https://jobs.example/'})")


@pytest.mark.posix
def test_a_restore_reproduces_every_node_edge_and_value(remote, store, empty_graph, tmp_path):
    populate_graph(remote)
    store.write(
        "MATCH (c:Candidate {id: 'li'}) SET c:Starred, c.called = [date('2026-01-02')], "
        "c.at = datetime('2026-01-02T03:04:05+01:00'), c.notice = duration('P1M'), c.none = [], "
        "c.home = point({latitude: 1.5, longitude: 2}), c.wide = [n IN range(1, 40) | n / 7.0], "
        "c.narrow = [n IN range(1, 40) | n / 4.0], c.endless = 1.0 / 0.0"
    )
    for label, name in read_unique_properties().items():
        if label not in ("TalentGraph", "Lease", "Submission", "Correction", *PRIVATE_PROPERTIES):
            store.write("CREATE (n:$($label)) SET n[$name] = 'any'", label=label, name=name)
    remote.access.add_token("kept")
    remote.access.add_token("revoked")
    remote.access.revoke_token("revoked")
    remote.access.record_action("kept", "export candidate", ["li"])
    before = take_snapshot(store, ignore=())
    remote.backup(tmp_path / "graph.gz")
    assert stat.S_IMODE((tmp_path / "graph.gz").stat().st_mode) == 0o600
    empty_graph()
    remote.restore(tmp_path / "graph.gz")
    assert take_snapshot(store, ignore=()) == before


def test_other_nodes_of_a_shared_database_are_neither_backed_up_nor_replaced(remote, store, tmp_path):
    store.write("CREATE (:Invoice {name: 'secret'})-[:FOR]->(:Entity {name: 'not ours'})")
    before = take_snapshot(store)
    assert remote.backup(tmp_path / "empty.gz").nodes == 0
    load_documents(store, make_cv("a", "Ana Ruiz"))
    remote.restore(tmp_path / "empty.gz", replace=True)
    assert take_snapshot(store) == before


def test_an_old_backup_does_not_restore_erased_people(remote, store, tmp_path):
    populate_graph(remote)
    remote.backup(tmp_path / "old.gz")
    remote.forget("ana")
    after = take_snapshot(store)
    assert remote.restore(tmp_path / "old.gz", replace=True).left_out == 1
    assert take_snapshot(store) == after


def test_a_truncated_corrupt_or_newer_backup_is_refused_before_anything_changes(remote, store, tmp_path):
    populate_graph(remote)
    file, rng = tmp_path / "graph.gz", random.Random(0)
    remote.backup(file)
    before, compressed = take_snapshot(store, ignore=()), file.read_bytes()
    text = gzip.decompress(compressed)
    corrupt_contents = [b"", b"notes", gzip.compress(b"{}"), gzip.compress(text.replace(b"Rust", b"Dust"))]
    corrupt_contents += [gzip.compress(b"".join(text.splitlines(True)[:end])) for end in (1, 5, -1)]
    for offset in (*rng.sample(range(40, len(compressed) - 10), 20), len(compressed) - 1):
        corrupt_contents += [
            compressed[:offset],
            compressed[:offset] + bytes([compressed[offset] ^ 0xFF]) + compressed[offset + 1 :],
        ]
    for content in corrupt_contents:
        file.write_bytes(content)
        with pytest.raises(InputError, match="damaged"):
            remote.restore(file, replace=True)
    file.write_bytes(gzip.compress(text.replace(b'"talentgraph_backup":', b'"talentgraph_backup":9')))
    with pytest.raises(InputError, match="newer talentgraph"):
        remote.restore(file, replace=True)
    assert take_snapshot(store, ignore=()) == before


def test_an_interrupted_restore_blocks_the_graph_until_it_is_run_again(remote, store, tmp_path, monkeypatch):
    load_documents(store, make_cv("a", "Ana Ruiz"))
    remote.backup(tmp_path / "graph.gz")
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(backup, "write_graph", lambda *arguments: 1 / 0)
        remote.restore(tmp_path / "graph.gz", replace=True)
    with raises_code(UnavailableError, "restore_interrupted"):
        remote.export("a")
    remote.restore(tmp_path / "graph.gz")
    assert remote.export("a")["name"] == "Ana Ruiz"


def test_the_commands_overwrite_nothing_without_confirmation(cli, graph, store, tmp_path):
    (tmp_path / "cv.txt").write_text("Ana Ruiz")
    with pytest.raises(InputError, match="not a backup"):
        graph.backup(tmp_path / "cv.txt")
    assert json.loads(cli("backup", tmp_path / "empty.gz", "--json").stdout)["nodes"] == 0
    load_documents(store, make_cv("a", "Ana Ruiz"))
    assert cli("restore", tmp_path / "empty.gz", input="").returncode == 1
    assert list(read_skills(store)) == ["a"]
    assert (cli("restore", tmp_path / "empty.gz", "--yes").returncode, list(read_skills(store))) == (0, [])


@pytest.mark.parametrize("version", range(1, file_format.BACKUP_VERSION + 1))
def test_a_backup_of_every_format_still_opens(remote, store, version):
    remote.restore(Path(__file__).parents[1] / "fixtures" / "backups" / f"version-{version}.jsonl.gz")
    assert read_skills(store) == {"ana": {"COBOL", "Rust"}, "li": {"Go"}, "1": {"Python"}, "2": {"Python"}}
    moved_cvs = make_cv("moved", "Tom Hale"), make_cv("moved too", "李 伟", "Go", read_at=time.time())
    assert load_and_list_statuses(store, *moved_cvs) == ["skipped", "duplicate"]
    remote.corrections.undo(remote.corrections.all()[0].code)
    assert read_skills(store)["ana"] == {"COBOL", "Rust", "SQL"}
