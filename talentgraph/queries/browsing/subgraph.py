"""Subgraphs of bounded size, for visualization."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from talentgraph.errors import NotFoundError
from talentgraph.graph.store import Store, load_query
from talentgraph.text.organizations import make_organization_key

MAX_SUBGRAPH_NODES = 60


@dataclass(frozen=True, slots=True)
class SubgraphNode:
    ref: str
    """`ad:ID`, `cv:ID`, `organization:KEY`, or an entity's key. The prefix is the node type."""
    name: str


@dataclass(frozen=True, slots=True)
class SubgraphLink:
    source: str
    target: str
    type: str


@dataclass(frozen=True, slots=True)
class Subgraph:
    nodes: list[SubgraphNode]
    links: list[SubgraphLink]


@dataclass(frozen=True, slots=True)
class Neighbourhood(Subgraph):
    """The first node is the centre."""

    totals: dict[str, int]
    """The number of neighbours of each node type, including those not in `nodes`."""


@dataclass(frozen=True, slots=True)
class InducedSubgraph(Subgraph):
    total: int
    """The number of nodes that the rows hold or name, including those not in `nodes`."""


def read_neighbourhood(
    store: Store, ref: str, node_type: str | None, offset: int, limit: int
) -> Neighbourhood:
    """Return up to `limit` neighbours of each node type, or of `node_type`, by mention count."""
    query = load_query("read_neighbourhood", __package__)
    rows = store.read(query, ref=ref, node_type=node_type, offset=offset, limit=limit)
    if not rows or rows[0]["name"] is None:
        raise NotFoundError("node_not_found", "{ref} is not in the graph; choose another node.", ref=ref)
    [row] = rows
    nodes, links = {ref: SubgraphNode(ref, row["name"])}, []
    for neighbour in (neighbour for group in row["groups"] for neighbour in group["neighbours"]):
        nodes[neighbour["ref"]] = SubgraphNode(neighbour["ref"], neighbour["name"])
        source, target = (ref, neighbour["ref"]) if neighbour["is_outgoing"] else (neighbour["ref"], ref)
        links.append(SubgraphLink(source, target, neighbour["type"]))
    totals = {group["node_type"]: group["total"] for group in row["groups"]}
    return Neighbourhood(list(nodes.values()), links, totals)


def read_induced_subgraph(store: Store, values: Iterable[Any]) -> InducedSubgraph:
    """Return the first nodes that a query's `values` contain or name, with the edges between them."""
    identifiers = list(dict.fromkeys(_extract_identifiers(list(values))))
    [row] = store.read(
        load_query("read_induced_subgraph", __package__),
        identifiers=identifiers,
        indexes={identifier: index for index, identifier in enumerate(identifiers)},
        limit=MAX_SUBGRAPH_NODES,
    )
    nodes = [SubgraphNode(**node) for node in row["nodes"]]
    return InducedSubgraph(nodes, [SubgraphLink(**link) for link in row["links"]], row["total"])


def find_candidate_ids(store: Store, values: Iterable[Any]) -> list[str]:
    """Return the ids of the candidates that a query's `values` contain or name."""
    identifiers = list(set(_extract_identifiers(list(values))))
    rows = store.read(load_query("find_candidate_ids", __package__), identifiers=identifiers)
    return [row["id"] for row in rows]


def _extract_identifiers(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict) and value.get("_labels") == ["Organization"]:
        yield f"organization:{value.get('key')}"
    elif isinstance(value, dict) and isinstance(name := value.get("organization"), str):
        # An organization can share its name with a skill, so only this column names one.
        yield f"organization:{make_organization_key(name)}"
        yield from _extract_identifiers(value | {"organization": None})
    elif isinstance(value, dict) and "_labels" in value:
        yield from _extract_identifiers(value.get("key") or value.get("id"))
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _extract_identifiers(item)
