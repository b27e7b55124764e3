"""A copy of the running database that holds no deleted bytes, and follows the original's transaction log.

It is made as an online backup is: the record files are copied while they change, and Neo4j's recovery
replays the log over them. Neo4j builds the indexes, counts and free lists anew, since they are not copied.
"""

import os
import shutil
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

from talentgraph.errors import UnavailableError
from talentgraph.graph.local import configuration, disk
from talentgraph.graph.local.instance import DATABASE_DIRECTORIES, Neo4jInstance, ServerAddress
from talentgraph.graph.store import load_query

_STORE, _LOGS = (Path(directory, "neo4j") for directory in DATABASE_DIRECTORIES)
_DERIVED_FILES = ("schema", "*.id", "*.counts.db", "*.degrees.db", "*.indexstats.db", "*.tmp*", "*_lock")
_ARCHIVE_INTERVAL_SECONDS = 0.2
_MAX_FINAL_LOG_BYTES = 4 * disk.MEGABYTE
"""The most log that the last recovery should replay, since other commands wait for it."""
_MAX_CATCH_UPS = 3


class Replica:
    """Its methods are called in their order here, inside the block of the first."""

    def __init__(self, source: Neo4jInstance, target: Neo4jInstance) -> None:
        self._source, self._target = source, target
        self._archive = target.directory / "archive"
        self._archive_lock = threading.Lock()

    @contextmanager
    def follow_log(self) -> Iterator[None]:
        """Archive the source's log files before it prunes them."""
        finished = threading.Event()

        def archive_until_finished() -> None:
            while not finished.wait(_ARCHIVE_INTERVAL_SECONDS):
                self._archive_logs()

        self._archive.mkdir(parents=True)
        with ThreadPoolExecutor(1) as pool:
            archiving = pool.submit(archive_until_finished)
            try:
                yield
            finally:
                finished.set()
            archiving.result()

    def copy_store(self, address: ServerAddress) -> None:
        source, target = self._source.data, self._target.data
        with address.connect() as store:
            if store.write(load_query("replica/read_store_format")) != [
                {"store": configuration.STORE_FORMAT}
            ]:
                raise build_rebuild_error(f"its format is not {configuration.STORE_FORMAT}")
            # The current log file may hold erased data. Filling it makes Neo4j start one that can be kept.
            last_number = max(_list_logs(source / _LOGS))
            while max(_list_logs(source / _LOGS)) == last_number:
                for padding in (bytes(configuration.LOG_ROTATION_MB * disk.MEGABYTE), None):
                    store.write(load_query("replica/write_log_padding"), padding=padding)
        # In this order, the checkpoint is no newer than the records, and they are no newer than the log.
        self._archive_logs()
        shutil.copytree(source / _LOGS, target / _LOGS, ignore=shutil.ignore_patterns("neostore.*"))
        shutil.copytree(source / _STORE, target / _STORE, ignore=shutil.ignore_patterns(*_DERIVED_FILES))
        self._copy_system_database()

    def replay_log(self, launch: Callable[[Neo4jInstance], ServerAddress]) -> None:
        """Run a server on the copy until it has the source's transactions so far, and all indexes."""
        self._ship_logs()
        with launch(self._target).connect() as store:
            store.read("CALL db.awaitIndexes(86400)")
        self._target.stop_processes()

    def scrub_records(self) -> None:
        from talentgraph.graph.local.scrubbing import zero_unused_store_bytes  # NumPy is slow to import.

        try:
            zero_unused_store_bytes(self._target.data / _STORE)
        except (ValueError, LookupError) as error:
            raise build_rebuild_error("a record has an unknown layout") from error
        # The checkpoint of the clean stop is in the last file.
        for _, path in sorted(_list_logs(self._target.data / _LOGS).items())[:-1]:
            path.unlink()

    def catch_up(self, launch: Callable[[Neo4jInstance], ServerAddress]) -> None:
        for _ in range(_MAX_CATCH_UPS):
            if self._ship_logs() <= _MAX_FINAL_LOG_BYTES:
                return
            self.replay_log(launch)

    def finish_copy(self) -> None:
        """Add what the source, which must be stopped, has beyond the copy. The next start replays it."""
        self._ship_logs()
        self._copy_system_database()

    def _archive_logs(self) -> None:
        with self._archive_lock:
            for path in _list_logs(self._source.data / _LOGS).values():
                copy = self._archive / path.name
                with suppress(FileNotFoundError):  # It was pruned. `_ship_logs` refuses a gap.
                    if not copy.exists() or copy.stat().st_size < path.stat().st_size:
                        _append_missing_bytes(path, copy)

    def _ship_logs(self) -> int:
        """Extend the copy's log to the end of the source's, and return the number of bytes added."""
        self._archive_logs()
        directory, archived = self._target.data / _LOGS, _list_logs(self._archive)
        numbers = range(max(_list_logs(directory), default=min(archived)), max(archived) + 1)
        if not numbers or not archived.keys() >= set(numbers):
            raise build_rebuild_error("a transaction log is missing")
        last_copy = directory / archived[numbers[0]].name
        if last_copy.exists() and not archived[numbers[0]].read_bytes().startswith(last_copy.read_bytes()):
            raise build_rebuild_error("the copy's transaction log has diverged")
        return sum(
            _append_missing_bytes(archived[n], directory / archived[n].name, sync=True) for n in numbers
        )

    def _copy_system_database(self) -> None:
        for directory in DATABASE_DIRECTORIES:
            target = self._target.data / directory / "system"
            shutil.rmtree(target, ignore_errors=True)
            shutil.copytree(
                self._source.data / directory / "system",
                target,
                ignore=shutil.ignore_patterns("*_lock"),
                copy_function=lambda source, copy: _append_missing_bytes(Path(source), Path(copy), sync=True),
            )


def build_rebuild_error(problem: str) -> UnavailableError:
    return UnavailableError(
        "rebuild_incomplete",
        "The store was not rebuilt, because {problem}. The old one was kept; try again.",
        problem=problem,
    )


def _list_logs(directory: Path) -> dict[int, Path]:
    return {int(path.suffix[1:]): path for path in directory.glob("neostore.transaction.db.*")}


def _append_missing_bytes(source: Path, prefix_copy: Path, sync: bool = False) -> int:
    with source.open("rb") as source_file, prefix_copy.open("ab") as copy_file:
        start = source_file.seek(copy_file.tell())
        shutil.copyfileobj(source_file, copy_file)
        if sync:
            copy_file.flush()
            os.fsync(copy_file)
        return copy_file.tell() - start
