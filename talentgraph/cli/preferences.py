"""The options for marks, filters and weights, which `match`, `why` and `export shortlist` share."""

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, signature
from typing import Annotated, Any

import typer

from talentgraph.cli.options import parse_assignments
from talentgraph.errors import InputError


def _make_option(flag: str, metavar: str, help: str, type: Any = str) -> Any:
    minimum = 0 if type is float else None
    return Annotated[type | None, typer.Option(flag, metavar=metavar, help=help, min=minimum)]


def _make_repeatable_option(flag: str, metavar: str, help: str) -> Any:
    return _make_option(flag, metavar, f"{help} Can be repeated.", list[str])


PlaceOption = Annotated[
    list[str] | None,
    typer.Option(metavar="PLACE", help="List only those in this town, region or country. Can be repeated."),
]

# By keyword of `TalentGraph.match`.
_OPTIONS = {
    "must": _make_repeatable_option(
        "--must", "TEXT", "List only those who meet this, as in '5+ years of Python'."
    ),
    "nice": _make_repeatable_option("--nice", "TEXT", "Count this as preferred."),
    "ignore": _make_repeatable_option("--ignore", "TEXT", "Leave this requirement out."),
    "like": _make_repeatable_option("--like", "CANDIDATE", "Move the list towards this candidate."),
    "weights": _make_repeatable_option(
        "--weight", "PART=N", "The relative weight of a part of the score, as in titles=20."
    ),
    "place": PlaceOption,
    "near": _make_option("--near", "TOWN", "List only those near this town."),
    "within": _make_option("--within", "KM", "The distance for --near; 50 by default.", float),
    "years": _make_option("--years", "N", "List only those with this many years of work.", float),
    "relevant_years": _make_option(
        "--relevant-years", "N", "List only those with this many years in jobs like the ad's.", float
    ),
    "level": _make_option("--level", "LEVEL", "List only those with this education level or more."),
    "languages": _make_repeatable_option(
        "--language", "NAME", "List only those with this language, as in French or 'French B2'."
    ),
    "source": _make_repeatable_option("--source", "NAME", "List only the CVs from this source."),
    "updated_since": _make_option("--updated-since", "DATE", "List only the CVs of this date or later."),
    "where": _make_repeatable_option("--where", "CONDITION", "On an imported field, as in 'salary<=60000'."),
    "applicants": Annotated[
        bool, typer.Option("--applicants", help="List only those who applied to the ad.")
    ],
    "saved": Annotated[bool, typer.Option(help="Start from the marks and filters saved with the ad.")],
}
_DEFAULTS = {"applicants": False, "saved": True}


def add_preference_options(command: Callable[..., None]) -> Callable[..., None]:
    """Replace the parameter `**preferences` of `command` by the shared options."""

    @wraps(command)
    def run_command(weights: list[str] | None, **arguments: Any) -> None:
        try:
            parsed_weights = {part: float(value) for part, value in parse_assignments(weights).items()}
        except ValueError:
            raise InputError("weight_not_number", "A weight must be a number, as in titles=20.") from None
        command(weights=parsed_weights, **arguments)

    *parameters, _ = signature(command).parameters.values()
    for name, option in _OPTIONS.items():
        parameters.append(
            Parameter(name, Parameter.KEYWORD_ONLY, default=_DEFAULTS.get(name), annotation=option)
        )
    vars(run_command)["__signature__"] = signature(command).replace(parameters=parameters)
    return run_command
