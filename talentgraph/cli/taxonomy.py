"""`taxonomy load`, `status` and `remove`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from talentgraph.cli.options import JsonOption
from talentgraph.cli.output import print_rows, print_to_stderr
from talentgraph.cli.session import open_graph

app = typer.Typer()
commands = typer.Typer(no_args_is_help=True)
app.add_typer(commands, name="taxonomy", help="Link skills and titles to ESCO.")


@commands.command("load")
def load_taxonomy(
    directory: Annotated[
        Path, typer.Argument(metavar="FOLDER", help="The unzipped ESCO download: English, CSV.")
    ],
    encoder: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Link with this sentence encoder, such as Xenova/all-MiniLM-L6-v2."
        ),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Load ESCO, and link the skills and titles that it clearly names."""
    with open_graph() as graph:
        print_rows(map(asdict, graph.taxonomy.load(directory, encoder)), as_json)
    print_to_stderr("This service uses the ESCO classification of the European Commission.")


@commands.command("status")
def show_status(as_json: JsonOption = False) -> None:
    """Count the concepts, and the entities that are linked to them."""
    with open_graph() as graph:
        print_rows(map(asdict, graph.taxonomy.status()), as_json)


@commands.command("remove")
def remove_taxonomy() -> None:
    """Remove the concepts and the links to them."""
    with open_graph() as graph:
        graph.taxonomy.remove()
    print_to_stderr("The graph has no taxonomy now.")
