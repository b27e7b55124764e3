"""The private Redis server in the data directory, used when no broker is configured."""

import hashlib
import re
import secrets
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from talentgraph.errors import InputError, UnavailableError
from talentgraph.queue.broker import Broker
from talentgraph.system import processes
from talentgraph.system.atomic_write import write_private_file
from talentgraph.system.processes import LOOPBACK_HOST

START_TIMEOUT_SECONDS = 600
_CONFIG_TEMPLATE = """\
# talentgraph rewrites this file at every start.
bind {host}
port {port}
requirepass {password}
# A document is on disk before its sender is told that it is queued.
appendonly yes
appendfsync always
save ""
maxmemory-policy noeviction
set-proc-title no
"""


class LocalRedis:
    """Runs while any command uses it, and keeps its data on disk in between."""

    def __init__(self, home: Path) -> None:
        self.directory = (home / "redis").resolve()
        self._config_path = self.directory / "redis.conf"
        self._users_directory = self.directory / "users"
        self._log_path = self.directory / "redis.log"
        # Identifies the server's process. A path would also match an editor that has the file open.
        self._process_marker = f"talentgraph-{hashlib.sha256(bytes(self.directory)).hexdigest()[:16]}.rdb"

    def exists(self) -> bool:
        return self._config_path.exists()

    @contextmanager
    def run(self) -> Iterator[str]:
        """Yield the server's URL. The last process to exit this context stops the server."""
        if not self.exists():
            find_redis_executable()
        self.directory.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.directory.mkdir(mode=0o700, exist_ok=True)
        self._users_directory.mkdir(exist_ok=True)
        # Each user holds a lock of its own, which the system releases if the process is killed.
        user_lock = FileLock(self._users_directory / secrets.token_hex(8), thread_local=False)
        with FileLock(self.directory / "start.lock"):
            user_lock.acquire()
        try:
            yield self.start()
        finally:
            with FileLock(self.directory / "start.lock"):
                user_lock.release()
                if not self._count_client_processes():
                    for pid in self.find_pids():
                        processes.stop_process(pid)

    def find_pids(self) -> list[int]:
        return processes.find_pids_by_argument(self._process_marker)

    def start(self) -> str:
        """Start the server unless it is running, on its last port if that is free, and return its URL."""
        with FileLock(self.directory / "start.lock"):
            process = None if self.find_pids() else self._launch_server()
            url = self.get_url()
            self._wait_until_ready(Broker(url), process)
        return url

    def get_url(self) -> str:
        port, password = self._read_port_and_password()
        return f"redis://:{password}@{LOOPBACK_HOST}:{port}/0"

    def _count_client_processes(self) -> int:
        """Delete the lock files that no process holds, and count the others."""
        for path in list(self._users_directory.iterdir()):
            with suppress(Timeout):
                with FileLock(path, blocking=False):
                    pass
                path.unlink(missing_ok=True)
        return len(list(self._users_directory.iterdir()))

    def _read_port_and_password(self) -> tuple[int, str]:
        config = self._config_path.read_text(encoding="utf-8") if self.exists() else ""
        match = re.search(r"^port (\d+)\nrequirepass (\w+)$", config, re.MULTILINE)
        return (int(match[1]), match[2]) if match else (0, secrets.token_hex(16))

    def _launch_server(self) -> "subprocess.Popen[bytes]":
        executable = find_redis_executable()
        previous_port, password = self._read_port_and_password()
        [port] = processes.find_free_ports([previous_port])
        write_private_file(
            self._config_path, _CONFIG_TEMPLATE.format(host=LOOPBACK_HOST, port=port, password=password)
        )
        return processes.launch_detached_process(
            [executable, str(self._config_path), "--dbfilename", self._process_marker],
            self.directory,
            self._log_path,
        )

    def _wait_until_ready(self, broker: Broker, process: "subprocess.Popen[bytes] | None") -> None:
        deadline = time.monotonic() + START_TIMEOUT_SECONDS
        while time.monotonic() < deadline:
            with suppress(UnavailableError):
                with broker.connect() as redis:
                    redis.ping()  # Unlike INFO, it fails until the append-only file is read.
                return broker.close()
            if process.returncode is not None if process else not self.find_pids():
                break
            time.sleep(0.02)
        raise UnavailableError(
            "redis_start_failed",
            "The private Redis did not start; {log_path} says why.",
            log_path=self._log_path,
        )


def find_redis_executable() -> str:
    if executable := shutil.which("redis-server") or shutil.which("valkey-server"):
        return executable
    raise InputError(
        "redis_not_installed",
        "The queue needs Redis; install it with `sudo apt install redis-server` or `brew install redis`, "
        "or set TALENTGRAPH_BROKER_URL to one that is running.",
    )
