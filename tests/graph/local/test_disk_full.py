"""A local Neo4j whose disk fills up. A file size limit on its process causes real write errors."""

import json
import shutil
from pathlib import Path

import psutil
import pytest

from talentgraph import TalentGraph
from talentgraph.errors import UnavailableError
from talentgraph.graph.local import disk
from talentgraph.graph.local.configuration import build_process_marker_argument
from talentgraph.pipeline.upload_spool import Upload
from talentgraph.records import DocumentKind
from talentgraph.system import processes
from tests.pipeline.erasure.test_rebuild import find_files_with_traces
from tests.support.documents import load_documents, make_cv, read_skills

LARGE_WRITE = "UNWIND range(1, 20000) AS number CREATE (:Filler {number: number})"


@pytest.fixture
def set_free_space(monkeypatch):
    def set_free_bytes(free_bytes):
        usage = shutil.disk_usage(".")._replace(free=free_bytes)
        monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)

    return set_free_bytes


@pytest.fixture
def private_graph(tmp_path):
    with TalentGraph.open(home=tmp_path / "home", neo4j_memory_mb=512) as graph:
        try:
            yield graph
        finally:
            graph.db.stop()


def fail_log_append(graph):
    """Make a commit fail half-way through its log entry, then lift the limit. Return the server's pid."""
    server = graph.context.local_server
    [pid] = processes.find_pids_by_argument(build_process_marker_argument(server.directory))
    log_path = max(server.directory.glob("data/transactions/neo4j/neostore.transaction.db.*"))
    process = psutil.Process(pid)
    limits = process.rlimit(psutil.RLIMIT_FSIZE)
    process.rlimit(psutil.RLIMIT_FSIZE, (log_path.stat().st_size + 100_000, limits[1]))
    with server.start().connect() as store, pytest.raises(UnavailableError, match="check its disk space"):
        store.write(LARGE_WRITE)
    process.rlimit(psutil.RLIMIT_FSIZE, limits)
    return pid


def test_writes_are_refused_below_the_minimum_and_reads_work(graph, store, tmp_path, set_free_space):
    load_documents(store, make_cv("ana", "Ana Ruiz"))
    graph.backup(tmp_path / "graph.gz")
    graph.access.add_token("ana")
    set_free_space(700_000)
    for write in (
        lambda: load_documents(store, make_cv("li", "Li Wei")),
        lambda: store.write("CREATE (:Note)"),
        lambda: graph.forget("ana"),
        lambda: graph.uploads.accept_upload(Upload(DocumentKind.CV, 1), [("li.txt", b"Li Wei")]),
        lambda: graph.backup(graph.context.settings.home / "graph.gz"),
        lambda: graph.restore(tmp_path / "graph.gz", replace=True),
    ):
        with pytest.raises(UnavailableError, match=r"has 0 MB free, and .* needs \d+ MB"):
            write()
    assert graph.export("ana")["name"] == "Ana Ruiz"
    assert graph.cypher("MATCH (c:Candidate) RETURN c.id AS id") == [{"id": "ana"}]
    graph.access.record_action("ana", "export candidate")
    graph.access.revoke_token("ana")
    assert graph.access.list_tokens() == []
    set_free_space(2**40)
    load_documents(store, make_cv("li", "Li Wei"))
    assert set(read_skills(store)) == {"ana", "li"}


def test_rebuild_without_disk_space_leaves_the_server_running(graph, store, set_free_space):
    load_documents(store, make_cv("ana", "Ana Ruiz"))
    server = graph.context.local_server
    pids = processes.find_pids_by_argument(build_process_marker_argument(server.directory))
    log_bytes = disk.get_directory_size(server.directory / "data/transactions")
    set_free_space(disk.MIN_FREE_BYTES + log_bytes + disk.MEGABYTE)
    with pytest.raises(UnavailableError, match="the rebuild needs"):
        graph.forget("ana")
    assert read_skills(store) == {}
    assert processes.find_pids_by_argument(build_process_marker_argument(server.directory)) == pids


@pytest.mark.neo4j
def test_a_failed_database_restarts_and_a_corrupt_log_is_repaired(private_graph, cli):
    graph, home = private_graph, private_graph.context.settings.home
    load_documents(
        graph.context.store, make_cv("li", "Li Wei"), make_cv("quillfeather", "Xanthippe Quillfeather")
    )
    fail_log_append(graph)
    assert set(read_skills(graph.context.store)) == {"li", "quillfeather"}
    assert graph.db.repair() is None

    load_documents(graph.context.store, make_cv("ana", "Ana Ruiz"))
    processes.stop_process(fail_log_append(graph))  # A clean shutdown in this state corrupts the log.
    with pytest.raises(UnavailableError, match="log is corrupt"):
        read_skills(graph.context.store)
    environment = {"TALENTGRAPH_HOME": str(home), "TALENTGRAPH_NEO4J_MEMORY_MB": "512"}
    assert "talentgraph db repair" in cli("doctor", env=environment).stdout
    copy_directory = json.loads(cli("db", "repair", "--json", env=environment).stdout)["copy"]
    assert set(read_skills(graph.context.store)) == {"li", "quillfeather", "ana"}
    assert Path(copy_directory).parent == graph.context.local_server.repair_copies
    assert find_files_with_traces(Path(copy_directory))
