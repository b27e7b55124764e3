"""`search`, `query` and `cypher`."""

import json
from dataclasses import asdict
from typing import Annotated, Any

import typer

from talentgraph.cli.options import JsonOption, parse_assignments
from talentgraph.cli.output import print_json, print_rows, print_to_stderr
from talentgraph.cli.session import open_graph
from talentgraph.queries.limits import DEFAULT_SEARCH_LIMIT, MAX_QUERY_SECONDS, MAX_RESULT_MB, MAX_ROWS

app = typer.Typer()

ParamOption = Annotated[
    list[str] | None,
    typer.Option("--param", "-p", metavar="NAME=VALUE", help="A parameter; repeat for more."),
]


@app.command("search")
def search_candidates(
    text: Annotated[str, typer.Argument(help="Terms with AND, OR, NOT, brackets and quotes.")],
    limit: Annotated[
        int | None,
        typer.Option(min=1, help=f"The maximum to list: {DEFAULT_SEARCH_LIMIT}, or all with --json."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Find candidates, as in: search 'python AND NOT java'."""
    with open_graph() as graph:
        results = graph.search(text, limit or (None if as_json else DEFAULT_SEARCH_LIMIT))
    print_rows(map(asdict, results.hits), as_json, empty="No candidate matches.")
    if results.total > len(results.hits):
        print_to_stderr(f"The best {len(results.hits):,} of {results.total:,} matches; --limit lists more.")


@app.command("query")
def run_query(
    name: Annotated[str | None, typer.Argument(help="Leave it out to list the catalogue.")] = None,
    param: ParamOption = None,
    show: Annotated[
        bool, typer.Option("--show", help="Print its Cypher, to paste into Neo4j Browser.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Run a catalogue query, as in: query entities_like -p entity=excel."""
    from talentgraph.queries.catalogue import get_catalogue_query, load_catalogue

    if name and not show:
        with open_graph() as graph:
            print_rows(graph.query(name, **parse_assignments(param)), as_json)
        return
    for entry in [get_catalogue_query(name)] if name else load_catalogue().values():
        if as_json:
            print_json(asdict(entry))
        elif show:
            print(entry.text)
        else:
            print(f"{entry.name}: {entry.question}")
            for parameter in entry.parameters:
                usage = f"    -p {parameter.name}={parameter.default or '...'}"
                print(f"{usage:<32} {parameter.description}")


@app.command("cypher")
def run_cypher(
    text: Annotated[str, typer.Argument(help="One statement that only reads.")],
    param: ParamOption = None,
    max_rows: Annotated[int, typer.Option(help="More rows than this are an error.")] = MAX_ROWS,
    max_mb: Annotated[float, typer.Option(help="A result of more megabytes is an error.")] = MAX_RESULT_MB,
    timeout: Annotated[float, typer.Option(help="Seconds that it may run.")] = MAX_QUERY_SECONDS,
    as_json: JsonOption = False,
) -> None:
    """Run your own read-only Cypher. A parameter's value is JSON, or else text."""
    parameters = {name: _parse_parameter_value(value) for name, value in parse_assignments(param).items()}
    with open_graph() as graph:
        print_rows(graph.cypher(text, parameters, max_rows=max_rows, max_mb=max_mb, timeout=timeout), as_json)


def _parse_parameter_value(value: str) -> Any:
    try:
        return json.loads(value)
    except ValueError:
        return value
