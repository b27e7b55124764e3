"""`corrections` and `retag`."""

from datetime import datetime
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING, Annotated, Any

import typer

from talentgraph.cli.options import (
    DeviceOption,
    DocumentArgument,
    ForceOption,
    JsonOption,
    KindOption,
    ModelOption,
    OutputFileArgument,
    parse_assignments,
)
from talentgraph.cli.output import print_rows, print_text_or_json
from talentgraph.cli.session import open_graph
from talentgraph.records import Label

if TYPE_CHECKING:
    from talentgraph.graph.corrections import Correction

app = typer.Typer()
commands = typer.Typer(help="Correct entities, names and careers, and undo that.", no_args_is_help=True)
app.add_typer(commands, name="corrections")

EntityArgument = Annotated[str, typer.Argument(help="An entity's name, key or any wording of it.")]
EntryArgument = Annotated[str, typer.Argument(help="An id that `entries` shows.")]
ValuesArgument = Annotated[list[str], typer.Argument(help="NAME=VALUE, such as title=Nurse or end=2021-03.")]


@commands.command("add")
def add_entity(
    document: DocumentArgument,
    entity: EntityArgument,
    label: Annotated[Label | None, typer.Option("--type", help="Needed if the entity is new.")] = None,
    preferred: Annotated[bool, typer.Option("--preferred", help="The ad prefers it, not requires.")] = False,
    kind: KindOption = None,
    as_json: JsonOption = False,
) -> None:
    """Add an entity to a document."""
    with open_graph() as graph:
        correction = graph.corrections.add(
            document, entity, label=label, preferred=preferred, kind=kind and kind.singular
        )
    _print_correction(correction, as_json)


@commands.command("remove")
def remove_entity(
    document: DocumentArgument, entity: EntityArgument, kind: KindOption = None, as_json: JsonOption = False
) -> None:
    """Remove an entity from a document."""
    with open_graph() as graph:
        _print_correction(graph.corrections.remove(document, entity, kind=kind and kind.singular), as_json)


@commands.command("field")
def set_field(
    document: DocumentArgument,
    name: str,
    value: Annotated[str, typer.Argument(help="An empty one removes the field.")],
    kind: KindOption = None,
    as_json: JsonOption = False,
) -> None:
    """Set a field, such as a candidate's salary."""
    with open_graph() as graph:
        _print_correction(
            graph.corrections.set_field(document, name, value, kind=kind and kind.singular), as_json
        )


@commands.command("name")
def set_name(candidate: str, name: str, as_json: JsonOption = False) -> None:
    """Fix a candidate's name."""
    with open_graph() as graph:
        _print_correction(graph.corrections.set_name(candidate, name), as_json)


@commands.command("entries")
def list_entries(candidate: str, as_json: JsonOption = False) -> None:
    """List a candidate's positions, education and credentials."""
    with open_graph() as graph:
        entries = graph.corrections.list_entries(candidate)
    for _, rows in groupby(entries, itemgetter("kind")) if entries else [("", ())]:
        print_rows(rows, as_json, empty="No positions, education or credentials.")


@commands.command()
def add_entry(
    candidate: str,
    kind: Annotated[str, typer.Argument(help="position, education or credential.")],
    values: ValuesArgument,
    as_json: JsonOption = False,
) -> None:
    """Add a position, an education or a credential."""
    with open_graph() as graph:
        _print_correction(graph.corrections.add_entry(candidate, kind, parse_assignments(values)), as_json)


@commands.command()
def change_entry(
    candidate: str, entry: EntryArgument, values: ValuesArgument, as_json: JsonOption = False
) -> None:
    """Change a position, an education or a credential."""
    with open_graph() as graph:
        _print_correction(
            graph.corrections.change_entry(candidate, entry, parse_assignments(values)), as_json
        )


@commands.command()
def remove_entry(candidate: str, entry: EntryArgument, as_json: JsonOption = False) -> None:
    """Remove a position, an education or a credential."""
    with open_graph() as graph:
        _print_correction(graph.corrections.remove_entry(candidate, entry), as_json)


@commands.command("merge")
def merge_entities(entity: EntityArgument, into: EntityArgument, as_json: JsonOption = False) -> None:
    """Make one entity part of another, in all documents."""
    with open_graph() as graph:
        _print_correction(graph.corrections.merge(entity, into), as_json)


@commands.command("split")
def split_entity(
    entity: EntityArgument,
    wording: Annotated[str, typer.Argument(help="The wording that does not belong to it.")],
    into: Annotated[str | None, typer.Option(help="The entity that it names instead.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Move one wording out of an entity, in all documents."""
    with open_graph() as graph:
        _print_correction(graph.corrections.split(entity, wording, into=into), as_json)


@commands.command("rename")
def rename_entity(entity: EntityArgument, name: str, as_json: JsonOption = False) -> None:
    """Change the name under which an entity is shown."""
    with open_graph() as graph:
        _print_correction(graph.corrections.rename(entity, name), as_json)


@commands.command("list")
def list_corrections(as_json: JsonOption = False) -> None:
    """List the corrections, oldest first."""
    with open_graph() as graph:
        print_rows(map(_convert_correction_to_row, graph.corrections.all()), as_json, empty="No corrections.")


@commands.command("undo")
def undo_correction(
    code: Annotated[str, typer.Argument(help="As `list` shows it.")], as_json: JsonOption = False
) -> None:
    """Withdraw a correction."""
    with open_graph() as graph:
        correction = graph.corrections.undo(code)
    print_text_or_json(f"Undone: {correction.summary}.", _convert_correction_to_row(correction), as_json)


@commands.command("export")
def export_corrections(
    file: OutputFileArgument, force: ForceOption = False, as_json: JsonOption = False
) -> None:
    """Write the corrected documents as data for `tagger train`."""
    with open_graph() as graph:
        document_count = graph.export_corrections(file, replace=force)
    print_text_or_json(
        f"Wrote {document_count:,} to {file}.", {"file": file, "examples": document_count}, as_json
    )


@app.command("retag")
def retag_documents(
    everything: Annotated[bool, typer.Option("--all", help="Also the texts that are up to date.")] = False,
    model: ModelOption = None,
    device: DeviceOption = "cpu",
    as_json: JsonOption = False,
) -> None:
    """Run a newer model, or newer rules, over the stored texts."""
    with open_graph(model=model, device=device) as graph:
        document_count = graph.corrections.retag(everything=everything)
    message = (
        f"Retagged {document_count:,}; run `talentgraph embed` next."
        if document_count
        else "Every extraction is up to date."
    )
    print_text_or_json(message, {"retagged": document_count}, as_json)


def _convert_correction_to_row(correction: "Correction") -> dict[str, Any]:
    made_at = datetime.fromtimestamp(correction.made_at).isoformat(" ", timespec="minutes")
    return {
        "code": correction.code,
        "made": made_at,
        "action": correction.action,
        "summary": correction.summary,
    }


def _print_correction(correction: "Correction", as_json: bool) -> None:
    print_text_or_json(
        f"{correction.summary}; `talentgraph corrections undo {correction.code}` reverts it.",
        _convert_correction_to_row(correction),
        as_json,
    )
