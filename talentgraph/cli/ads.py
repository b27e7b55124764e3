"""`ads add`, `edit`, `list`, `close`, `reopen`, `remove` and `preferences`."""

import sys
from typing import Annotated

import typer

from talentgraph.cli.options import AdIdArgument, JsonOption, YesOption, parse_assignments
from talentgraph.cli.output import print_rows, print_text_or_json
from talentgraph.cli.prompts import ask_confirmation
from talentgraph.cli.session import open_graph
from talentgraph.errors import InputError

app = typer.Typer()
commands = typer.Typer(help="Write, edit, close, reopen and remove ads.", no_args_is_help=True)
app.add_typer(commands, name="ads")

_TEXT_HELP = "The ad's text; - reads it from standard input."
FieldsOption = Annotated[
    list[str] | None,
    typer.Option("--field", metavar="NAME=VALUE", help="Such as company, location, pay or expires."),
]


@commands.command("add")
def add_ad(
    text: Annotated[str, typer.Argument(help=_TEXT_HELP)],
    title: Annotated[str, typer.Option(help="By default, the text's first line.")] = "",
    field: FieldsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Store a new ad, and print its id."""
    with open_graph() as graph:
        id = graph.ads.add(_read_ad_text_argument(text), title=title, fields=parse_assignments(field))
    print_text_or_json(id, {"id": id}, as_json)


@commands.command("edit")
def edit_ad(
    ad: AdIdArgument,
    text: Annotated[str | None, typer.Option(help=_TEXT_HELP)] = None,
    title: Annotated[str | None, typer.Option(help="The new title.")] = None,
    field: FieldsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Change an ad's text, title or fields. An empty field is removed."""
    with open_graph() as graph:
        id = graph.ads.edit(
            ad, text=text and _read_ad_text_argument(text), title=title, fields=parse_assignments(field)
        )
    print_text_or_json(f"Edited {id}.", {"id": id}, as_json)


@commands.command("list")
def list_open_ads(
    limit: Annotated[int, typer.Option(min=1, max=10**9, help="How many to list.")] = 20,
    as_json: JsonOption = False,
) -> None:
    """List the open ads with their counts by stage, those last worked on first."""
    with open_graph() as graph:
        items = graph.ads.list_open(limit=limit).items
    print_rows(
        ({"id": item.ad.id, "title": item.ad.title, **item.stages} for item in items),
        as_json,
        empty="No ad is open.",
    )


@commands.command("close")
def close_ad(ad: AdIdArgument, as_json: JsonOption = False) -> None:
    """Close an ad. Its board and history stay."""
    with open_graph() as graph:
        id = graph.ads.close(ad)
    print_text_or_json(f"Closed {id}.", {"id": id, "status": "closed"}, as_json)


@commands.command("reopen")
def reopen_ad(ad: AdIdArgument, as_json: JsonOption = False) -> None:
    """Open a closed ad again."""
    with open_graph() as graph:
        id = graph.ads.reopen(ad)
    print_text_or_json(f"Reopened {id}.", {"id": id, "status": "open"}, as_json)


@commands.command("remove")
def remove_ad(ad: AdIdArgument, yes: YesOption = False, as_json: JsonOption = False) -> None:
    """Delete an ad with its board and history. Its candidates stay."""
    if sys.stdin.isatty() and not (yes or ask_confirmation(f"Remove {ad}, with its board and history?")):
        raise InputError("removal_not_confirmed", "Nothing was removed.")
    with open_graph() as graph:
        id = graph.ads.remove(ad)
    print_text_or_json(f"Removed {id}.", {"id": id, "status": "removed"}, as_json)


@commands.command("preferences")
def show_preferences(ad: AdIdArgument, as_json: JsonOption = False) -> None:
    """Print the marks, filters and weights that `match --save` or the web UI kept with an ad."""
    with open_graph() as graph:
        values = graph.ads.get_preferences(ad)
    print_rows([values] if values else [], as_json, empty="Nothing is saved with this ad.")


def _read_ad_text_argument(argument: str) -> str:
    from talentgraph.ingest.decoding import decode_text

    if argument == "-":
        return decode_text(sys.stdin.buffer.read())
    if len(argument.split()) == 1:  # A file's name must not become an ad's text.
        raise InputError(
            "ad_text_expected",
            "Give the ad's text, or - to read it from standard input; `ingest ads` loads files.",
        )
    return argument
