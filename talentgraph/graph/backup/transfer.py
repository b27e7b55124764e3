"""Streams nodes and edges out of Neo4j, and into it."""

from array import array
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import groupby
from typing import Any, NamedTuple

from more_itertools import constrained_batches

from talentgraph.graph.store import QueryRunner, Row, Store, load_query
from talentgraph.progress import ProgressCallback

_WRITER_THREADS = 3
_MAX_BATCH_BYTES = 8_000_000
"""Of Neo4j's transaction memory, with these estimates for each element."""
_NODE_BYTES, _EDGE_BYTES = 4000, 800


class NodeRecord(NamedTuple):
    """A node. Nodes are numbered from 0 in stream order, and all precede the first edge."""

    labels: list[str]
    properties: Row


class OutgoingEdges(NamedTuple):
    start: int
    edges: list[tuple[str, int, Row]]
    """The type, end node number and properties of each edge."""


class NumberedNode(NamedTuple):
    """A node to write, with the number by which edges refer to it."""

    number: int
    node: NodeRecord
    element_id: str | None = None
    """The stored node to overwrite; `None` creates one."""


def stream_nodes_and_edges(store: Store, labels: Mapping[str, str]) -> Iterator[NodeRecord | OutgoingEdges]:
    """Yield the nodes that have one of `labels` with its property, and then the edges between them."""
    numbers: dict[str, int] = {}
    # Neo4j decodes a vector in time proportional to the longest value that the query has read before it.
    for partition in ("other", "documents", "entities"):
        for row in store.stream(load_query("transfer/read_nodes"), labels=labels, partition=partition):
            numbers[row["id"]] = len(numbers)
            yield NodeRecord(row["labels"], row["properties"])
    for row in store.stream(load_query("transfer/read_edges"), labels=labels):
        edges = [(type, numbers[end], properties) for type, end, properties in row["edges"] if end in numbers]
        if edges and row["id"] in numbers:
            yield OutgoingEdges(numbers[row["id"]], edges)


def enumerate_node_records(
    items: Iterable[NodeRecord | OutgoingEdges],
) -> Iterator[NumberedNode | OutgoingEdges]:
    for number, item in enumerate(items):
        yield NumberedNode(number, item) if isinstance(item, NodeRecord) else item


def write_batch(
    run: QueryRunner, batch: Sequence[NumberedNode | OutgoingEdges], element_ids: dict[int, str]
) -> None:
    """Add the written nodes to `element_ids`, and skip the edges of nodes that are not in it."""
    if nodes := [item for item in batch if isinstance(item, NumberedNode)]:
        [written] = run(load_query("transfer/write_nodes"), nodes=list(map(_build_node_row, nodes)))
        element_ids.update(zip((node.number for node in nodes), written["ids"], strict=True))
    rows = [
        [
            element_ids[item.start],
            [
                [type, element_ids[end], properties]
                for type, end, properties in item.edges
                if end in element_ids
            ],
        ]
        for item in batch
        if isinstance(item, OutgoingEdges) and item.start in element_ids
    ]
    if rows:
        run(load_query("transfer/write_edges"), rows=rows)


def write_graph(
    store: Store, items: Iterable[NumberedNode | OutgoingEdges], advance: ProgressCallback
) -> dict[int, str]:
    """Write `items`, and return the element id of each node number.

    Several batches are written while the next is read. `advance` counts nodes and edges.
    """
    element_ids: dict[int, str] = {}

    def write_and_count(batch: Sequence[NumberedNode | OutgoingEdges]) -> int:
        write_batch(store.write, batch, element_ids)
        return sum(map(count_elements, batch))

    with ThreadPoolExecutor(_WRITER_THREADS) as writers:
        # All nodes are written before the first edge.
        for _, group in groupby(items, type):
            pending_writes = deque[Future[int]]()
            for batch in constrained_batches(group, _MAX_BATCH_BYTES, get_len=_estimate_bytes, strict=False):
                if len(pending_writes) == _WRITER_THREADS:
                    advance(pending_writes.popleft().result())
                pending_writes.append(writers.submit(write_and_count, batch))
            advance(sum(pending_write.result() for pending_write in pending_writes))
    return element_ids


def count_elements(item: NodeRecord | NumberedNode | OutgoingEdges) -> int:
    return len(item.edges) if isinstance(item, OutgoingEdges) else 1


def _estimate_bytes(item: NumberedNode | OutgoingEdges) -> int:
    if isinstance(item, OutgoingEdges):
        return _EDGE_BYTES * len(item.edges)
    return _NODE_BYTES + sum(
        len(value) for value in item.node.properties.values() if type(value) in (str, bytes)
    )


def _build_node_row(numbered: NumberedNode) -> Row:
    node = numbered.node
    vectors = {name: value for name, value in node.properties.items() if is_float32_vector(value)}
    properties_without_vectors = {
        name: value for name, value in node.properties.items() if name not in vectors
    }
    return {
        "labels": node.labels,
        "properties": properties_without_vectors,
        "vectors": vectors,
        "element_id": numbered.element_id,
    }


def is_float32_vector(value: Any) -> bool:
    """Return whether `value` converts to 32-bit floats without loss. Bolt transfers them as 64-bit."""
    return (
        type(value) is list
        and 32 <= len(value) <= 4096
        and type(value[0]) is float
        and abs(sum(value)) < float("inf")
        and array("f", value).tolist() == value
    )
