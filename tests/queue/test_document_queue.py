import errno
import json
import socket
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest

from talentgraph import TalentGraph
from talentgraph.errors import InputError, NotFoundError, TalentGraphError, UnavailableError
from talentgraph.pipeline.queueing import load_batch
from talentgraph.queue.broker import Broker
from talentgraph.queue.document_queue import MAX_ATTEMPTS, WORKER_CLIENT_NAME, BatchError, DocumentQueue
from talentgraph.queue.local_redis import LocalRedis
from talentgraph.records import DocumentKind, IngestResult, IngestStatus
from tests.support.errors import raises_code
from tests.support.fault_injection import BLOCK_MARKER
from tests.support.queue_documents import list_ids, make_document, make_documents, send_message


def lease_keys(queue, lease_seconds=600, max_bytes=10**6):
    return queue.lease_batch(lease_seconds, 10, max_bytes)


def crash_during_attempt(queue, keys):
    """Return the documents of an attempt that ends as if its process had been killed."""
    with suppress(SystemExit), queue.run_attempt(keys) as documents:
        raise SystemExit
    return documents


def complete_batch(queue):
    with queue.run_attempt(lease_keys(queue)) as documents:
        return documents


def park_next_document(queue):
    for _ in range(MAX_ATTEMPTS):
        crash_during_attempt(queue, keys := lease_keys(queue))
        queue.fail_attempt(keys, "Bad.")


def read_data_directory(graph):
    return b"".join(path.read_bytes() for path in graph.context.settings.home.rglob("*") if path.is_file())


def test_a_document_is_read_back_unchanged(queue):
    sent = make_document(
        1, "Zoë \U0001f600", fields={"remote": True}, origin="caf\udce9.txt", notes=("OCR.",)
    )
    queue.add([sent])
    [received] = complete_batch(queue)
    assert (received, received.read_at) == (sent, sent.read_at)


def test_a_batch_is_bounded_by_count_and_bytes_and_is_never_empty(queue):
    queue.add(make_documents(12))
    assert [len(lease_keys(queue, max_bytes=limit)) for limit in (1, 10**6, 10**6, 10**6)] == [1, 10, 1, 0]


def test_a_document_added_again_during_an_attempt_stays_pending(queue):
    document = make_document(1, read_at=1)
    queue.add([document])
    with queue.run_attempt(lease_keys(queue)):
        queue.add([replace(document, read_at=3), replace(document, read_at=2)])
    assert [pending.read_at for pending in complete_batch(queue)] == [3]


def test_an_expired_lease_is_reassigned_unless_it_is_renewed(queue):
    queue.add(make_documents(2))
    keys = lease_keys(queue, lease_seconds=0)
    queue.renew_leases(keys[:1], 600)
    assert lease_keys(queue) == keys[1:]


def test_a_document_whose_attempts_all_expire_is_parked(queue):
    queue.add([make_document(1)])
    assert [len(crash_during_attempt(queue, lease_keys(queue, 0))) for _ in range(4)] == [1, 1, 1, 0]
    [parked] = queue.get_status().parked
    assert "was killed" in parked.reason


def test_only_workers_connected_to_this_database_are_counted(broker, queue):
    connections = [
        Broker(url, WORKER_CLIENT_NAME) for url in (broker.url, broker.url.removesuffix("0") + "1")
    ]
    for connection in connections:
        connection.require_supported_server()
    assert queue.get_status().workers == 1


@pytest.mark.parametrize(
    ("error", "affects_all_writes"),
    [
        (UnavailableError("down", "Neo4j is down."), False),
        (OSError(errno.ENOSPC, "No space left on device"), False),
        (TalentGraphError("read_only", "The database is read-only."), True),
        (InputError("password_refused", "Neo4j refused the password."), True),
    ],
)
def test_an_infrastructure_failure_counts_against_no_document(
    queue, store, monkeypatch, error, affects_all_writes
):
    def raise_error(*_, **options):
        raise error

    def fail_during_batch(_):
        if affects_all_writes:
            patch.setattr(store, "run_transaction", raise_error)
        raise error

    queue.add(make_documents(2))
    keys = lease_keys(queue, lease_seconds=0)
    for _ in range(MAX_ATTEMPTS + 1):
        with monkeypatch.context() as patch, pytest.raises(type(error)) as error_info:
            load_batch(queue, keys, fail_during_batch, store)
        assert not isinstance(error_info.value, BatchError)
    assert len(complete_batch(queue)) == 2


def test_outcomes_are_yielded_in_input_order(graph_with_redis):
    results = graph_with_redis.queue.submit(
        [make_document(1), IngestResult("bad", IngestStatus.FAILED), make_document(2)]
    )
    assert [result.status for result in results] == [
        IngestStatus.QUEUED,
        IngestStatus.FAILED,
        IngestStatus.QUEUED,
    ]


@pytest.mark.parametrize(
    ("config", "remedy"),
    [
        (["appendonly", "no"], "appendonly yes"),
        (["maxmemory", "1gb", "maxmemory-policy", "allkeys-lru"], "noeviction"),
    ],
)
def test_a_redis_that_could_lose_documents_is_refused(broker, queue, config, remedy):
    with broker.connect() as redis:
        for name, value in zip(config[::2], config[1::2], strict=True):
            redis.config_set(name, value)
    with pytest.raises(InputError, match=f"Nothing was queued.*{remedy}"):
        TalentGraph.open(broker_url=broker.url).ingest([make_document(1)], "ad", queue=True)
    assert queue.get_status().waiting == 0


def test_a_parked_document_can_be_discarded(graph_with_redis, queue):
    queue.add([make_document(1)])
    park_next_document(queue)
    with pytest.raises(NotFoundError, match="t:2 is not parked"):
        graph_with_redis.queue.discard(["t:2"])
    assert graph_with_redis.queue.discard("t:1") == ["t:1"]
    assert graph_with_redis.queue.retry() == []


def test_forget_leaves_no_copy_in_redis_or_its_files(graph_with_redis, broker, queue):
    def add_cv(index, name="Ana Ruiz"):
        queue.add([make_document(index, name, DocumentKind.CV)])

    add_cv(1)
    park_next_document(queue)
    add_cv(2)
    complete_batch(queue)
    add_cv(3)
    crash_during_attempt(queue, lease_keys(queue))
    add_cv(4)
    add_cv(5, "Bo Chen")
    message = {"kind": "cv", "source": "t", "id": "6", "text": "Ana Ruiz", "read_at": 1}
    send_message(broker.url, message, priority=5)
    assert b"Ana Ruiz" in read_data_directory(graph_with_redis)

    assert graph_with_redis.queue.forget(lambda document: "Ana Ruiz" in document.text) == ""
    status = queue.get_status()
    assert (status.waiting, status.running, status.failed) == (1, 0, 0)
    assert b"Ana Ruiz" not in read_data_directory(graph_with_redis)
    assert b"Bo Chen" in read_data_directory(graph_with_redis)


def test_a_forgotten_person_who_is_queued_again_leaves_no_text_on_disk(graph, graph_with_redis, queue):
    cv = make_document(1, "Ana Ruiz, welder", DocumentKind.CV)
    graph.ingest([cv], "cv")
    graph.forget(cv.id, rebuild=False)
    queue.add([cv])
    assert b"Ana Ruiz" in read_data_directory(graph_with_redis)
    [result] = load_batch(queue, lease_keys(queue), graph.context.extract, graph.context.store)
    assert result.status is IngestStatus.SKIPPED
    assert b"Ana Ruiz" not in read_data_directory(graph_with_redis)


def test_documents_queued_by_release_0_2_are_listed_and_loaded(cluster):
    """The file has a parked, a refused, a failed, a running and a waiting document, and one message."""
    commands = json.loads(Path(__file__).with_name("redis_0_2.json").read_text())
    with cluster.graph.queue.open_broker() as broker, broker.connect() as redis:
        for command in commands:
            redis.execute_command(*command)
        status = DocumentQueue(broker).get_status()
    assert (status.waiting, [document.id for document in status.parked]) == (4, ["crm:bad", "t:0"])
    cluster.start_process("worker", "--processes=1")
    assert cluster.wait_until_drained().parked == status.parked
    assert list_ids(cluster.graph) == {"t:1", "t:2", "t:3", "crm:7"}
    assert cluster.graph.queue.retry() == ["t:0"]
    assert not cluster.wait_until_drained().failed
    assert "t:0" in list_ids(cluster.graph)


def test_the_private_redis_requires_a_password_and_persists_between_runs(tmp_path, redis_installed):
    graph, redis = TalentGraph.open(home=tmp_path), LocalRedis(tmp_path)
    with pytest.raises(UnavailableError, match=r"Nothing was queued\. There is no queue"):
        list(graph.queue.submit([make_document(1)]))
    with graph.queue.open_broker(create=True) as broker:
        list(graph.queue.submit([make_document(1)]))
        assert redis.find_pids()
        with broker.connect() as client:
            assert client.config_get("bind") == {"bind": "127.0.0.1"}
        with raises_code(InputError, "redis_password_refused"):
            TalentGraph.open(broker_url=f"redis://{broker.address}").queue.status()
    assert not redis.find_pids()
    assert redis.directory.stat().st_mode & 0o077 == 0
    assert graph.queue.status().waiting == 1


def test_without_redis_installed_a_worker_says_how_to_install_it(cli_subprocess, tmp_path):
    result = cli_subprocess("worker", env={"PATH": str(tmp_path), "TALENTGRAPH_HOME": str(tmp_path / "home")})
    assert (result.returncode, "apt install redis-server" in result.stderr) == (1, True)
    assert not (tmp_path / "home").exists()


def test_queueing_fails_with_a_clear_error_when_redis_is_down(cli, tmp_path):
    (tmp_path / "ad.txt").write_text("Cook\nMake lunch for forty.")
    with socket.socket() as unlistening_socket:
        unlistening_socket.bind(("127.0.0.1", 0))
        url = f"redis://:swordfish@127.0.0.1:{unlistening_socket.getsockname()[1]}/0"
        result = cli(
            "ingest", "ads", tmp_path / "ad.txt", "--queue", "--json", env={"TALENTGRAPH_BROKER_URL": url}
        )
        remains = TalentGraph.open(broker_url=url).queue.forget(lambda document: True)
    assert (result.returncode, result.stdout) == (1, "")
    assert "Nothing was queued. Cannot reach Redis" in result.stderr
    assert "may still hold a copy" in remains
    assert "swordfish" not in result.stderr + remains


def test_a_forgotten_person_is_not_restored_by_a_running_batch(cluster):
    cluster.graph.ingest([make_document(3)], "cv")
    list(cluster.graph.queue.submit([make_document(3, BLOCK_MARKER), make_document(4)]))
    cluster.start_process("worker", "--processes=1")
    cluster.wait_until_blocked()
    cluster.graph.forget("t:3")
    assert cluster.graph.queue.status().waiting == 1
    cluster.set_flag("unblock")
    assert not cluster.wait_until_drained().failed
    assert list_ids(cluster.graph) == {"t:4"}
