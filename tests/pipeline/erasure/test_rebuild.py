"""Erasure from the local store's files. A rebuild starts two servers, so there are few tests."""

import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import neo4j
import pytest

from talentgraph.errors import UnavailableError
from talentgraph.graph.local.configuration import build_process_marker_argument, get_class_archive_path
from talentgraph.graph.local.jars import get_jar_directory
from talentgraph.graph.local.replica import Replica
from talentgraph.pipeline.erasure.tombstones import is_rebuild_due
from talentgraph.system import processes
from tests.support.documents import load_documents, make_cv, read_skills, take_snapshot
from tests.support.waiting import wait_until

STALE_NUMBER = 0x5EC2E7_5EC2E7_5EC2
# Values of each layout that a property record has. Most contain a zero word, which also ends a record.
VALUES = """[
  true, 7, 0.0, 1.5, 9007199254740992, -1, [], [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1024],
  [0.0, 2.0], [true, false], ['a', 'b'], '',
  'A                        B', 'a                        b', 'é               ж',
  '00000000000000000000000000000000000000001', '2026-00-00 00:00:00:00:00', 'a00000000000000000000f',
  'A00000000000000000000F', 'ana@example.org', 'http://a.example/0', 'Ab 1                 2', 'Ab_c.d-e',
  'ÀÀÀÀÀÀÀÀÀÀÀÀÀÀÀÀÀÀÀÀb', 'é#é#é#é#é#é#é#é#', point({x: 0, y: 1}), point({x: 0, y: 0, z: 1}),
  point({latitude: 0, longitude: 0}), date('1970-01-01'), date('9999-01-01'), localtime('00:00'),
  localtime('23:59:59.999999999'), localdatetime('1970-01-01T00:00'), time('00:00Z'),
  datetime('1970-01-01T00:00Z'), datetime('1970-01-01T00:00[Europe/Oslo]'), duration('PT1S'), duration('P1M')
]"""
TRACES = (b"Quillfeather", b"quillfeather", b"Xanthippe", b"zymurgy", STALE_NUMBER.to_bytes(8))


def find_files_with_traces(home):
    files = (file for file in home.rglob("*") if file.is_file())
    return [file for file in files if any(trace in file.read_bytes() for trace in TRACES)]


@pytest.mark.restarts_neo4j
def test_forget_leaves_no_bytes_despite_a_crash_and_a_concurrent_writer(graph, store):
    home, server = graph.context.settings.home, graph.context.local_server
    load_documents(
        store,
        make_cv("li", "Li Wei", "Go"),
        make_cv("quillfeather", "Xanthippe Quillfeather", "Rust and zymurgy"),
    )
    store.write("MATCH (c:Candidate {id: 'li'}) CREATE (:Note {on: date('2026-01-02')})-[:ABOUT]->(c), ()")
    store.write(f"UNWIND {VALUES} AS value CREATE (:Value {{a: value, b: 1}}), (:Value {{b: value, c: 1}})")
    # Its record stays in use, and the number stays in the part of it that is not.
    store.write("CREATE (:Stale {a: 1, b: 1, c: $number})", number=STALE_NUMBER)
    store.write("MATCH (n:Stale) REMOVE n.b, n.c")
    indexes = "SHOW INDEXES YIELD name, type, options WHERE type <> 'LOOKUP'"
    address, schema = server.start(), store.read(indexes)
    assert find_files_with_traces(home)
    (repair_copy := server.repair_copies / "2026-01-02T030405").mkdir(parents=True, exist_ok=True)
    (repair_copy / "neostore").write_bytes(TRACES[0])
    store.write("CREATE OR REPLACE USER analyst SET PASSWORD 'analyst-secret' CHANGE NOT REQUIRED")

    forget = [sys.executable, "-m", "talentgraph", "forget", "quillfeather", "--yes"]
    with subprocess.Popen(forget, env=os.environ | {"TALENTGRAPH_HOME": str(home)}) as killed:
        wait_until(
            lambda: (
                killed.poll() is not None
                or processes.find_pids_by_argument(
                    build_process_marker_argument(server.directory / "rebuilding")
                )
            )
        )
        assert killed.poll() is None
        killed.kill()
    assert list(read_skills(store)) == ["li"]
    before = take_snapshot(store)

    done, written = threading.Event(), []

    def write_cvs():
        for number in count():
            written.extend(load_documents(store, make_cv(f"writer-{number}", f"Person {number}", "SQL")))
            if done.wait(0.2):
                return

    with neo4j.GraphDatabase.driver(address.uri, auth=(address.user, address.password)) as client:
        client.execute_query("MATCH (n:Note) SET n.seen = 1 REMOVE n.seen")
        with ThreadPoolExecutor(1) as pool:
            writer = pool.submit(write_cvs)
            try:
                [receipt] = graph.forget("quillfeather")
            finally:
                done.set()
            writer.result()
        assert client.execute_query("MATCH (n:Note) RETURN n").records

    assert receipt.store_rebuilt
    assert len(written) > 3, "The writer waited for more than the restart."
    search = "CALL db.index.fulltext.queryNodes('candidate_text', 'person') YIELD node RETURN node.id AS id"
    assert {row["id"] for row in store.read(search)} == {result.id for result in written}
    assert find_files_with_traces(home) == []
    assert set(read_skills(store)) == {"li", *(result.id for result in written)}
    after = take_snapshot(store)
    assert all(node in after for node in before)
    assert (server.start(), store.read(indexes)) == (address, schema)
    assert not any((server.directory / name).exists() for name in ("rebuilding", "replaced-data"))
    assert get_class_archive_path(get_jar_directory(graph.context.settings.cache)).is_file()
    assert not graph.rebuild_store()
    with neo4j.GraphDatabase.driver(address.uri, auth=("analyst", "analyst-secret")) as client:
        assert client.execute_query("MATCH (n:Note) RETURN n").records
    store.write("DROP USER analyst")


@pytest.mark.restarts_neo4j
def test_a_copy_that_does_not_open_is_rolled_back(graph, store, monkeypatch):
    server, finish_copy = graph.context.local_server, Replica.finish_copy
    load_documents(store, make_cv("li", "Li Wei", "Go"), make_cv("tom", "Tom Hale"))
    snapshots = []

    def write_meanwhile(replica, launch):
        load_documents(store, make_cv("ana", "Ana Ruiz", "Rust"))
        snapshots.append(take_snapshot(store))

    def finish_and_damage_copy(replica):
        finish_copy(replica)
        (server.directory / "rebuilding/data/databases/neo4j/neostore").write_bytes(b"damaged" * 2000)

    monkeypatch.setattr(Replica, "replay_log", write_meanwhile)
    monkeypatch.setattr(Replica, "finish_copy", finish_and_damage_copy)
    with pytest.raises(UnavailableError, match="did not start on the new one"):
        graph.forget("tom")
    assert take_snapshot(store) == snapshots[-1]
    assert set(read_skills(store)) == {"li", "ana"}
    assert is_rebuild_due(store)
    assert not any((server.directory / name).exists() for name in ("rebuilding", "replaced-data"))
