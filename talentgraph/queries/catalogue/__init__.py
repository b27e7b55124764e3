"""The named queries. Each is a `.cypher` file whose header defines its validation, help and docs."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self

from talentgraph.career import SENIORITY_LEVELS
from talentgraph.errors import InputError, NotFoundError
from talentgraph.queries.limits import MAX_ROWS
from talentgraph.records import Label

_TITLE = re.compile(r"// (\w+): (.+)")
_PARAMETER = re.compile(r"^// \$(\w+): (\S+)(?: = (\S+))? - (.+)$", re.MULTILINE)
_BOOLEANS = {"true": True, "yes": True, "false": False, "no": False}
_SENIORITIES = {name: name for name in ("any", *SENIORITY_LEVELS)}


def _parse_count(text: str) -> int:
    if not 1 <= int(text) <= MAX_ROWS:
        raise ValueError
    return int(text)


def _parse_name(text: str) -> str:
    if not text:
        raise ValueError
    return text


# The parser and the description of each type. The last six are then resolved in the graph.
_PARAMETER_TYPES: dict[str, tuple[Callable[[str], Any], str]] = {
    "int": (_parse_count, f"a whole number from 1 to {MAX_ROWS}"),
    "bool": (lambda text: _BOOLEANS[text.lower()], "true or false"),
    "type": (lambda text: Label(text.lower().replace(" ", "_")).value, f"one of {', '.join(Label)}"),
    "seniority": (lambda text: _SENIORITIES[text.lower()], f"one of {', '.join(_SENIORITIES)}"),
    "ad": (_parse_name, "an ad's id"),
    "candidate": (_parse_name, "a candidate's id"),
    "entity": (_parse_name, "a name"),
    "title": (_parse_name, "a job title"),
    "organization": (_parse_name, "an organization's name"),
    "credential": (_parse_name, "a credential's name"),
}


@dataclass(frozen=True, slots=True)
class QueryParameter:
    name: str
    type: str
    default: str | None
    description: str

    def parse_value(self, value: object) -> Any:
        """Return `value`, or the default if it is `None`, converted to this parameter's type."""
        parse, expected = _PARAMETER_TYPES[self.type]
        raw_value = self.default if value is None else value
        if raw_value is None:
            raise InputError(
                "query_argument_missing", "This query needs {expected}.", name=self.name, expected=expected
            )
        try:
            return parse(str(raw_value).strip())
        except (ValueError, KeyError):
            raise InputError(
                "query_argument_invalid",
                '{name} must be {expected}, and "{value}" is not.',
                name=self.name,
                expected=expected,
                value=str(raw_value),
            ) from None


@dataclass(frozen=True, slots=True)
class CatalogueQuery:
    name: str
    question: str
    parameters: tuple[QueryParameter, ...]
    text: str

    @classmethod
    def parse(cls, text: str) -> Self:
        name, question = _TITLE.findall(text)[0]
        parameters = tuple(QueryParameter(*match.groups()) for match in _PARAMETER.finditer(text))
        return cls(name, question, parameters, text)

    @property
    def needs_vectors(self) -> bool:
        return ".embedding" in self.text

    def parse_arguments(self, arguments: Mapping[str, object]) -> dict[str, Any]:
        """Return a validated value for every parameter."""
        names = [parameter.name for parameter in self.parameters]
        for name in arguments:
            if name not in names:
                raise InputError(
                    "query_parameter_unknown",
                    "{query} has no parameter {name}; it takes {choices}.",
                    query=self.name,
                    name=name,
                    choices=", ".join(names),
                )
        return {
            parameter.name: parameter.parse_value(arguments.get(parameter.name))
            for parameter in self.parameters
        }


@cache
def load_catalogue() -> Mapping[str, CatalogueQuery]:
    paths = sorted(Path(__file__).parent.glob("*.cypher"))
    queries = (CatalogueQuery.parse(path.read_text("utf-8")) for path in paths)
    return {query.name: query for query in queries}


def get_catalogue_query(name: str) -> CatalogueQuery:
    if query := load_catalogue().get(name.replace("-", "_")):
        return query
    raise NotFoundError(
        "query_not_found",
        "There is no query {name}; choose one of {choices}.",
        name=name,
        choices=", ".join(load_catalogue()),
    )
