"""A real Redis, and real processes that share it and Neo4j but no data directory."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from scripts.get_programs import ensure_program
from talentgraph import TalentGraph
from talentgraph.queue.document_queue import DocumentQueue
from talentgraph.queue.local_redis import LocalRedis
from tests.support.board_server import FakeBoardServer
from tests.support.waiting import wait_until

REPOSITORY_ROOT = Path(__file__).parents[2]


class Cluster:
    """`directory` holds the processes' logs, and the flag files that `fault_injection` reads and writes."""

    def __init__(self, graph, directory, redis, broker_url):
        self.redis, self.directory, self.processes = redis, directory, []
        address = graph.context.local_server.start()
        self.settings = {
            "broker_url": broker_url,
            "neo4j_uri": address.uri,
            "neo4j_password": address.password,
        }
        self.graph = TalentGraph.open(address.uri, broker_url=broker_url, neo4j_password=address.password)

    def start_process(
        self, *arguments, module="tests.support.fault_injection", ready_text="ready", **settings
    ):
        """Start a command in its own process group. A setting of `None` is left unset."""
        index = len(self.processes)
        settings = {**self.settings, "home": self.directory / f"home-{index}", **settings}
        env = {f"TALENTGRAPH_{name.upper()}": str(value) for name, value in settings.items() if value}
        log_path = self.directory / f"{index}.log"
        with log_path.open("w") as log_file:
            process = subprocess.Popen(
                [sys.executable, "-m", module, *arguments],
                env={**os.environ, **env, "FLAG_DIRECTORY": str(self.directory)},
                cwd=REPOSITORY_ROOT,
                stdout=log_file,
                stderr=log_file,
                start_new_session=True,
            )
        self.processes.append(process)
        self.wait_until(lambda: ready_text in log_path.read_text() or process.poll() is not None)
        assert ready_text in log_path.read_text(), self.read_logs()
        return process

    def kill_process(self, process):
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()

    def kill_redis(self):
        [pid] = self.redis.find_pids()
        os.kill(pid, signal.SIGKILL)
        self.wait_until(lambda: not self.redis.find_pids())

    def wait_until(self, condition):
        try:
            wait_until(condition)
        except AssertionError as error:
            error.add_note(self.read_logs())
            raise

    def wait_until_blocked(self, process_count=1):
        self.wait_until(lambda: len(list(self.directory.glob("blocked-*"))) >= process_count)

    def set_flag(self, name):
        (self.directory / name).touch()

    def wait_until_drained(self):
        self.wait_until(lambda: not self.graph.queue.status().waiting)
        return self.graph.queue.status()

    def read_logs(self):
        return "\n".join(path.read_text() for path in sorted(self.directory.glob("*.log")))


@pytest.fixture(scope="session")
def path_with_redis():
    return f"{ensure_program('redis-server')}{os.pathsep}{os.environ['PATH']}"


@pytest.fixture
def redis_installed(path_with_redis, monkeypatch):
    monkeypatch.setenv("PATH", path_with_redis)


@pytest.fixture
def graph_with_redis(tmp_path, redis_installed):
    """A graph whose private Redis is running."""
    graph = TalentGraph.open(home=tmp_path / "Zoë's data")
    with graph.queue.open_broker(create=True):
        yield graph


@pytest.fixture
def broker(graph_with_redis):
    with graph_with_redis.queue.open_broker() as broker:
        yield broker


@pytest.fixture
def queue(broker):
    return DocumentQueue(broker)


@pytest.fixture
def cluster(graph, tmp_path, redis_installed):
    redis = LocalRedis(tmp_path / "broker")
    with redis.run() as broker_url:
        cluster = Cluster(graph, tmp_path, redis, broker_url)
        with cluster.graph:
            yield cluster
        for process in cluster.processes:
            with suppress(ProcessLookupError):
                cluster.kill_process(process)
        # A killed command could not stop the private Redis in its data directory.
        for redis_directory in tmp_path.glob("home-*/redis"):
            with LocalRedis(redis_directory.parent).run():
                pass


@pytest.fixture
def site():
    with FakeBoardServer() as server:
        yield server
