import os
import signal

import pytest

from talentgraph.graph.local import configuration
from talentgraph.system import processes
from tests.support.queue_documents import take_snapshot


@pytest.mark.restarts_neo4j
def test_no_document_is_lost_when_neo4j_is_killed(cluster, start_blocked_worker, graph):
    settings, server = graph.context.settings, graph.context.local_server
    local_settings = {"home": settings.home, "neo4j_uri": None, "neo4j_memory_mb": settings.neo4j_memory_mb}
    _, expected = start_blocked_worker(**local_settings)
    [pid] = processes.find_pids_by_argument(configuration.build_process_marker_argument(server.directory))
    os.kill(pid, signal.SIGKILL)
    try:
        cluster.set_flag("unblock")
        assert not cluster.wait_until_drained().failed  # The worker has started it again.
    finally:
        server.start()
    assert take_snapshot(graph) == expected
