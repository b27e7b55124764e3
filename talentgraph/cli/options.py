"""The options and arguments that several commands share."""

from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from talentgraph.errors import InputError

DEFAULT_PORT = 8000


class PluralKind(StrEnum):
    ADS = "ads"
    CVS = "cvs"

    @property
    def singular(self) -> str:
        return self.removesuffix("s")


DocumentArgument = Annotated[str, typer.Argument(help="The id of an ad or a candidate.")]
OutputFileArgument = Annotated[Path, typer.Argument(help="The file to write.")]
AdIdArgument = Annotated[str, typer.Argument(metavar="AD", help="An ad's id.")]
AppliedToOption = Annotated[
    str | None,
    typer.Option("--applied-to", metavar="AD", help="The id or file of the ad that they applied to."),
]
DeviceOption = Annotated[
    str, typer.Option("--device", metavar="auto|cpu|cuda", help="Where the tagger runs.")
]
ForceOption = Annotated[bool, typer.Option("--force", help="Replace a file that exists.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON Lines and nothing else.")]
KindOption = Annotated[
    PluralKind | None, typer.Option("--kind", help="Needed if an ad and a CV share the id.")
]
ModelOption = Annotated[
    str | None, typer.Option("--model", metavar="MODEL", help="A tagger's directory or Hugging Face name.")
]
PortOption = Annotated[int, typer.Option(min=0, max=65535, help="The web UI's port; 0 picks a free one.")]
QueueOption = Annotated[bool, typer.Option("--queue", help="Queue the documents for the workers.")]
YesOption = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask for confirmation.")]


def parse_assignments(options: Iterable[str] | None) -> dict[str, str]:
    """Parse repeated `NAME=VALUE` options."""
    values = {}
    for option in options or ():
        name, separator, value = option.partition("=")
        if not separator:
            raise InputError("invalid_assignment", "Write {option} as NAME=VALUE.", option=option)
        values[name.strip()] = value
    return values
