"""The `talentgraph` command. Modules import heavy packages inside their commands, to keep `--help` fast."""

import atexit
import copy
import gc
import io
import logging
import os
import sys
from typing import Annotated

import typer

from talentgraph.cli import (
    ads,
    alerts,
    applications,
    backup,
    bias,
    corrections,
    database,
    doctor,
    documents,
    duplicates,
    embedding,
    erasure,
    exports,
    keys,
    matching,
    queries,
    queue,
    serving,
    sources,
    tagger,
    taxonomy,
)
from talentgraph.cli.output import print_to_stderr
from talentgraph.cli.remedies import REMEDIES
from talentgraph.errors import TalentGraphError, append_remedy

app = typer.Typer(
    no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False
)
for module in (
    matching,
    documents,
    ads,
    applications,
    alerts,
    bias,
    embedding,
    queries,
    serving,
    sources,
    queue,
    corrections,
    duplicates,
    erasure,
    exports,
    backup,
    taxonomy,
    database,
    keys,
    doctor,
    tagger,
):
    app.add_typer(module.app)


def _print_version(is_requested: bool) -> None:
    if is_requested:
        from importlib.metadata import version

        print(f"talentgraph {version('talentgraph')}")
        raise typer.Exit


@app.callback()
def _declare_global_options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    """Job ads and CVs in, explained shortlists out. Start with `talentgraph demo`."""


def _skip_final_gc() -> None:
    # torch's extensions would report uncollected objects as leaks, in pages of warnings.
    if "torch" not in sys.modules:
        gc.freeze()


def _select_app(command: str) -> typer.Typer:
    """Return `app` with only the module of `command`. Building every command's parameters takes 50 ms."""
    selected = copy.copy(app)
    for group in app.registered_groups:
        if (typer_app := group.typer_instance) and command in (
            each.name for each in typer_app.registered_commands
        ):
            selected.registered_groups = [group]
    return selected


def main() -> None:
    # Imports dominate a short command, and the GC would traverse their objects repeatedly and again at exit.
    gc.set_threshold(300_000)
    atexit.register(_skip_final_gc)
    # NumPy's threads would spin after each product, on the cores that Neo4j and the tagger need.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    # The driver logs each retry; the final failure is raised as a TalentGraphError.
    logging.getLogger("neo4j").addHandler(logging.NullHandler())
    try:
        _select_app("".join(sys.argv[1:2]))(prog_name="talentgraph")
    except TalentGraphError as error:
        print_to_stderr(f"Error: {append_remedy(str(error), error.code, error.parameters, REMEDIES)}")
        sys.exit(1)
    except OSError as error:
        # The user can correct a full disk or a denied permission, whichever call raises it.
        print_to_stderr(
            f"Error: {error.filename}: {error.strerror}." if error.filename else f"Error: {error}."
        )
        sys.exit(1)
