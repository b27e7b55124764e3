"""Favourites and a GraSS style for Neo4j Browser."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from zipfile import ZipFile

from talentgraph.pipeline.migrations.runner import read_unique_properties
from talentgraph.queries.catalogue import QueryParameter
from talentgraph.queries.exports.cypher_scripts import CypherScript, build_graph_scripts, build_table_scripts
from talentgraph.queries.exports.schema import CATEGORIES, EDGE_COLOUR, ENTITY, NodeCategory

_EXAMPLE_VALUES = {
    "entity": "Python",
    "title": "Data Analyst",
    "ad": "AD ID",
    "candidate": "CANDIDATE ID",
    "organization": "Acme",
    "credential": "PMP",
}
_TEXT_COLOUR = "#1a1f2b"


def write_favourites(path: Path) -> None:
    """Write a ZIP archive that Browser imports, with one favourites folder for each directory.

    Browser names a favourite by its first comment. It shows no rows for a script of several statements,
    so a separate favourite sets the parameters.
    """
    scripts_by_directory = {
        "talentgraph tables": build_table_scripts(),
        "talentgraph pictures": build_graph_scripts(),
    }
    with ZipFile(path, "w") as archive:
        for directory, scripts in scripts_by_directory.items():
            command = _render_param_command(
                parameter for script in scripts for parameter in script.parameters
            )
            archive.writestr(f"{directory}/_parameters.cypher", f"// (Set the parameters)\n{command}\n")
            for script in scripts:
                archive.writestr(f"{directory}/{script.query.name}.cypher", _render_favourite(script))


def _render_favourite(script: CypherScript) -> str:
    hint = f"// First run {_render_param_command(script.parameters)}\n" if script.parameters else ""
    return f"// {script.phrase.capitalize() or script.query.question}\n{hint}{script.cypher}"


def _render_param_command(parameters: Iterable[QueryParameter]) -> str:
    values = {
        parameter.name: parameter.parse_value(_EXAMPLE_VALUES.get(parameter.type)) for parameter in parameters
    }
    return f":param {{{', '.join(f'{name}: {json.dumps(value)}' for name, value in values.items())}}}"


def render_stylesheet() -> str:
    """Return the GraSS stylesheet, in which later rules take precedence.

    Every label has a colour and a caption, since Browser appends its own rule for a label that lacks one.
    """
    rules: dict[str, Mapping[str, str]] = {
        "node": {
            "color": ENTITY.colour,
            "border-color": "#ffffff",
            "border-width": "2px",
            "diameter": "65px",
            "font-size": "10px",
            "text-color-internal": _TEXT_COLOUR,
        },
        "relationship": {
            "color": EDGE_COLOUR,
            "shaft-width": "1px",
            "font-size": "8px",
            "padding": "3px",
            "text-color-external": _TEXT_COLOUR,
            "caption": '"<type>"',
        },
        "relationship.REQUIRES": {"caption": '"{need}"', "shaft-width": "2px"},
    }
    # An internal node shows only its label. Browser would pick any property, even an e-mail address.
    for label in sorted(
        {"Common", *read_unique_properties()} - {category.label for category in (ENTITY, *CATEGORIES)}
    ):
        rules[f"node.{label}"] = {"color": ENTITY.colour, "caption": f'"{label}"'}
    rules |= {f"node.{category.label}": _build_node_style(category) for category in (ENTITY, *CATEGORIES)}
    return "".join(
        f"{selector} {{\n" + "".join(f"  {name}: {value};\n" for name, value in rule.items()) + "}\n"
        for selector, rule in rules.items()
    )


def _build_node_style(category: NodeCategory) -> Mapping[str, str]:
    caption = " ".join(f"{{{name}}}" for name in category.caption)
    size = {"diameter": "90px"} if category.is_document else {}
    return {"color": category.colour, "caption": f'"{caption}"', **size}
