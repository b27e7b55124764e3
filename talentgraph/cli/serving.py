"""`serve`, `tokens add`, `list` and `revoke`, and `audit`."""

import os
from collections.abc import Collection
from dataclasses import asdict
from threading import Thread
from typing import TYPE_CHECKING, Annotated

import typer

from talentgraph.cli.options import DEFAULT_PORT, JsonOption, ModelOption, PortOption
from talentgraph.cli.output import format_timestamp, print_json, print_rows, print_to_stderr
from talentgraph.cli.session import open_graph

if TYPE_CHECKING:
    from talentgraph.api import TalentGraph

_DEFAULT_HOST = "127.0.0.1"
_IMPORT_PROCESSES = 2

app = typer.Typer()
commands = typer.Typer(help="Named sign-ins for the web UI and the REST API.", no_args_is_help=True)
app.add_typer(commands, name="tokens")


@app.command("serve")
def serve_web_ui(
    port: PortOption = DEFAULT_PORT,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = _DEFAULT_HOST,
    allowed_hosts: Annotated[
        list[str] | None,
        typer.Option("--allow-host", metavar="NAME", help="Another host name to accept in requests."),
    ] = None,
    model: ModelOption = None,
    as_json: JsonOption = False,
) -> None:
    """Run the web UI, with the REST API under /api."""
    # Set before NumPy loads. On a shortlist's small products a second thread only spins, at triple the cost.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # In the server's own process, an import would hold the GIL that every request needs.
    with open_graph(model=model, processes=_IMPORT_PROCESSES) as graph:
        serve_graph(graph, port, as_json, host, allowed_hosts or ())


def serve_graph(
    graph: "TalentGraph",
    port: int,
    as_json: bool,
    host: str = _DEFAULT_HOST,
    allowed_hosts: Collection[str] = (),
    browser_query: str = "",
) -> None:
    """Print the sign-in link, and serve until interrupted. With `browser_query`, open that page too."""
    import webbrowser

    from talentgraph.web.server import run_server

    def announce_sign_in_link(url: str, token: str) -> None:
        link = f"{url}/?token={token}" + (browser_query and f"&{browser_query}")
        if as_json:
            print_json({"url": url, "token": token, "link": link})
        else:
            print(f"talentgraph is ready. This link signs you in until the server stops:\n\n  {link}\n")
        print(end="", flush=True)
        if browser_query and not as_json:
            # A terminal browser blocks until it exits.
            Thread(target=webbrowser.open, args=[link], daemon=True).start()

    run_server(graph, host, port, allowed_hosts, announce_sign_in_link)


@commands.command("add")
def add_token(
    name: Annotated[str, typer.Argument(help="Whose it is, as the audit record will show it.")],
    read_only: Annotated[bool, typer.Option("--read-only", help="Allow only reads.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Create a token and print it. It cannot be shown again."""
    with open_graph() as graph:
        secret = graph.access.add_token(name, read_only=read_only)
    if as_json:
        print_json({"name": name, "read_only": read_only, "token": secret})
    else:
        print(secret)
        print_to_stderr(
            "Keep it now: only its hash is stored. It works on the sign-in page and as a bearer token."
        )


@commands.command("list")
def list_tokens(as_json: JsonOption = False) -> None:
    """List the valid tokens."""
    with open_graph() as graph:
        rows = [
            asdict(token) | {"created_at": format_timestamp(token.created_at)}
            for token in graph.access.list_tokens()
        ]
    print_rows(rows, as_json, empty="There are no tokens; make one with `talentgraph tokens add NAME`.")


@commands.command("revoke")
def revoke_token(name: str, as_json: JsonOption = False) -> None:
    """Revoke a token at once, in open browsers too."""
    with open_graph() as graph:
        graph.access.revoke_token(name)
    print_rows([{"name": name, "status": "revoked"}], as_json)


@app.command("audit")
def list_audit_records(
    subject: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="Only what touched this ad, candidate or entity.")
    ] = None,
    limit: Annotated[int, typer.Option(min=1, max=10**9, help="How many of the latest.")] = 100,
    as_json: JsonOption = False,
) -> None:
    """List who exported, corrected or erased what on the web."""
    with open_graph() as graph:
        records = graph.access.list_audit_records(subject, limit=limit).items
    rows = [asdict(record) | {"recorded_at": format_timestamp(record.recorded_at)} for record in records]
    print_rows(rows, as_json, empty="Nothing is on record.")
