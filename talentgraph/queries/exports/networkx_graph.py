"""Ads, candidates, careers and entities as a NetworkX graph, and as GraphML."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import networkx

from talentgraph.graph.store import Row, Store, load_query
from talentgraph.progress import Progress
from talentgraph.queries.exports.schema import (
    AD,
    ANONYMOUS_PROPERTIES,
    CANDIDATE,
    EDGE_PROPERTIES,
    EDUCATION,
    ENTITY,
    ORGANIZATION,
    POSITION,
)

_INVALID_XML_CHARACTER = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def read_networkx_graph(
    store: Store, progress: Progress, identify: bool, vectors: bool
) -> "networkx.DiGraph[str]":
    graph: networkx.DiGraph[str] = networkx.DiGraph()
    nodes_by_element_id: dict[str, str] = {}
    edges: dict[str, list[Any]] = {}
    edge_properties = {type: list(properties) for type, properties in EDGE_PROPERTIES.items()}
    with progress("Reading the graph", None) as advance:
        for category in (AD, CANDIDATE, POSITION, EDUCATION, ORGANIZATION, ENTITY):
            is_anonymized = category.label in ANONYMOUS_PROPERTIES and not identify
            is_numbered = is_anonymized or category in (POSITION, EDUCATION)
            names = [
                *(ANONYMOUS_PROPERTIES[category.label] if is_anonymized else category.visible),
                *(["embedding"] if vectors else []),
            ]
            rows = store.stream(
                load_query("stream_nodes_with_edges", __package__),
                label=category.label,
                properties=names,
                edges=edge_properties,
            )
            for number, row in enumerate(rows, 1):
                id = str(number) if is_numbered else row["id"]
                node = id if category is ENTITY else f"{category.label.lower()}:{id}"
                properties = _zip_non_empty(names, row["values"])
                # GraphML has no point type.
                if point := properties.pop("coordinates", None):
                    properties |= {"latitude": point.latitude, "longitude": point.longitude}
                label = next(filter(None, map(properties.get, category.caption)), node)
                graph.add_node(node, type=node.partition(":")[0], label=label, **properties)
                nodes_by_element_id[row["element"]], edges[node] = node, row["edges"]
                advance(1)
    graph.add_edges_from(
        (node, nodes_by_element_id[target], {"type": type, **_zip_non_empty(EDGE_PROPERTIES[type], values)})
        for node in graph
        # A DiGraph keeps the last edge of a pair, and these two say more than LISTS and RELATED_TO.
        for type, target, values in sorted(edges.pop(node), key=lambda edge: edge[0] in ("HAS", "KIND_OF"))
        # The target may have been erased since its edge was read.
        if target in nodes_by_element_id and (identify or type != "AT")
    )
    # Without `identify`, only the organizations that posted an ad are left with an edge.
    graph.remove_nodes_from([node for node in networkx.isolates(graph) if node.startswith("organization:")])
    return graph


def write_graphml(graph: "networkx.DiGraph[str]", path: Path) -> None:
    """Write `graph` to `path`. Characters that XML forbids are escaped in `graph`, in place."""
    for _, properties in graph.nodes(data=True):
        properties.update(
            {name: _escape_for_xml(value) for name, value in properties.items() if type(value) is str}
        )
    escaped_ids = {node: _escape_for_xml(node) for node in graph if _INVALID_XML_CHARACTER.search(node)}
    networkx.relabel_nodes(graph, escaped_ids, copy=False)
    # Otherwise integer and float values of `years` would be two attributes with one name.
    networkx.write_graphml(graph, path, infer_numeric_types=True)


def _zip_non_empty(names: Iterable[str], values: Iterable[Any]) -> Row:
    return {name: value for name, value in zip(names, values, strict=True) if value not in (None, "")}


def _escape_for_xml(text: str) -> str:
    return _INVALID_XML_CHARACTER.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
