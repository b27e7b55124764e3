"""Faults of a real Neo4j and a real Redis, and of what they hold."""

from contextlib import closing

import pytest

from talentgraph.pipeline.migrations.runner import FORMAT_VERSION
from talentgraph.queue.broker import Broker
from talentgraph.queue.document_queue import WORKER_CLIENT_NAME
from tests.support.board_server import FakeBoardServer
from tests.support.queue_documents import make_document, make_documents


@pytest.fixture
def graph_doctor(doctor, graph):
    settings = graph.context.settings
    return lambda: doctor("graph", home=settings.home, secret_key=settings.secret_key)


def test_missing_secret_key_is_a_fault(doctor, graph):
    graph.access.add_token("ana")
    output = doctor("graph", home=graph.context.settings.home)
    assert output.splitlines()[-1].startswith("fault: This machine lacks the graph's secret key")


def test_wrong_password_is_reported_but_not_printed(doctor, graph):
    address = graph.db.start()
    output = doctor("graph", neo4j_uri=address.uri, neo4j_password="swordfish")
    assert "refused the user name or password" in output
    assert "swordfish" not in output
    assert doctor("graph", neo4j_uri=address.uri, neo4j_password=address.password).startswith(
        "note: It is empty"
    )


@pytest.mark.parametrize(
    ("state", "expected_prefix"),
    [
        ({"format": FORMAT_VERSION + 1}, "fault: The graph has format"),
        ({"format": FORMAT_VERSION - 1}, "note: The graph has format"),
        ({"restoring": True}, "fault: A restore is unfinished"),
    ],
)
def test_outdated_or_unfinished_graph_is_reported_and_not_modified(
    graph_doctor, graph, state, expected_prefix
):
    update_query = "MATCH (g:TalentGraph) SET g += $state RETURN properties(g)"
    with closing(graph.context.connect()) as store:
        before = store.write(update_query, state=state)
        try:
            assert graph_doctor().startswith(expected_prefix)
            assert store.write(update_query, state={}) == before
        finally:
            store.write(update_query, state={"format": FORMAT_VERSION, "restoring": None})


def test_stale_embeddings_tags_and_pending_rebuild_are_reported(graph_doctor, graph, store, cli):
    graph.ingest(make_documents(10), "ad")
    assert graph_doctor().endswith("with no embeddings.")
    graph.embed()
    assert graph_doctor() == ""
    graph.ingest([make_document(10), make_document(11)], "ad")
    assert "stale by 17%" in graph_doctor()
    store.write("MATCH (s:Submission) WITH s LIMIT 2 SET s.tagger = 'older'")
    assert "older model or rules: 2." in graph_doctor()
    graph.forget("t:3", rebuild=False)
    assert "still hold forgotten people." in graph_doctor()
    assert "`" not in graph_doctor()
    output = cli("doctor").stdout
    assert all(f"Run `talentgraph {command}`." in output for command in ("retag", "db rebuild"))


def test_unsynced_and_failing_sources_are_reported(graph_doctor, graph):
    with FakeBoardServer() as site:
        graph.sources.add(site.make_url("/jobs"), "ad", name="acme")
        assert "note: acme awaits its first sync" in graph_doctor()
        graph.context.store.write("MATCH (s:Source) SET s.synced_at = 1, s.due_at = 3601")
        assert "warning: acme is due for a sync" in graph_doctor()
        graph.sources.sync()
    assert "acme failed to sync" in graph_doctor()


def test_missing_worker_and_parked_documents_are_reported(doctor, graph_with_redis, queue):
    home = graph_with_redis.context.settings.home
    assert doctor("queue", home=home).startswith("warning: No worker")
    queue.add([make_document(1)])
    assert doctor("queue", home=home).startswith("fault: No worker")
    worker_connection = Broker(queue.broker.url, WORKER_CLIENT_NAME)
    worker_connection.require_supported_server()
    assert doctor("queue", home=home) == ""
    queue.park_invalid_input("crm:1", "Bad.")
    assert doctor("queue", home=home).startswith("warning: Parked documents: 1")


def test_redis_authentication_failure_and_data_loss_risk_are_reported(doctor, broker):
    output = doctor("queue", broker_url=f"redis://:swordfish@{broker.address}")
    assert output.startswith("fault: Redis at")
    assert "swordfish" not in output
    with broker.connect() as redis:
        redis.config_set("appendonly", "no")
    assert "set `appendonly yes`" in doctor("queue", broker_url=broker.url)
