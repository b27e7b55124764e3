"""`key show` and `key reset`."""

import typer

from talentgraph.cli.options import JsonOption, YesOption
from talentgraph.cli.output import print_text_or_json
from talentgraph.cli.prompts import ask_confirmation
from talentgraph.cli.session import open_graph
from talentgraph.errors import InputError

app = typer.Typer()
commands = typer.Typer(help="The secret key of erasures, tokens and audit records.", no_args_is_help=True)
app.add_typer(commands, name="key")


@commands.command("show")
def show_key(as_json: JsonOption = False) -> None:
    """Print it, for TALENTGRAPH_SECRET_KEY on other machines that use this graph."""
    with open_graph() as graph:
        secret = graph.access.get_secret_key()
    print_text_or_json(secret, {"key": secret}, as_json)


@commands.command("reset")
def reset_key(yes: YesOption = False, as_json: JsonOption = False) -> None:
    """Delete the erasures, tokens and audit records of a key that is lost on every machine.

    Forgotten people can then be loaded again, until `restore` brings back the erasures of a backup.
    """
    question = "Delete all erasures, tokens and audit records, so that forgotten people can be loaded again?"
    if not (yes or ask_confirmation(question)):
        raise InputError("key_reset_not_confirmed", "The key was not reset; pass --yes to reset it.")
    with open_graph() as graph:
        graph.access.reset_secret_key()
    print_text_or_json("Deleted the records of the lost key.", {"reset": True}, as_json)
