"""`db`: the local Neo4j."""

from typing import TYPE_CHECKING

import typer

from talentgraph.cli.options import JsonOption
from talentgraph.cli.output import print_json, print_text_or_json, print_to_stderr
from talentgraph.cli.session import open_graph

if TYPE_CHECKING:
    from talentgraph.graph.local import ServerAddress

app = typer.Typer()
commands = typer.Typer(help="Start, stop and find the local Neo4j.", no_args_is_help=True)
app.add_typer(commands, name="db")


@commands.command("start")
def start_server(as_json: JsonOption = False) -> None:
    """Start it, after downloading it if necessary. Any command that needs the graph does so too."""
    with open_graph() as graph:
        _print_status(graph.db.start(), as_json)


@commands.command("stop")
def stop_server(as_json: JsonOption = False) -> None:
    """Stop it. The data stays."""
    with open_graph() as graph:
        stopped = graph.db.stop()
    message = "Stopped the local Neo4j." if stopped else "The local Neo4j was not running."
    print_text_or_json(message, {"running": False, "uri": None, "stopped": stopped}, as_json)


@commands.command("status")
def show_status(as_json: JsonOption = False) -> None:
    """Show whether it runs, and at which addresses."""
    with open_graph() as graph:
        _print_status(graph.db.status(), as_json)
        if graph.context.settings.neo4j_uri:
            print_to_stderr(
                "TALENTGRAPH_NEO4J_URI is set, so other commands use that Neo4j, not the local one."
            )


@commands.command("password")
def show_password(as_json: JsonOption = False) -> None:
    """Print its password, for Neo4j Browser and other clients."""
    with open_graph() as graph:
        address = graph.db.start()
    row = {"uri": address.uri, "user": address.user, "password": address.password}
    print_text_or_json(address.password, row, as_json)


@commands.command("browser")
def open_browser(as_json: JsonOption = False) -> None:
    """Open Neo4j Browser on it. With --json, only print the link."""
    import webbrowser

    with open_graph() as graph:
        url = graph.db.browser()
    if as_json:
        # A web browser may write to the standard output that it inherits.
        print_json({"browser": url})
        return
    print(f"Neo4j Browser is at {url}")
    print("`talentgraph db password` prints the password to sign in with.")
    print("`talentgraph export browser` writes favourites and a style for it.", flush=True)
    if not webbrowser.open(url):
        print_to_stderr("No web browser could be started; open the link yourself.")


@commands.command("rebuild")
def rebuild_store(as_json: JsonOption = False) -> None:
    """Rewrite its files, so that they hold no trace of forgotten people."""
    with open_graph() as graph:
        graph.db.start()
        rebuilt = graph.rebuild_store()
    message = "Rebuilt the store." if rebuilt else "Nobody was forgotten since the store was made."
    print_text_or_json(message, {"rebuilt": rebuilt}, as_json)


@commands.command("repair")
def repair_store(as_json: JsonOption = False) -> None:
    """Open a store whose transaction log is corrupt, as after a full disk. Keeps a copy first."""
    with open_graph() as graph:
        copy_directory = graph.db.repair()
    message = (
        "Repaired the store by cutting off the unreadable end of its transaction log.\n"
        f"The copy in {copy_directory} holds personal data. Delete it once you have checked the graph; "
        "the next `forget` deletes it too."
        if copy_directory
        else "The store opens, so it needs no repair."
    )
    print_text_or_json(message, {"repaired": bool(copy_directory), "copy": copy_directory}, as_json)


def _print_status(address: "ServerAddress | None", as_json: bool) -> None:
    if as_json and address:
        print_json({"running": True, "uri": address.uri, "user": address.user, "browser": address.browser})
    elif as_json:
        print_json({"running": False, "uri": None})
    elif address:
        print(f"The local Neo4j runs at {address.uri}, and Neo4j Browser at {address.browser}")
        print(f"Sign in as {address.user}; `talentgraph db password` prints the password.")
    else:
        print("The local Neo4j is not running; `talentgraph db start` starts it.")
