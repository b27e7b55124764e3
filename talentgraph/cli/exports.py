"""`export`: a shortlist, a person's data, and the files for Bloom, Neo4j Browser and graph tools."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from talentgraph.cli.matching import LimitOption
from talentgraph.cli.options import ForceOption, JsonOption, OutputFileArgument
from talentgraph.cli.output import print_text_or_json
from talentgraph.cli.preferences import add_preference_options
from talentgraph.cli.session import get_user_name, open_graph
from talentgraph.system.atomic_write import write_with_overwrite_guard


class _ExportGroup(TyperGroup):
    """Parses `export ID` as `export candidate ID`."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if command := next((argument for argument in args if not argument.startswith("-")), None):
            if command in self.commands:
                args.remove(command)
            args = [command if command in self.commands else "candidate", *args]
        return super().parse_args(ctx, args)


app = typer.Typer()
commands = typer.Typer(
    cls=_ExportGroup,
    help="Export a shortlist, a person's data, or files for other graph tools.",
    subcommand_metavar="CANDIDATE | COMMAND [ARGS]...",
    no_args_is_help=True,
)
app.add_typer(commands, name="export")


@commands.command("candidate")
def export_candidate(
    id: Annotated[str, typer.Argument(metavar="CANDIDATE", help="A candidate's id.")],
    page: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a readable HTML page instead.")
    ] = None,
    force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    """Print all stored data about a person, as JSON. `export CANDIDATE` is short for this."""
    with open_graph() as graph:
        if page:
            with write_with_overwrite_guard(page, force) as path:
                path.write_text(graph.export_page(id), encoding="utf-8")
            print_text_or_json(f"Wrote {page}.", {"file": page}, as_json)
            return
        personal_data = graph.export(id)
    print_text_or_json(
        json.dumps(personal_data, indent=2, ensure_ascii=False, default=str), personal_data, as_json
    )


@commands.command("shortlist")
@add_preference_options
def export_shortlist(
    ad: Annotated[str, typer.Argument(help="An ad's id, file or text.")],
    file: Annotated[Path, typer.Argument(help="Its extension is the format: .html, .xlsx or .csv.")],
    anonymous: Annotated[
        bool, typer.Option("--anonymous", help="Remove names, contacts, ids, employers and schools.")
    ] = False,
    selected: Annotated[
        bool, typer.Option("--selected", help="Include only those who were saved or moved on.")
    ] = False,
    internal: Annotated[
        bool, typer.Option("--internal", help="Add decisions, notes and stages to a spreadsheet.")
    ] = False,
    limit: LimitOption = 10,
    force: ForceOption = False,
    as_json: JsonOption = False,
    **preferences: Any,
) -> None:
    """Write an ad's shortlist for a client, as a printable page or a spreadsheet."""
    format = file.suffix.lower().removeprefix(".")
    if internal and (anonymous or format == "html"):
        raise typer.BadParameter("a page or an anonymous file never holds notes.", param_hint="--internal")
    with open_graph() as graph, write_with_overwrite_guard(file, force) as path:
        content, ids = graph.export_shortlist(
            ad,
            format,
            limit,
            client=not internal,
            anonymous=anonymous,
            selected=selected,
            by=get_user_name(),
            **preferences,
        )
        path.write_bytes(content)
    print_text_or_json(
        f"Wrote {file}. Candidates: {len(ids):,}.", {"file": file, "candidates": len(ids)}, as_json
    )


@commands.command("original")
def export_original(
    id: Annotated[str, typer.Argument(metavar="ID", help="A candidate's or an ad's id.")],
    file: Annotated[Path | None, typer.Argument(help="By default, its own name in this directory.")] = None,
    force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    """Write the file that a CV or an ad was read from."""
    with open_graph() as graph:
        original = graph.originals.read_file(None, id)
    file = file or Path(Path(original.name).name)
    with write_with_overwrite_guard(file, force) as path:
        path.write_bytes(original.content)
    print_text_or_json(f"Wrote {file}.", {"file": file}, as_json)


@commands.command("bloom")
def export_bloom(
    file: OutputFileArgument = Path("talentgraph-perspective.json"),
    force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    """Write a perspective for Neo4j Bloom."""
    with open_graph() as graph:
        graph.export_bloom(file, replace=force)
    print_text_or_json(f"Wrote {file}; import it in Bloom's Perspective gallery.", {"file": file}, as_json)


@commands.command("browser")
def export_browser(
    directory: Annotated[Path, typer.Argument(metavar="[FOLDER]", help="The directory to write to.")] = Path(
        "talentgraph-browser"
    ),
    force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    """Write favourites and a style for Neo4j Browser."""
    with open_graph() as graph:
        favourites, style = graph.export_browser(directory, replace=force)
    print_text_or_json(
        f"Wrote {favourites} and {style}.\nRun `talentgraph db browser`, and drop one at a time on its page.",
        {"favourites": favourites, "style": style},
        as_json,
    )


@commands.command("graphml")
def export_graphml(
    file: OutputFileArgument = Path("talentgraph.graphml"),
    identify: Annotated[
        bool, typer.Option("--identify", help="Give candidates' ids, names, titles and places.")
    ] = False,
    force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    """Write ads, candidates, careers and entities as GraphML."""
    with open_graph() as graph:
        node_count, edge_count = graph.export_graphml(file, identify=identify, replace=force)
    privacy_note = (
        "It names the candidates." if identify else "Candidates are numbered; --identify names them."
    )
    print_text_or_json(
        f"Wrote {node_count:,} nodes and {edge_count:,} edges to {file}. {privacy_note}",
        {"file": file, "nodes": node_count, "edges": edge_count},
        as_json,
    )
