"""`sources add`, `list`, `remove` and `sync`."""

import re
from typing import TYPE_CHECKING, Annotated, Any

import typer

from talentgraph.cli.options import AppliedToOption, JsonOption, PluralKind, QueueOption
from talentgraph.cli.output import (
    format_reason_with_remedy,
    format_timestamp,
    print_rows,
    print_text_or_json,
    print_to_stderr,
)
from talentgraph.cli.remedies import REMEDIES
from talentgraph.cli.session import open_graph
from talentgraph.errors import InputError, append_remedy

if TYPE_CHECKING:
    from talentgraph.graph.sources import Source

app = typer.Typer()
commands = typer.Typer(help="Job boards and directories that are kept in sync.", no_args_is_help=True)
app.add_typer(commands, name="sources")

_SECONDS_PER_UNIT = {"d": 86_400, "h": 3600, "m": 60, "s": 1}
_NO_SOURCES_MESSAGE = "There are no sources; add one with `talentgraph sources add`."


@commands.command("add")
def add_source(
    kind: Annotated[PluralKind, typer.Argument(help="What the documents are.")],
    address: Annotated[
        str, typer.Argument(metavar="URL|FOLDER", help="A job board, or a directory to watch.")
    ],
    name: Annotated[
        str | None, typer.Option("--source", "--name", metavar="NAME", help="Its name; ids become NAME:ID.")
    ] = None,
    every: Annotated[
        str | None, typer.Option(metavar="30m|6h|1d", help="How often; by default 1h, or 1m for a directory.")
    ] = None,
    applied_to: AppliedToOption = None,
    as_json: JsonOption = False,
) -> None:
    """Add a source, or change its interval."""
    with open_graph() as graph:
        source = graph.sources.add(
            address, kind.singular, name=name, every_seconds=_parse_interval(every), applied_to=applied_to
        )
    message = f"Added {source.name}. `talentgraph up` keeps it in sync; `sources sync` reads it now."
    print_text_or_json(message, _convert_source_to_row(source), as_json)


@commands.command("list")
def list_sources(as_json: JsonOption = False) -> None:
    """List each source's interval, last result and last error."""
    with open_graph() as graph:
        print_rows(map(_convert_source_to_row, graph.sources.list()), as_json, empty=_NO_SOURCES_MESSAGE)


@commands.command("remove")
def remove_source(
    name: str,
    close_ads: Annotated[bool, typer.Option("--close-ads", help="Close the board's ads too.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Stop syncing a source. Its documents stay in the graph."""
    with open_graph() as graph:
        closed = graph.sources.remove(name, close_ads=close_ads)
    message = f"Removed {name}." + (f" Ads closed: {closed:,}." if close_ads else "")
    print_text_or_json(message, {"name": name, "closed": closed}, as_json)


@commands.command("sync")
def sync_sources(
    names: Annotated[list[str] | None, typer.Argument(metavar="[NAME]...", help="All, unless named.")] = None,
    queue: QueueOption = False,
    as_json: JsonOption = False,
) -> None:
    """Read sources now. Exits with 1 if any had an error."""
    has_failure = False
    with open_graph() as graph:
        if not graph.sources.list():
            print_to_stderr(_NO_SOURCES_MESSAGE)
        for result in graph.sources.stream_sync(names or (), queue=queue):
            source = result.source
            has_failure |= bool(result.error)
            message = f"{source.name}: {source.result if result.ran else 'another sync is running'}"
            print_text_or_json(
                message, {**_convert_source_to_row(source), "ran": result.ran, **result.counts}, as_json
            )
            if result.error:
                print_to_stderr(f"{source.name}: {_format_error(source)}")
            for item in (*result.failures[1:], *result.skips):
                print_to_stderr(f"{source.name}: {item.origin}: {format_reason_with_remedy(item)}")
    raise typer.Exit(has_failure)


def _parse_interval(interval: str | None) -> float | None:
    if interval is None:
        return None
    match = re.fullmatch(
        r"(\d+(?:\.\d+)?) ?(s|secs?|seconds?|m|mins?|minutes?|h|hours?|d|days?)", interval.strip().lower()
    )
    if not match:
        raise InputError(
            "invalid_interval_syntax",
            "{interval} is not an interval; give a number and a unit, as in 30m, 6h or 1d.",
            interval=interval,
        )
    return float(match[1]) * _SECONDS_PER_UNIT[match[2][0]]


def _format_error(source: "Source") -> str:
    return append_remedy(source.error, source.error_code, source.error_parameters, REMEDIES)


def _convert_source_to_row(source: "Source") -> dict[str, Any]:
    unit = next(
        (unit for unit, seconds in _SECONDS_PER_UNIT.items() if source.every_seconds % seconds == 0), "s"
    )
    return {
        "name": source.name,
        "kind": source.kind,
        "address": source.address,
        "every": f"{source.every_seconds / _SECONDS_PER_UNIT[unit]:g}{unit}",
        "synced": format_timestamp(source.synced_at) if source.synced_at else None,
        "result": source.result,
        "error": _format_error(source),
        "applied_to": source.applied_to,
    }
