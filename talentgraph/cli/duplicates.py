"""`duplicates`."""

from dataclasses import asdict
from typing import Annotated

import typer

from talentgraph.cli.options import DocumentArgument, JsonOption, KindOption
from talentgraph.cli.output import print_rows, print_text_or_json
from talentgraph.cli.session import open_graph

app = typer.Typer()
commands = typer.Typer()
app.add_typer(commands, name="duplicates")


@commands.callback(invoke_without_command=True)
def list_duplicates(
    context: typer.Context,
    joined: Annotated[bool, typer.Option("--joined", help="List the merged pairs instead.")] = False,
    as_json: JsonOption = False,
) -> None:
    """List possible duplicates, and merge or separate them."""
    if context.invoked_subcommand is None:
        with open_graph() as graph:
            print_rows(
                map(asdict, graph.corrections.duplicates(joined=joined)), as_json, empty="No duplicates."
            )


@commands.command("merge")
def merge_duplicates(
    document: DocumentArgument, other: DocumentArgument, kind: KindOption = None, as_json: JsonOption = False
) -> None:
    """Make two candidates one, or link two ads as re-posts."""
    with open_graph() as graph:
        graph.corrections.merge_duplicates(document, other, kind=kind and kind.singular)
    print_text_or_json(
        f"Merged; `talentgraph duplicates undo {other}` separates them.",
        {"id": document, "other": other},
        as_json,
    )


@commands.command("dismiss")
def dismiss_duplicates(
    document: DocumentArgument, other: DocumentArgument, kind: KindOption = None, as_json: JsonOption = False
) -> None:
    """Mark two documents as not duplicates."""
    with open_graph() as graph:
        graph.corrections.dismiss_duplicates(document, other, kind=kind and kind.singular)
    print_text_or_json(
        "They stay separate, and are no longer listed.", {"id": document, "other": other}, as_json
    )


@commands.command("undo")
def unmerge_document(
    document: DocumentArgument, kind: KindOption = None, as_json: JsonOption = False
) -> None:
    """Separate a document from those that it was merged with."""
    with open_graph() as graph:
        graph.corrections.part_duplicate(document, kind=kind and kind.singular)
    print_text_or_json(f"{document} is separate again.", {"id": document}, as_json)
