"""Documents that other programs send as Celery messages, and Celery's own tools."""

import json
from functools import partial

import pytest

from talentgraph.pipeline.queueing import consume_intake, enqueue_submission
from talentgraph.queue.intake import count_messages
from tests.support.queue_documents import list_ids, send_message

CV = {"kind": "cv", "source": "crm", "id": 7, "text": "Ana Ruiz\nAccountant, with payroll.", "read_at": 1}


def list_pending_ids(queue):
    with queue.run_attempt(queue.lease_batch(600, 10, 10**6)) as documents:
        return [document.id for document in documents]


def drain_intake(queue):
    consume_intake(queue, 10, partial(enqueue_submission, queue))
    assert count_messages(queue.broker) == 0


@pytest.mark.parametrize(
    "options",
    [{}, {"priority": 9}, {"compression": "gzip"}, {"protocol": 1}, {"countdown": 3600}, {"expires": 0.001}],
)
def test_a_message_is_counted_and_read_with_any_celery_option(broker, queue, options):
    send_message(broker.url, CV, **options)
    assert queue.get_status().waiting == 1
    drain_intake(queue)
    assert list_pending_ids(queue) == ["crm:7"]


@pytest.mark.parametrize("is_stored", [False, True])
def test_a_crash_while_handling_a_message_neither_loses_nor_duplicates_it(broker, queue, is_stored):
    def crash(arguments):
        if is_stored:
            enqueue_submission(queue, arguments)
        raise SystemExit

    send_message(broker.url, CV)
    with pytest.raises(SystemExit):
        consume_intake(queue, 10, crash)
    assert count_messages(broker) == 1
    drain_intake(queue)
    assert list_pending_ids(queue) == ["crm:7"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"task": "talentgraph.sumbit"}, "is not talentgraph.submit"), ({"serializer": "pickle"}, "in JSON")],
)
def test_an_undecodable_message_is_parked_and_blocks_no_other(broker, queue, options, cause):
    with broker.connect() as redis:
        redis.lpush("talentgraph.intake", b"Ana Ruiz \xff")
    send_message(broker.url, CV, **options)
    send_message(broker.url, CV | {"id": 8})
    drain_intake(queue)
    assert list_pending_ids(queue) == ["crm:8"]
    reasons = [document.reason for document in queue.get_status().parked]
    assert len(reasons) == 2
    assert any(cause in reason for reason in reasons)
    assert "Ruiz" not in repr(queue.get_status())


def test_a_worker_loads_submitted_messages_and_logs_no_text(cluster):
    url = cluster.settings["broker_url"]
    for message in (CV | {"self": 1}, CV, CV, CV | {"kind": "resume", "id": 8}):
        send_message(url, message)
    cluster.start_process("worker", "--processes=1")
    status = cluster.wait_until_drained()
    assert (list_ids(cluster.graph), status.workers) == ({"crm:7"}, 1)
    assert [document.id[:7] for document in status.parked] == ["crm:8", "message"]
    assert "kind is not valid" in status.parked[0].reason
    assert cluster.graph.queue.retry() == []
    assert cluster.graph.queue.status().failed == 0

    send_message(url, CV, task="talentgraph.sumbit", queue="talentgraph.upkeep")
    cluster.wait_until(lambda: "unregistered task" in cluster.read_logs())
    assert "Ruiz" not in cluster.read_logs()


def test_the_celery_command_runs_calls_and_inspects_the_tasks(cluster):
    run_celery = partial(cluster.start_process, "-A", "talentgraph.workers.app", module="celery")
    run_celery("worker", "--concurrency=1", ready_text="Worker ready")
    for options in ([], ["--queue=talentgraph.tagging"]):
        kwargs = json.dumps(CV | {"id": len(options)})
        assert (
            run_celery("call", "talentgraph.submit", f"--kwargs={kwargs}", *options, ready_text="").wait(240)
            == 0
        )
    cluster.wait_until(lambda: list_ids(cluster.graph) == {"crm:0", "crm:1"})
    run_celery("inspect", "registered", "--timeout=10", ready_text="* talentgraph.submit")
    run_celery("inspect", "stats", "--timeout=10", ready_text='"talentgraph.load": ')
