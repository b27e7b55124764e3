"""A document's file follows it through new versions, backups and erasure."""

import io
import zipfile

import pytest

from talentgraph import TalentGraph
from talentgraph.errors import NotFoundError
from talentgraph.pipeline.submissions import originals
from talentgraph.records import DocumentKind
from tests.support.hiring import CVS

CV = DocumentKind.CV


def count_chunks(graph):
    return graph.cypher("MATCH (c:OriginalChunk) RETURN count(c) AS count")[0]["count"]


def test_a_file_is_stored_replaced_exported_restored_and_erased(graph, tmp_path, monkeypatch):
    monkeypatch.setattr(originals, "CHUNK_BYTES", 10)
    monkeypatch.setattr("talentgraph.api.backup.rebuild_store_if_due", lambda context: False)
    path = tmp_path / "ana.txt"
    path.write_bytes(CVS["ana"].encode())
    with TalentGraph.open(
        home=graph.context.settings.home, neo4j_memory_mb=1024, keep_originals=False
    ) as off:
        [result] = off.ingest(path, "cv")
    with pytest.raises(NotFoundError, match="No original"):
        graph.originals.read_file(CV, result.id)
    assert graph.ingest(path, "cv")[0].status == "unchanged"
    assert graph.originals.read_file(CV, result.id).content == path.read_bytes()

    path.write_bytes(f"{CVS['ana']}, Rust".encode("utf-16"))
    assert graph.ingest(path, "cv")[0].status == "updated"
    graph.backup(tmp_path / "backup.gz")
    graph.restore(tmp_path / "backup.gz", replace=True)
    file = graph.originals.read_file(CV, result.id)
    assert (file.name, file.content) == ("ana.txt", path.read_bytes())
    assert graph.export(result.id)["cvs"][0]["original_file"]["base64"] == file.base64

    graph.forget(result.id, rebuild=False)
    assert count_chunks(graph) == 0
    graph.ingest(path, "cv")
    graph.restore(tmp_path / "backup.gz", replace=True)
    assert count_chunks(graph) == 0


def test_no_stored_file_holds_another_person(graph, tmp_path):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("ana.txt", CVS["ana"])
        archive.writestr(
            "export.csv", "id,name,text\n1,Bo Lind,Analyst with SQL\n2,Cy Moss,Python developer\n"
        )
    (tmp_path / "cvs.zip").write_bytes(content.getvalue())
    ana, *_ = graph.ingest(tmp_path / "cvs.zip", "cv")
    assert graph.originals.read_file(CV, ana.id).content == CVS["ana"].encode()
    assert count_chunks(graph) == 1
