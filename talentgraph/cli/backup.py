"""`backup` and `restore`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from talentgraph.cli.options import JsonOption, OutputFileArgument, YesOption
from talentgraph.cli.output import print_text_or_json
from talentgraph.cli.prompts import ask_confirmation
from talentgraph.cli.session import open_graph

if TYPE_CHECKING:
    from talentgraph.graph.backup.file_format import BackupSummary

app = typer.Typer()


@app.command("backup")
def write_backup(file: OutputFileArgument, as_json: JsonOption = False) -> None:
    """Write the whole graph to a file."""
    with open_graph() as graph:
        summary = graph.backup(file)
    message = f"Wrote {summary.nodes:,} nodes and {summary.edges:,} edges to {file}."
    print_text_or_json(message, {"file": file, **asdict(summary)}, as_json)


@app.command("restore")
def restore_backup(
    file: Annotated[Path, typer.Argument(help="A file that `backup` wrote.")],
    yes: YesOption = False,
    as_json: JsonOption = False,
) -> None:
    """Replace the graph by a backup."""

    def confirm_replace(summary: "BackupSummary") -> bool:
        return yes or ask_confirmation(f"Replace all that the graph holds by the backup of {summary.made}?")

    with open_graph() as graph:
        restored = graph.restore(file, replace=confirm_replace)
    message = f"Restored {restored.nodes:,} nodes and {restored.edges:,} edges."
    if restored.left_out:
        message += f"\nLeft out {restored.left_out:,} who had been forgotten since the backup was made."
    print_text_or_json(message, {"file": file, **asdict(restored)}, as_json)
