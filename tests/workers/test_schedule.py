import json
import os
import signal
import threading

from talentgraph.graph.embeddings.storage import is_embedded
from talentgraph.graph.leases import hold_lease
from talentgraph.queue.local_redis import LocalRedis
from talentgraph.workers import schedule
from tests.support.board_server import GREENHOUSE
from tests.support.queue_documents import list_ids, make_document, make_documents


def test_two_schedulers_sync_a_slow_board_once(cluster, site):
    url, response_allowed = site.add_greenhouse_board({1: "Run the payroll in Excel."}), threading.Event()
    board = json.dumps(site.pages[GREENHOUSE])

    def stream_slowly():
        while not response_allowed.wait(1):
            yield " "
        yield board

    site.add_route(GREENHOUSE, lambda request: stream_slowly())
    cluster.graph.sources.add(url, "ad", name="slow")
    cluster.start_process("worker", "--processes=2", embed_after_share=2)
    for _ in range(2):
        cluster.start_process("scheduler", schedule_seconds=0.5)
    cluster.wait_until(lambda: site.requests)
    # Sources are synced in name order, so each sync of this one follows an attempt at the slow one.
    cluster.graph.sources.add(site.add_route("/v0/postings/x", []), "ad", name="witness", every_seconds=1)
    cluster.wait_until(lambda: sum(request.path != GREENHOUSE for request in site.requests) >= 2)
    response_allowed.set()
    cluster.wait_until(lambda: list_ids(cluster.graph))
    assert sum(request.path == GREENHOUSE for request in site.requests) == 1


def test_embedding_runs_only_past_the_change_threshold_and_under_the_lease(cluster, caplog):
    def count_embedding_runs():
        schedule.run_maintenance(cluster.graph)
        return caplog.text.count("Embedded.")

    caplog.set_level("INFO", "talentgraph")
    assert count_embedding_runs() == 0
    cluster.graph.ingest(make_documents(30), "ad")
    with hold_lease(cluster.graph.context.store, "upkeep"):
        assert count_embedding_runs() == 0
    assert count_embedding_runs() == 1
    assert is_embedded(cluster.graph.context.store)
    cluster.graph.ingest([make_document(30)], "ad")
    assert count_embedding_runs() == 1
    cluster.graph.ingest([make_document(31)], "ad")
    assert count_embedding_runs() == 2


def test_up_syncs_a_directory_restarts_its_private_redis_and_exits_cleanly(cluster, tmp_path):
    inbox, home = tmp_path / "inbox", tmp_path / "home-up"
    inbox.mkdir()
    cluster.graph.sources.add(inbox, "cv", every_seconds=1)
    settings = {"home": home, "broker_url": None, "schedule_seconds": 0.5, "embed_after_share": 2}
    up = cluster.start_process("up", "--port=0", module="talentgraph", ready_text="Worker ready", **settings)
    redis = LocalRedis(home)
    [first_pid] = redis.find_pids()
    os.kill(first_pid, signal.SIGKILL)
    cluster.wait_until(lambda: set(redis.find_pids()) - {first_pid})
    (inbox / "ana.txt").write_text("Ana Ruiz\nAccountant with ten years of payroll and Excel.")
    cluster.wait_until(lambda: list_ids(cluster.graph) and "?token=" in cluster.read_logs())
    up.terminate()
    assert up.wait(240) == 0
    assert not redis.find_pids()
    assert "Ruiz" not in cluster.read_logs()


def test_the_scheduler_exits_when_its_signal_surfaces_as_a_failed_sync(cluster, tmp_path):
    for name in ("first", "second"):
        cluster.graph.sources.add(tmp_path, "cv", name=name)
    cluster.set_flag("swallow-interrupt")
    scheduler = cluster.start_process("scheduler")
    cluster.wait_until_blocked()
    scheduler.terminate()
    assert scheduler.wait(120) == 0
    assert cluster.read_logs().count("The connection broke.") == 1
