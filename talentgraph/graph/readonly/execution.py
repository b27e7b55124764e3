"""Runs a user's Cypher if Neo4j's own plan shows that it only reads the graph."""

import re
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from dataclasses import dataclass
from itertools import accumulate
from threading import Semaphore, Thread
from typing import Any
from uuid import uuid4

import neo4j
from neo4j.exceptions import Neo4jError

from talentgraph.errors import InputError, UnavailableError
from talentgraph.graph.local import LocalServer
from talentgraph.graph.readonly.interruptible import add_termination_checks
from talentgraph.graph.readonly.result_limits import fetch_rows
from talentgraph.graph.readonly.watchdog import stop_server_if_stuck
from talentgraph.graph.store import Row, Store, load_query

MAX_NESTING = 40
MAX_CONCURRENT_QUERIES = 4
# A query counts until Neo4j has ended it, which bounds this process's memory and its share of Neo4j's cores.
_running_queries = Semaphore(MAX_CONCURRENT_QUERIES)

ALLOWED_PROCEDURES = frozenset(
    {
        "db.index.fulltext.queryNodes",
        "db.index.fulltext.queryRelationships",
        "db.index.vector.queryNodes",
        "db.index.vector.queryRelationships",
        "db.labels",
        "db.propertyKeys",
        "db.relationshipTypes",
        "db.schema.nodeTypeProperties",
        "db.schema.relTypeProperties",
        "db.schema.visualization",
    }
)

# Neo4j counts these as reads, though they reach files, addresses, settings or other users' work.
_FORBIDDEN_OPERATORS = re.compile(r"LoadCSV|Terminate|Transaction|Administration|Show(?!Indexes|Constraints)")


@dataclass(frozen=True, slots=True)
class QueryLimits:
    max_rows: int
    max_mb: float
    timeout_seconds: float

    def __post_init__(self) -> None:
        if not (self.max_rows >= 1 and self.max_mb > 0 and 0 < self.timeout_seconds <= 86_400):
            raise InputError(
                "invalid_query_limits",
                "The row limit must be 1 or more, the size limit above 0, "
                "and the time limit above 0 and at most a day.",
            )


def run_read_only_query(
    store: Store,
    text: str,
    parameters: Mapping[str, Any],
    limits: QueryLimits,
    local_server: LocalServer | None,
) -> list[Row]:
    """Return all rows as JSON values, or raise an error. A result is never truncated.

    `local_server` is the server behind `store`, if it is the local one.
    """
    if not text.strip():
        raise InputError(
            "empty_cypher_query", "The query is empty; try: MATCH (a:Ad) RETURN a.id, a.title LIMIT 5"
        )
    # Neo4j's parser cannot be interrupted, and takes minutes over thousands of nested brackets.
    if max(accumulate((character in "([{") - (character in ")]}") for character in text)) > MAX_NESTING:
        raise InputError(
            "cypher_nested_too_deep",
            "Brackets may nest {limit} deep at most; simplify the query.",
            limit=MAX_NESTING,
        )
    if not _running_queries.acquire(timeout=limits.timeout_seconds):
        raise UnavailableError(
            "too_many_cypher_queries",
            "{count} other Cypher queries are running; try again later.",
            count=MAX_CONCURRENT_QUERIES,
        )
    result: Future[list[Row]] = Future()
    query_id, deadline = uuid4().hex, time.monotonic() + limits.timeout_seconds

    def fetch_result() -> None:
        try:
            result.set_result(
                _check_and_fetch_rows(store, text, dict(parameters), limits, query_id, deadline)
            )
        except Exception as error:
            result.set_exception(error)
        finally:
            _running_queries.release()

    # Neo4j looks for expired transactions only every two seconds, and some queries ignore termination.
    Thread(target=fetch_result, daemon=True).start()
    try:
        return result.result(limits.timeout_seconds)
    except BaseException as error:
        if local_server:
            # Not a daemon, so that a command does not exit while its query is still running.
            Thread(target=stop_server_if_stuck, args=(local_server, query_id), daemon=False).start()
        if isinstance(error, TimeoutError):
            raise _build_timeout_error(limits.timeout_seconds) from None
        raise


def _check_and_fetch_rows(
    store: Store, text: str, parameters: dict[str, Any], limits: QueryLimits, query_id: str, deadline: float
) -> list[Row]:
    plugin_functions = [row["name"] for row in store.read(load_query("readonly/list_plugin_functions"))]
    with store.open_session(default_access_mode=neo4j.READ_ACCESS) as session:
        if (remaining_seconds := deadline - time.monotonic()) <= 0:
            raise _build_timeout_error(limits.timeout_seconds)
        try:
            # The session ends without a commit.
            tx = session.begin_transaction({"query_id": query_id}, timeout=remaining_seconds)
            # The original text is explained first, for its column names and the positions in its errors.
            explain_result = tx.run(f"EXPLAIN {text}", parameters)
            columns = explain_result.keys()
            _require_read_only_plan(explain_result.consume(), plugin_functions)
            if (interruptible := add_termination_checks(text)) != text:
                _require_read_only_plan(
                    tx.run(f"EXPLAIN {interruptible}", parameters).consume(), plugin_functions
                )
            return fetch_rows(tx, interruptible, parameters, columns, limits.max_rows, limits.max_mb)
        except Neo4jError as error:
            raise _translate_error(error, limits.timeout_seconds) from None
        except (OverflowError, TypeError, ValueError) as error:
            raise InputError(
                "cypher_not_encodable",
                "The query or a parameter cannot be sent to Neo4j: {cause}.",
                cause=str(error),
            ) from None


def _require_read_only_plan(summary: neo4j.ResultSummary, plugin_functions: list[str]) -> None:
    if summary.plan is None:
        raise _build_refusal_error("has no plan that can be checked")
    for operator in _iterate_operators(summary.plan):
        name = operator["operatorType"].partition("@")[0]
        if _FORBIDDEN_OPERATORS.match(name):
            raise _build_refusal_error(f"reaches beyond it ({name})")
        details = operator["args"].get("Details", "")
        if name == "ProcedureCall" and (procedure := details.partition("(")[0]) not in ALLOWED_PROCEDURES:
            raise _build_refusal_error(f"calls {procedure}, which is not an allowed procedure")
        # A plugin's function can run further Cypher, which the plan does not show.
        for function in plugin_functions:
            if f"{function}(".lower() in details.lower():
                raise _build_refusal_error(f"calls {function}, which belongs to a plugin")
    if summary.query_type != "r":
        raise _build_refusal_error("would change the graph, its schema or the server")


def _iterate_operators(plan: dict[str, Any]) -> Iterator[dict[str, Any]]:
    stack = [plan]
    while stack:
        yield (operator := stack.pop())
        stack += operator.get("children", ())


def _build_refusal_error(reason: str) -> InputError:
    return InputError(
        "cypher_not_read_only",
        "Only reading the graph is allowed here, and this query {reason}.",
        reason=reason,
    )


def _build_timeout_error(timeout_seconds: float) -> InputError:
    return InputError(
        "cypher_timeout", "The query ran past its limit of {seconds:g} s; narrow it.", seconds=timeout_seconds
    )


def _translate_error(error: Neo4jError, timeout_seconds: float) -> Exception:
    if "TimedOut" in error.code:
        return _build_timeout_error(timeout_seconds)
    if "Memory" in error.code:
        return InputError("cypher_out_of_memory", "The query needs more memory than Neo4j has; narrow it.")
    if error.is_retryable():
        return error
    # Neo4j quotes the statement after the first line, and counts columns with our EXPLAIN in it.
    problem = error.message.partition('\n"')[0]
    problem = re.sub(
        r"(?<=\(line 1, column )\d+", lambda match: str(int(match[0]) - len("EXPLAIN ")), problem
    )
    problem = re.sub(r" \(offset: \d+\)|: expected .{100,}(?= \(line)", "", " ".join(problem.split()))
    return InputError("invalid_cypher", "Neo4j cannot run this query: {problem}", problem=problem)
