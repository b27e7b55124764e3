"""Catalogue queries, rewritten for tools that have no parameter defaults and visualize nodes."""

import json
import re
from dataclasses import dataclass
from string import Template

from talentgraph.graph.store import load_query
from talentgraph.queries.catalogue import CatalogueQuery, QueryParameter, load_catalogue

_HEADER = re.compile(r"\A(//.*\n)+")
_VISUALIZATION_HEADER = re.compile(r"^// Phrase: (.+)\n// Draws: (.+)$", re.MULTILINE)
# The ad or candidate that a parameter names is drawn with the results.
_DOCUMENT_LABELS = {"ad": "Ad", "candidate": "Candidate"}


@dataclass(frozen=True, slots=True)
class CypherScript:
    """Cypher with its defaults inlined. Only `parameters` still need values."""

    query: CatalogueQuery
    parameters: tuple[QueryParameter, ...]
    cypher: str
    phrase: str = ""


def build_table_scripts() -> list[CypherScript]:
    """Return a script for each query, with the query's own columns."""
    return [_inline_defaults(query, _HEADER.sub("", query.text)) for query in load_catalogue().values()]


def build_graph_scripts() -> list[CypherScript]:
    """Return a script for each query that has a `Draws` header, with its nodes and their edges."""
    return [
        _inline_defaults(query, _wrap_as_graph_query(query, header[2]), phrase=header[1])
        for query in load_catalogue().values()
        if (header := _VISUALIZATION_HEADER.search(query.text))
    ]


def _wrap_as_graph_query(query: CatalogueQuery, expression: str) -> str:
    """Add `expression` as a column, so that the query's own order and limit select the nodes."""
    body, _, columns = _HEADER.sub("", query.text).rpartition("\nRETURN ")
    subjects = "".join(
        f" + COLLECT {{ MATCH (n:{_DOCUMENT_LABELS[parameter.type]} {{id: ${parameter.name}}}) RETURN n }}"
        for parameter in query.parameters
        if parameter.type in _DOCUMENT_LABELS
    )
    return Template(load_query("graph_query_template", __package__)).substitute(
        query=f"{body}\nRETURN {expression} AS result_nodes, {columns}".strip().replace("\n", "\n  "),
        subjects=subjects,
    )


def _inline_defaults(query: CatalogueQuery, cypher: str, phrase: str = "") -> CypherScript:
    phrase_parameters = Template(phrase).get_identifiers()
    remaining = tuple(
        parameter
        for parameter in query.parameters
        if parameter.default is None or parameter.name in phrase_parameters
    )
    defaults = {
        parameter.name: json.dumps(parameter.parse_value(None))
        for parameter in query.parameters
        if parameter not in remaining
    }
    return CypherScript(query, remaining, Template(cypher).safe_substitute(defaults), phrase)
