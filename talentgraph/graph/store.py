"""The connection to Neo4j. No other module holds the driver."""

import re
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache
from importlib.resources import files
from itertools import islice
from typing import Any, TypeVar, cast

import neo4j
from neo4j import exceptions

from talentgraph.errors import InputError, TalentGraphError, UnavailableError
from talentgraph.graph.security.secret_key import SecretKey

Row = dict[str, Any]
T = TypeVar("T")
QueryRunner = Callable[..., list[Row]]
"""`Store.read` or `Transaction.run`."""

CONNECT_TIMEOUT_SECONDS = 10
STREAM_BATCH_ROWS = 1000
MAX_BACKGROUND_READS = 40
RESTORE_DELAY_SECONDS = 0.25
"""A restore changes nothing for this long after it sets its flag, so a check of the flag holds as long."""
MIN_NEO4J_VERSION = (5, 26)
CYPHER_VERSION_PREFIX = "CYPHER 5 "
"""A later server may default to Cypher 25, which deprecates the index procedures that 5.26 has to use."""

_STORAGE_FAILURE = re.compile(
    r"Neo\.DatabaseError\.Transaction\.|DatabaseUnavailable|OutOfDiskSpace|StorageDamageDetected"
    r"|Neo\.DatabaseError.*(?:critical error|No space left|not enough space|quota exceeded|IOException)",
    re.DOTALL,
)
"""Matches the code and message of an error that is caused by the server's storage, and not by the query."""


@cache
def load_query(name: str, package: str = "talentgraph.graph") -> str:
    """Return the text of `cypher/NAME.cypher` in `package`."""
    return (files(package) / "cypher" / f"{name}.cypher").read_text(encoding="utf-8")


class _UnloggedList(list[Any]):
    """The driver calls `repr` on every parameter for its log, which is slow and would log CVs."""

    def __repr__(self) -> str:
        return f"<{len(self)} values>"


class _RestoreInProgressError(Exception):
    """Rolls back a transaction that found the `restoring` flag set."""


class Transaction:
    """Statements that take effect together or not at all."""

    def __init__(self, transaction: neo4j.ManagedTransaction | neo4j.Transaction | neo4j.Session) -> None:
        self._transaction = transaction
        self.has_written = False

    def run(self, query: str, /, **parameters: Any) -> list[Row]:
        unlogged_parameters = {
            name: _UnloggedList(value) if type(value) is list else value for name, value in parameters.items()
        }
        result = self._transaction.run(CYPHER_VERSION_PREFIX + query, unlogged_parameters)
        rows = [_to_row(record) for record in result]
        self.has_written |= result.consume().query_type != "r"
        # `result` is in a reference cycle, and would keep large batches until the next garbage collection.
        for value in unlogged_parameters.values():
            if isinstance(value, _UnloggedList):
                value.clear()
        return rows


class Store:
    """A Neo4j database. Safe to share between threads."""

    def __init__(
        self,
        uri: str,
        user: str,
        password: str | None,
        database: str | None = None,
        secret_key: SecretKey | None = None,
        ensure_running: Callable[[], object] | None = None,
        restart_if_failed: Callable[[], None] = lambda: None,
        require_free_space: Callable[..., None] = lambda **options: None,
    ) -> None:
        """The callbacks are for the local server.

        `ensure_running` returns once the server runs: it waits out a rebuild, or starts it after a crash.
        `restart_if_failed` is called after a storage failure, and `require_free_space` before each write.
        """
        self.secret_key = secret_key
        self.read_executor = ThreadPoolExecutor(MAX_BACKGROUND_READS)
        """Runs a read while its caller does other work. A task must not wait for another task."""
        self._ensure_running = ensure_running
        self._restart_if_failed = restart_if_failed
        self._require_free_space = require_free_space
        self._checks_restore = False
        self._restore_id: str | None = None
        self._restore_check_expires_at = 0.0
        # `uri` may contain a password, which must not appear in a message.
        self.address = uri.rpartition("@")[2].partition("?")[0]
        self._database = database
        try:
            # The driver accepts http:// too, for a preview of another protocol.
            if not uri.lower().startswith(("bolt", "neo4j")):
                raise ValueError
            self._driver = neo4j.GraphDatabase.driver(
                uri,
                auth=(user, password) if password else None,
                connection_timeout=CONNECT_TIMEOUT_SECONDS,
                connection_acquisition_timeout=2 * CONNECT_TIMEOUT_SECONDS,
                # A restart or a firewall may have cut an idle connection, and a stream is not retried.
                liveness_check_timeout=1,
                # `ensure_running` returns sooner than the driver's exponential backoff.
                max_transaction_retry_time=5 if ensure_running else 30,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
        except (exceptions.ConfigurationError, ValueError):
            raise InputError(
                "invalid_neo4j_uri",
                "{address} is not a Neo4j address; write it as neo4j://HOST:7687, with the "
                "password in TALENTGRAPH_NEO4J_PASSWORD.",
                address=self.address,
            ) from None
        try:
            self.server_version = self._retry_once(self._read_server_version)
            if tuple(map(int, re.findall(r"\d+", self.server_version))) < MIN_NEO4J_VERSION:
                raise self._build_version_error()
        except TalentGraphError:
            self.close()
            raise

    def close(self) -> None:
        self._ensure_running = None
        self._driver.close()

    def enable_restore_guard(self) -> None:
        """Make every method wait for a running restore and refuse an interrupted one.

        Neo4j has no snapshot reads. So each restore sets a new `restore_id`, and rows are returned
        only if the id after the query equals one that was seen before it on a complete graph.
        """
        self._checks_restore = True
        self._wait_for_restore()

    @contextmanager
    def open_session(self, **options: Any) -> Iterator[neo4j.Session]:
        """Yield a driver session, for modules of `graph/` that need more than the methods below.

        Its results are valid only once the block has exited without an error.
        """
        restore_id = self._wait_for_restore()
        if options.get("default_access_mode") != neo4j.READ_ACCESS:
            self._require_free_space()
        with self._open_unchecked_session(**options) as session:
            yield session
        self._require_unchanged_restore_id(restore_id)

    def read(self, query: str, /, **parameters: Any) -> list[Row]:
        while True:
            restore_id = self._restore_id
            try:
                rows = self._read_unchecked(query, **parameters)
            except TalentGraphError as error:
                # A query can fail on a node that a restore has deleted.
                if isinstance(error, UnavailableError) or self._wait_for_restore() == restore_id:
                    raise
            else:
                is_checked = time.monotonic() < self._restore_check_expires_at
                if (self._restore_id if is_checked else self._wait_for_restore()) == restore_id:
                    return rows

    def stream(self, query: str, /, **parameters: Any) -> Iterator[Row]:
        """Yield the rows of `query` in constant memory. Unlike `read`, it does not retry."""
        restore_id = self._wait_for_restore()
        with self._open_unchecked_session(default_access_mode=neo4j.READ_ACCESS) as session:
            rows = map(_to_row, session.run(CYPHER_VERSION_PREFIX + query, parameters))
            while True:
                batch = list(islice(rows, STREAM_BATCH_ROWS))
                self._require_unchanged_restore_id(restore_id)
                yield from batch
                if len(batch) < STREAM_BATCH_ROWS:
                    return

    def write(self, query: str, /, *, use_reserve: bool = False, **parameters: Any) -> list[Row]:
        """Run `query` in a transaction of its own, without the write lock."""
        self._wait_for_restore()
        self._require_free_space(use_reserve=use_reserve)
        return self._run_managed_transaction(
            neo4j.Session.execute_write, lambda tx: tx.run(query, **parameters)
        )

    def run_transaction(self, body: Callable[[Transaction], T], *, use_reserve: bool = False) -> T:
        """Run `body` in one transaction under the write lock, and retry it after a transient failure.

        Writers are serialized. All documents share the common entities, so parallel writers would
        mostly deadlock, and one could remove an entity while another links to it.

        `use_reserve` lets a write of a few bytes, such as an audit record, use the minimum free disk space.
        """

        def run_under_write_lock(tx: Transaction) -> T:
            if tx.run(load_query("acquire_write_lock"))[0]["restoring"] and self._checks_restore:
                raise _RestoreInProgressError
            tx.has_written = False  # Taking the lock changes nothing.
            result = body(tx)
            if tx.has_written:  # Nothing reaches the disk before the commit.
                self._require_free_space(use_reserve=use_reserve)
            return result

        while True:
            with suppress(_RestoreInProgressError):
                return self._run_managed_transaction(neo4j.Session.execute_write, run_under_write_lock)
            self._wait_for_restore()

    def write_under_lock(self, query: str, /, *, use_reserve: bool = False, **parameters: Any) -> list[Row]:
        """Run `query` in a transaction of its own, under the write lock."""
        return self.run_transaction(lambda tx: tx.run(query, **parameters), use_reserve=use_reserve)

    @contextmanager
    def hold_lock(self, lock_query: str) -> Iterator[None]:
        """Hold the locks that `lock_query` takes, during long work that cannot be repeated."""
        restore_id = self._wait_for_restore()
        with self._open_unchecked_session() as session:
            # The session ends without a commit, so this works on a full disk.
            Transaction(session.begin_transaction()).run(lock_query)
            # Waiting for a restore here would deadlock, if it needs this lock.
            [state] = self._read_unchecked(load_query("transfer/read_restore_state"))
            if self._checks_restore and state["restore_id"] != restore_id:
                raise _build_restored_error()
            yield

    def _wait_for_restore(self) -> str | None:
        """Return the graph's `restore_id` once no restore is running."""
        if not self._checks_restore:
            return None

        def read_state_under_lock(tx: Transaction) -> list[Row]:
            tx.run(load_query("transfer/lock_restore"))
            return tx.run(load_query("transfer/read_restore_state"))

        expires_at = time.monotonic() + RESTORE_DELAY_SECONDS
        [state] = self._read_unchecked(load_query("transfer/read_restore_state"))
        if state["restoring"]:
            [state] = self._run_managed_transaction(neo4j.Session.execute_write, read_state_under_lock)
        if state["restoring"]:
            raise UnavailableError("restore_interrupted", "A restore of this graph was interrupted.")
        self._restore_id, self._restore_check_expires_at = state["restore_id"], expires_at
        return cast(str | None, state["restore_id"])

    def _require_unchanged_restore_id(self, expected: str | None) -> None:
        if self._wait_for_restore() != expected:
            raise _build_restored_error()

    def _read_unchecked(self, query: str, /, **parameters: Any) -> list[Row]:
        # An auto-commit statement takes one round trip instead of three, but is not retried.
        with (
            suppress(UnavailableError),
            self._open_unchecked_session(default_access_mode=neo4j.READ_ACCESS) as session,
        ):
            return Transaction(session).run(query, **parameters)
        return self._run_managed_transaction(
            neo4j.Session.execute_read, lambda tx: tx.run(query, **parameters)
        )

    @contextmanager
    def _open_unchecked_session(self, **options: Any) -> Iterator[neo4j.Session]:
        if self._ensure_running:
            self._ensure_running()
        try:
            with self._driver.session(
                database=self._database,
                # Only a cluster needs bookmarks. After a reset of the local password, a session would wait
                # for transactions of the former system database.
                bookmark_manager=None
                if self._ensure_running
                else self._driver.execute_query_bookmark_manager,
                **options,
            ) as session:
                yield session
        except exceptions.Neo4jError as error:
            if _STORAGE_FAILURE.search(f"{error.code} {error.message}"):
                self._restart_if_failed()
                raise UnavailableError(
                    "neo4j_storage_failure",
                    "The database at {address} is unavailable; check its disk space and its log. "
                    "Neo4j reported {status}.",
                    address=self.address,
                    status=error.code,
                ) from error
            raise self._translate_error(error) from error
        except exceptions.ConfigurationError as error:  # The server's protocol lacks one of our options.
            raise self._build_version_error() from error
        except exceptions.DriverError as error:
            raise UnavailableError(
                "neo4j_unreachable",
                "Cannot reach Neo4j at {address}; check that it is running, that the port is Bolt's "
                "(usually 7687), and that the scheme ends in +s only if the server uses TLS.",
                address=self.address,
            ) from error

    def _run_managed_transaction(self, execute: Callable[..., Any], body: Callable[[Transaction], T]) -> T:
        def run_attempt() -> T:
            with self._open_unchecked_session() as session:
                return cast(T, execute(session, lambda managed: body(Transaction(managed))))

        return self._retry_once(run_attempt)

    def _read_server_version(self) -> str:
        # Outside a managed transaction, a wrong address or password fails at once.
        with self._open_unchecked_session() as session:
            return session.run("RETURN 1").consume().server.agent.partition("/")[2]

    def _retry_once(self, operation: Callable[[], T]) -> T:
        try:
            return operation()
        except UnavailableError:
            if not self._ensure_running:
                raise
        return operation()  # It first waits for the server, however long a rebuild takes.

    def _build_version_error(self) -> InputError:
        return InputError(
            "neo4j_too_old", "Neo4j at {address} is too old; use release 5.26 or later.", address=self.address
        )

    def _translate_error(self, error: exceptions.Neo4jError) -> TalentGraphError:
        if isinstance(error, exceptions.AuthError) or error.code.endswith("AuthenticationRateLimit"):
            return InputError(
                "neo4j_authentication_failed",
                "Neo4j at {address} refused the user name or password; check "
                "TALENTGRAPH_NEO4J_USER and TALENTGRAPH_NEO4J_PASSWORD.",
                address=self.address,
            )
        if error.code.endswith("DatabaseNotFound") and self._database:
            return InputError(
                "neo4j_database_not_found",
                "Neo4j at {address} has no database {database}; check TALENTGRAPH_NEO4J_DATABASE.",
                address=self.address,
                database=self._database,
            )
        if error.is_retryable():
            return UnavailableError(
                "neo4j_transient_failure",
                "Neo4j at {address} cannot answer now: {cause}",
                address=self.address,
                cause=error.message,
            )
        return TalentGraphError(
            "neo4j_request_refused", "Neo4j refused the request: {cause}", cause=error.message
        )


def _build_restored_error() -> UnavailableError:
    return UnavailableError(
        "restored_during_query", "The graph was restored from a backup during this query; try again."
    )


def _to_row(record: neo4j.Record) -> Row:
    return dict(zip(record.keys(), record, strict=True))
