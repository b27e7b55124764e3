"""Starts, finds, stops, repairs and rebuilds the Neo4j of one data directory."""

import errno
import json
import math
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Literal

from talentgraph.errors import InputError, UnavailableError
from talentgraph.graph.local import accounts, configuration, disk
from talentgraph.graph.local.instance import (
    DATABASE_DIRECTORIES,
    Neo4jInstance,
    ServerAddress,
    ServerProcess,
    create_class_archive,
)
from talentgraph.graph.local.replica import Replica, build_rebuild_error
from talentgraph.graph.store import Row
from talentgraph.progress import Progress, ignore_progress
from talentgraph.settings import Settings
from talentgraph.system.atomic_write import write_private_file


class LocalServer:
    """The Neo4j under `settings.home`. It outlives the command that starts it, and serves later ones."""

    def __init__(self, settings: Settings, progress: Progress = ignore_progress) -> None:
        self._settings = settings
        self._progress = progress
        self.directory = (settings.home / "neo4j").resolve()
        self._main = Neo4jInstance(self.directory)
        self._rebuild_target = Neo4jInstance(self.directory / "rebuilding")
        self._account_reader = Neo4jInstance(self.directory / "account-reader")
        self._pending_accounts_path = self.directory / "pending-accounts.json"
        self._corruption_marker = self._main.data / "needs-repair"
        self.repair_copies = self.directory / "before-repair"
        self._rebuilt_data = self.directory / "rebuilt-data"
        self._replaced_data = self.directory / "replaced-data"
        self._password_path = self.directory / "password"
        self._process_record_path = self.directory / "server.json"
        self._first_start_marker = self.directory / "first-start-unfinished"

    def find_address(self) -> ServerAddress | None:
        """Return the server's address if it is running and ready."""
        with _translate_os_errors():
            process = self._read_process_record()
            password = self._read_password()
        return process.to_address(password) if password and self._main.owns_process(process.pid) else None

    def start(self) -> ServerAddress:
        """Return the server's address, after downloading and starting it if necessary."""
        if address := self.find_address():
            return address
        with _translate_os_errors():
            # First, so that a failed download leaves no data directory behind.
            jar_directory = self._fetch_jars()
            self._settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.directory.mkdir(exist_ok=True)
            self.directory.chmod(0o700)
            with self._progress("Starting Neo4j"), self.hold_lock("start"):
                return self._start_under_lock(jar_directory)

    def stop(self) -> bool:
        """Stop the server cleanly, and return whether it was running."""
        if not self.directory.exists():
            return self._stop_instances()
        with _translate_os_errors(), self.hold_lock("start"):
            return any([self._kill_if_failed(), self._stop_instances()])

    def require_free_space(
        self, extra_bytes: int = 0, operation: str = "writing to the graph", use_reserve: bool = False
    ) -> None:
        """Raise `UnavailableError` unless `extra_bytes` fit above the minimum free space."""
        # The next checkpoint writes what the transaction log holds into the store files.
        log_bytes = disk.get_directory_size(self._main.data / "transactions")
        minimum_bytes = disk.MIN_RESERVE_BYTES if use_reserve else disk.MIN_FREE_BYTES + log_bytes
        disk.require_free_space(self.directory, minimum_bytes + extra_bytes, operation)

    def restart_if_failed(self) -> None:
        """Restart a server whose database has shut down, as it does after an I/O error."""
        with _translate_os_errors(), self.hold_lock("start"):
            if self._kill_if_failed():
                with self._progress("Restarting Neo4j"):
                    self._start_under_lock(self._fetch_jars())

    def repair_store(self) -> Path | None:
        """If a transaction log is corrupt, copy the store, then truncate the log at the corruption.

        Return the copy's directory, or `None` if the database opens without a repair.
        """
        try:
            self.start()
            self.restart_if_failed()
        except UnavailableError:
            if not self._corruption_marker.exists():
                raise
        with _translate_os_errors(), self.hold_lock("start"):
            if not self._corruption_marker.exists():
                return None
            self._stop_instances()
            self.require_free_space(disk.get_directory_size(self._main.data), "the copy before a repair")
            partial_copy = self.repair_copies / "partial"
            with self._progress("Copying the store"):
                _remove_directories(partial_copy)
                shutil.copytree(self._main.data, partial_copy)
                copy_directory = partial_copy.rename(self.repair_copies / time.strftime("%Y-%m-%dT%H%M%S"))
            with self._progress("Repairing the store"):
                self._start_under_lock(self._fetch_jars(), truncate_log=True)
            return copy_directory

    def rebuild_store(self) -> None:
        """Replace the store by a copy without deleted bytes, and drop the logs. Call it under `hold_lock`.

        The server keeps running while the copy is made, and then restarts on it. The old store is kept
        until then. The copies that repairs made are deleted with it, since they hold the same people.
        """
        address, jar_directory = self.start(), self._fetch_jars()
        process, replica = self._read_process_record(), Replica(self._main, self._rebuild_target)

        def launch_replica(instance: Neo4jInstance) -> ServerAddress:
            memory_mb = max(self._get_memory_mb() // 2, configuration.MIN_MEMORY_MB)
            # A server is not ready until it has built the indexes of its constraints.
            return instance.launch_server(
                jar_directory, memory_mb, address.password, ServerProcess(), timeout_seconds=math.inf
            ).to_address(address.password)

        with _translate_os_errors(), ExitStack() as cleanup:
            self._discard_rebuild_files()
            cleanup.callback(self._discard_rebuild_files)
            self._require_rebuild_space()
            with replica.follow_log():
                with self._progress("Copying the store"):
                    create_class_archive(process.pid, jar_directory)
                    replica.copy_store(address)
                with self._progress("Rebuilding the indexes"):
                    replica.replay_log(launch_replica)
                with self._progress("Clearing deleted records"):
                    replica.scrub_records()
                    replica.catch_up(launch_replica)
            with self._progress("Restarting Neo4j"), self.hold_lock("start"):
                if self._read_process_record() != process or not self.find_address():
                    raise build_rebuild_error("Neo4j was stopped meanwhile")
                try:
                    # Other commands wait from now on.
                    self._write_process_record(process._replace(pid=0))
                    # Its log has every acknowledged write, and a checkpoint would only take time.
                    self._main.stop_processes(force=True)
                    replica.finish_copy()
                    # From here on, any start completes the swap.
                    self._rebuild_target.data.rename(self._rebuilt_data)
                finally:
                    self._start_or_roll_back(jar_directory)

    @contextmanager
    def hold_lock(self, name: Literal["start", "rebuild"]) -> Iterator[None]:
        from filelock import FileLock  # It imports asyncio, which finding a running server does not need.

        with FileLock(self.directory / f"{name}.lock"):
            yield

    def _start_or_roll_back(self, jar_directory: Path) -> None:
        try:
            self._start_under_lock(jar_directory)
        except UnavailableError as error:
            if not self._replaced_data.exists():
                raise
            self._main.data.rename(self._rebuild_target.data)
            self._start_under_lock(jar_directory)
            raise build_rebuild_error("Neo4j did not start on the new one") from error

    def _require_rebuild_space(self) -> None:
        try:
            store_bytes = disk.get_directory_size(self._main.data)
            self.require_free_space(disk.estimate_peak_disk_usage(store_bytes), "the rebuild")
        except UnavailableError as error:
            raise UnavailableError(
                "insufficient_rebuild_space",
                "Only a rebuild removes forgotten people from the store's files. {cause}",
                cause=str(error),
            ) from None

    def _discard_rebuild_files(self) -> None:
        self._rebuild_target.stop_processes(force=True)
        _remove_directories(self._rebuild_target.directory)
        if self.find_address():  # Otherwise the old store may be the only one that opens.
            _remove_directories(self._replaced_data)

    def _fetch_jars(self) -> Path:
        from talentgraph.graph.local.jars import download_missing_jars

        return download_missing_jars(self._settings.cache, self._settings.maven_url, self._progress)

    def _get_memory_mb(self) -> int:
        return self._settings.neo4j_memory_mb or configuration.get_default_memory_mb()

    def _start_under_lock(self, jar_directory: Path, truncate_log: bool = False) -> ServerAddress:
        if address := self.find_address():
            return address
        self._stop_instances()  # A command that is killed while it starts or rebuilds leaves servers behind.
        self._recover_data_directory()
        if not truncate_log:
            self.require_intact_log()
        password = self._read_password() or self._reset_password(jar_directory)
        try:
            process = self._main.launch_server(
                jar_directory, self._get_memory_mb(), password, self._read_process_record(), truncate_log
            )
            address = process.to_address(password)
            if not address.is_database_online():
                raise UnavailableError(
                    "neo4j_database_offline", "The database at {address} is offline.", address=address.uri
                )
        except UnavailableError as error:
            self._main.stop_processes()
            if self._main.has_corrupt_transaction_log():
                self._corruption_marker.touch()
            self.require_free_space(operation="starting Neo4j")
            if not truncate_log:
                self.require_intact_log()
            raise UnavailableError(
                "neo4j_start_failed",
                "The local Neo4j did not start; see the logs in {log_directory}. If its store is damaged, "
                "move {data_directory} away and restore a backup.",
                log_directory=self._main.debug_log.parent,
                data_directory=self._main.data,
            ) from error
        if self._pending_accounts_path.exists():
            accounts.create_accounts(address, json.loads(self._pending_accounts_path.read_bytes()))
        for marker in (self._pending_accounts_path, self._corruption_marker, self._first_start_marker):
            marker.unlink(missing_ok=True)
        self._write_process_record(process)
        return address

    def require_intact_log(self) -> None:
        if self._corruption_marker.exists():
            raise UnavailableError(
                "corrupt_transaction_log",
                "The local Neo4j cannot open the graph, because its transaction log is corrupt, as happens "
                "when the disk fills up.",
            )

    def _read_accounts(self, jar_directory: Path) -> list[Row]:
        with self._progress("Reading Neo4j's accounts"):
            return accounts.read_accounts(self._main, self._account_reader, jar_directory)

    def _kill_if_failed(self) -> bool:
        # A clean shutdown would flush a half-written log buffer again, which corrupts the transaction log.
        address = self.find_address()
        return bool(address and not address.is_database_online() and self._main.stop_processes(force=True))

    def _stop_instances(self) -> bool:
        instances = (self._main, self._rebuild_target, self._account_reader)
        return sum(instance.stop_processes() for instance in instances) > 0

    def _recover_data_directory(self) -> None:
        """Complete or roll back a rebuild or a first start that was interrupted."""
        data = self._main.data
        _remove_directories(self._account_reader.directory)
        if self._rebuilt_data.exists():
            _remove_directories(self.directory / "logs", self.repair_copies)
            with suppress(FileNotFoundError):  # It is kept until the new store has opened.
                data.rename(self._replaced_data)
            self._rebuilt_data.rename(data)
        elif self._replaced_data.exists() and not data.exists():
            self._replaced_data.rename(data)
        if self._first_start_marker.exists():
            # An incomplete store cannot be opened, and no caller ever had its address.
            _remove_directories(data)
        if not data.exists():
            self._first_start_marker.touch()

    def _write_process_record(self, process: ServerProcess) -> None:
        write_private_file(self._process_record_path, json.dumps(process._asdict()))

    def _read_process_record(self) -> ServerProcess:
        with suppress(FileNotFoundError, ValueError, TypeError):
            return ServerProcess(**json.loads(self._process_record_path.read_bytes()))
        return ServerProcess()

    def _read_password(self) -> str:
        return self._password_path.read_text(encoding="utf-8").strip() if self._password_path.exists() else ""

    def _reset_password(self, jar_directory: Path) -> str:
        # Accounts live in the system database, which Neo4j recreates. The graph is not touched.
        system_directories = [self._main.data / directory / "system" for directory in DATABASE_DIRECTORIES]
        if all(map(Path.exists, system_directories)) and not self._pending_accounts_path.exists():
            write_private_file(self._pending_accounts_path, json.dumps(self._read_accounts(jar_directory)))
        _remove_directories(*system_directories)
        password = secrets.token_hex(16)
        write_private_file(self._password_path, password)
        return password


def _remove_directories(*directories: Path) -> None:
    for directory in directories:
        if directory.exists():
            shutil.rmtree(directory)


@contextmanager
def _translate_os_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise UnavailableError(
                "neo4j_disk_full",
                "The disk of the local Neo4j is full; free some disk space, then try again.",
            ) from error
        raise InputError(
            "neo4j_directory_unusable",
            "The local Neo4j cannot use {path} ({cause}); correct that, "
            "or set TALENTGRAPH_HOME and TALENTGRAPH_CACHE to directories that you can write.",
            path=error.filename or "its directories",
            cause=error.strerror,
        ) from error
