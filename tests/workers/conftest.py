import pytest

from talentgraph.records import IngestStatus
from tests.support.cluster import cluster, path_with_redis, redis_installed, site  # noqa: F401
from tests.support.fault_injection import BATCH_SIZE, BLOCK_MARKER
from tests.support.queue_documents import list_ids, make_documents, take_snapshot


@pytest.fixture
def build_expected_snapshot(empty_graph):
    def build_snapshot(documents):
        graph = empty_graph()
        graph.ingest(documents, "ad")
        expected = take_snapshot(graph)
        assert any("REQUIRES" in key for key in expected)
        empty_graph()
        return expected

    return build_snapshot


@pytest.fixture
def start_blocked_worker(cluster, build_expected_snapshot):  # noqa: F811
    """Start a worker, and return once it has written two batches and is blocked in the third."""

    def start_worker(**settings):
        documents = make_documents(5 * BATCH_SIZE, {2 * BATCH_SIZE + 1: BLOCK_MARKER})
        expected = build_expected_snapshot(documents)
        assert {result.status for result in cluster.graph.queue.submit(documents)} == {IngestStatus.QUEUED}
        worker = cluster.start_process("worker", "--processes=1", **settings)
        cluster.wait_until_blocked()
        assert 0 < len(list_ids(cluster.graph)) < len(documents)
        return worker, expected

    return start_worker
