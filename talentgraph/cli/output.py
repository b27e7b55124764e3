"""Prints results on standard output, and messages and progress on standard error."""

import json
import sys
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from functools import cache
from typing import TYPE_CHECKING, Any

from talentgraph.cli.remedies import REMEDIES
from talentgraph.errors import append_remedy
from talentgraph.progress import ProgressCallback
from talentgraph.records import IngestResult, IngestStatus
from talentgraph.text.control_characters import strip_control_characters

if TYPE_CHECKING:
    from rich.console import Console

PROGRESS_LOG_INTERVAL_SECONDS = 10


@cache
def get_console(stderr: bool = False) -> "Console":
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def format_for_terminal(value: object) -> str:
    """Return `value` as text without control characters."""
    if isinstance(value, float):
        return f"{value:.3f}".rstrip("0").rstrip(".")
    if isinstance(value, list | tuple):
        return ", ".join(map(format_for_terminal, value))
    return "" if value is None else strip_control_characters(str(value))


def format_timestamp(seconds: float) -> str:
    return datetime.fromtimestamp(seconds).astimezone().isoformat(timespec="seconds")


def format_reason_with_remedy(result: IngestResult) -> str:
    """Return `result.reason`, followed by the command-line remedy for its code."""
    return append_remedy(result.reason, result.code, result.parameters, REMEDIES)


def print_to_stderr(message: str) -> None:
    """Print `message` on standard error, so that it stays out of piped output."""
    print(format_for_terminal(message), file=sys.stderr)


def print_ingest_result(result: IngestResult) -> None:
    is_stored = result.status not in (IngestStatus.FAILED, IngestStatus.SKIPPED)
    name = result.id if is_stored else result.origin or result.id
    print_to_stderr(f"{result.status:<10}{name}: {format_reason_with_remedy(result)}")


def print_json(row: Mapping[str, Any]) -> None:
    print(json.dumps(row, default=str))


def print_text_or_json(message: str, row: Mapping[str, Any], as_json: bool) -> None:
    """Print `row` if `as_json`, and otherwise `message`."""
    if as_json:
        print_json(row)
    else:
        print(format_for_terminal(message))


def print_rows(rows: Iterable[Mapping[str, Any]], as_json: bool, empty: str = "No results.") -> None:
    """Print JSON Lines, or a table with the first row's columns."""
    if as_json:
        for row in rows:
            print_json(row)
    elif rows := list(rows):
        from rich.table import Column, Table

        columns = (Column(format_for_terminal(name), overflow="fold") for name in rows[0])
        table = Table(*columns, box=None, pad_edge=False)
        for row in rows:
            table.add_row(*(format_for_terminal(row.get(name)) for name in rows[0]))
        get_console().print(table)
    else:
        print_to_stderr(empty)


@contextmanager
def show_progress(description: str, total: int | None = None) -> Iterator[ProgressCallback]:
    """Show a bar on a terminal. Otherwise log a line at intervals, so that a fast step logs nothing."""
    if not sys.stderr.isatty():
        yield _make_progress_logger(description, total)
        return
    from rich import progress as rich_progress

    with rich_progress.Progress(
        rich_progress.TextColumn("{task.description}", markup=False),
        rich_progress.BarColumn(),
        rich_progress.TaskProgressColumn(text_format_no_percentage="{task.completed:,}"),
        rich_progress.TimeElapsedColumn(),
        console=get_console(stderr=True),
        transient=True,
        # Rich redirects printed rows to the bar's stream, which is correct only if both are the terminal.
        redirect_stdout=sys.stdout.isatty(),
    ) as display:
        task = display.add_task(format_for_terminal(description), total=total)
        yield lambda steps: display.advance(task, steps)


def _make_progress_logger(description: str, total: int | None) -> ProgressCallback:
    completed, logged_at = 0, time.monotonic()

    def log_progress(steps: int) -> None:
        nonlocal completed, logged_at
        completed += steps
        if time.monotonic() - logged_at >= PROGRESS_LOG_INTERVAL_SECONDS:
            logged_at = time.monotonic()
            print_to_stderr(f"{description}: {completed:,}" + (f" of {total:,}" if total else ""))

    return log_progress
