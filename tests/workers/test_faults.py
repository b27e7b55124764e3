"""After any fault during a load, the graph equals the result of an in-process load."""

import json

from celery import Celery

from talentgraph.graph.store import load_query
from talentgraph.queue.document_queue import DocumentQueue
from talentgraph.records import IngestStatus
from tests.support.fault_injection import BATCH_SIZE, BLOCK_MARKER, HANG_MARKER, KILL_MARKER, RAISE_MARKER
from tests.support.queue_documents import list_ids, make_document, make_documents, take_snapshot


def test_a_killed_workers_batch_is_redelivered(cluster, start_blocked_worker):
    worker, expected = start_blocked_worker(redelivery_seconds=3)
    cluster.kill_process(worker)
    cluster.set_flag("unblock")
    cluster.start_process("worker", "--processes=1")
    assert not cluster.wait_until_drained().failed
    assert take_snapshot(cluster.graph) == expected


def test_no_document_is_lost_when_redis_is_killed(cluster, start_blocked_worker):
    _, expected = start_blocked_worker(redelivery_seconds=4)
    cluster.kill_redis()
    cluster.set_flag("unblock")
    cluster.wait_until(
        lambda: len(list_ids(cluster.graph)) == 3 * BATCH_SIZE and "Cannot reach Redis" in cluster.read_logs()
    )
    assert cluster.redis.start() == cluster.settings["broker_url"]
    assert not cluster.wait_until_drained().failed
    assert take_snapshot(cluster.graph) == expected


def test_concurrent_workers_and_duplicate_deliveries_give_the_same_graph(cluster, build_expected_snapshot):
    documents = make_documents(8 * BATCH_SIZE, dict.fromkeys(range(BATCH_SIZE), BLOCK_MARKER))
    expected = build_expected_snapshot(documents)
    list(cluster.graph.queue.submit(documents + documents))
    with cluster.graph.queue.open_broker() as broker, Celery(broker=broker.url) as app:
        keys = DocumentQueue(broker).lease_batch(600, BATCH_SIZE, 10**6)
        for _ in range(2):
            app.send_task("talentgraph.load", [keys], task_id="duplicate", queue="talentgraph.tagging")
    for _ in range(2):
        cluster.start_process("worker", "--processes=1", "--threads=1", ready_text="")
    cluster.wait_until_blocked(process_count=2)
    cluster.set_flag("unblock")
    cluster.wait_until_drained()
    list(cluster.graph.queue.submit(documents))
    assert not cluster.wait_until_drained().failed
    assert take_snapshot(cluster.graph) == expected


def test_an_old_version_that_arrives_late_is_skipped(cluster, build_expected_snapshot):
    slow = make_document(1, f"Knows COBOL. {BLOCK_MARKER}", read_at=1)
    new, late = make_document(1, "Knows Rust.", read_at=2), make_document(1, "Knows Perl.", read_at=3)
    confirmed = make_document(1, "Knows Rust.", read_at=4)
    expected = build_expected_snapshot([confirmed])
    cluster.start_process("worker")
    list(cluster.graph.queue.submit([slow]))
    cluster.wait_until_blocked()
    list(cluster.graph.queue.submit([new]))
    cluster.wait_until(lambda: list_ids(cluster.graph))
    cluster.set_flag("unblock")
    for version in (confirmed, late):
        cluster.wait_until_drained()
        list(cluster.graph.queue.submit([version]))
    assert not cluster.wait_until_drained().failed
    assert take_snapshot(cluster.graph) == expected


def test_a_document_that_kills_its_worker_or_fails_is_parked_and_the_rest_load(cluster, cli):
    documents = make_documents(BATCH_SIZE, {0: f"Ana Ruiz. {RAISE_MARKER}", 2: KILL_MARKER})
    list(cluster.graph.queue.submit(documents))
    cluster.start_process("worker", "--processes=1")
    cluster.wait_until_drained()
    assert list_ids(cluster.graph) == {"t:1", "t:3"}
    assert (cluster.directory / "kills").read_text() == "xxx"
    env = {"TALENTGRAPH_BROKER_URL": cluster.settings["broker_url"]}
    output = cli("queue", "status", "--json", env=env).stdout
    status = json.loads(output)
    assert (status["waiting"], status["failed"]) == (0, 2)
    assert [entry["id"] for entry in status["parked"]] == ["t:0", "t:2"]
    assert "internal error" in status["parked"][0]["reason"]
    assert "killed its worker" in status["parked"][1]["reason"]
    assert "Ana Ruiz" not in cluster.read_logs() + output

    [result] = cluster.graph.queue.submit([documents[2]])
    assert result.status is IngestStatus.FAILED
    cluster.set_flag("faults-disabled")
    assert cli("queue", "retry", env=env).returncode == 0
    assert not cluster.wait_until_drained().failed
    assert len(list_ids(cluster.graph)) == BATCH_SIZE


def test_a_document_that_hangs_its_worker_is_parked_and_the_rest_load(cluster):
    list(cluster.graph.queue.submit(make_documents(BATCH_SIZE, {1: HANG_MARKER})))
    # The time limit exceeds the lease duration, so this fails unless the lease is renewed.
    cluster.start_process("worker", task_timeout_seconds=6, redelivery_seconds=4)
    [parked] = cluster.wait_until_drained().parked
    assert (parked.id, "hung its worker for 6 s" in parked.reason) == ("t:1", True)
    assert list_ids(cluster.graph) == {"t:0", "t:2", "t:3"}


def test_a_database_that_blocks_past_the_time_limit_parks_no_document(cluster, store):
    cluster.start_process("worker", "--processes=1", task_timeout_seconds=4)
    with store.open_session() as session, session.begin_transaction() as transaction:
        transaction.run(load_query("acquire_write_lock")).consume()
        list(cluster.graph.queue.submit([make_document(1)]))
        cluster.wait_until(lambda: cluster.read_logs().count("Hard time limit") >= 4)
    assert not cluster.wait_until_drained().failed
    assert list_ids(cluster.graph) == {"t:1"}


def test_sigterm_lets_a_worker_finish_its_batch(cluster, start_blocked_worker):
    worker, _ = start_blocked_worker()
    worker.terminate()
    cluster.set_flag("unblock")
    assert worker.wait(240) == 0
    assert "t:9" in list_ids(cluster.graph)
    assert cluster.graph.queue.status().workers == 0
