"""Reads the result of a user's Cypher in bounded memory."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import neo4j
from neo4j.graph import Node, Path, Relationship
from neo4j.spatial import WGS84Point

from talentgraph.errors import InputError
from talentgraph.graph.store import Row

_MB = 1_000_000
_BYTES_PER_VALUE = 8
_MAX_ROW_SHARE = 0.25
"""The driver decodes a row before it can be measured, into objects of up to 80 times its size."""


def fetch_rows(
    tx: neo4j.Transaction,
    text: str,
    parameters: Mapping[str, Any],
    columns: Sequence[str],
    max_rows: int,
    max_mb: float,
) -> list[Row]:
    """Return all rows as JSON values under the names `columns`, or raise `InputError` at the first limit."""
    # The driver buffers a message of any size and has no option to limit it, so its socket is wrapped.
    connection: Any = tx._connection
    socket = connection.inbox._socket
    connection.inbox._socket = limited_socket = _LimitedSocket(socket, max_mb * _MAX_ROW_SHARE)
    converter = _JsonConverter(max_mb)
    rows: list[Row] = []
    try:
        for record in tx.run(text, dict(parameters)):
            if len(rows) == max_rows:
                raise InputError(
                    "cypher_too_many_rows",
                    "The query returns more than {max_rows:,} rows; add a LIMIT.",
                    max_rows=max_rows,
                )
            rows.append(converter.convert_value(dict(zip(columns, record, strict=True))))
            limited_socket.received_bytes = 0
    except InputError:
        connection.kill()  # A rollback would first receive the rest of the batch.
        raise
    finally:
        connection.inbox._socket = socket
    return rows


class _LimitedSocket:
    def __init__(self, socket: Any, max_mb: float) -> None:
        self._socket, self._max_mb = socket, max_mb
        self.received_bytes = 0

    def recv_into(self, buffer: memoryview, byte_count: int) -> int:
        received_count: int = self._socket.recv_into(buffer, byte_count)
        self.received_bytes += received_count
        if self.received_bytes > self._max_mb * _MB:
            raise InputError(
                "cypher_row_too_large",
                "The query returns a row of more than {max_mb:g} MB; return smaller values.",
                max_mb=self._max_mb,
            )
        return received_count


class _JsonConverter:
    """Sizes are counted after decoding, because a path can repeat a node that Neo4j sends once."""

    def __init__(self, max_mb: float) -> None:
        self._max_mb = max_mb
        self._remaining_bytes = max_mb * _MB

    def convert_value(self, value: Any) -> Any:
        """Return `value` as JSON can hold it. A node or edge is its properties, with its labels or type."""
        self._remaining_bytes -= _BYTES_PER_VALUE + (len(value.encode()) if isinstance(value, str) else 0)
        if self._remaining_bytes < 0:
            raise InputError(
                "cypher_result_too_large",
                "The query returns more than {max_mb:g} MB; return fewer rows or properties.",
                max_mb=self._max_mb,
            )
        if value is None or isinstance(value, int | str):
            return value
        if isinstance(value, float) and math.isfinite(value):
            return value
        if isinstance(value, list):
            return [self.convert_value(item) for item in value]
        if isinstance(value, dict):
            return {self.convert_value(name): self.convert_value(item) for name, item in value.items()}
        if isinstance(value, Node):
            return self.convert_value({"_labels": sorted(value.labels), **dict(value)})
        if isinstance(value, Relationship):
            return self.convert_value({"_type": value.type, **dict(value)})
        if isinstance(value, WGS84Point):
            return self.convert_value(dict(zip(("longitude", "latitude", "height"), value, strict=False)))
        if isinstance(value, Path):
            steps = zip(value.relationships, value.nodes[1:], strict=True)
            return self.convert_value([value.start_node, *(part for step in steps for part in step)])
        return self.convert_value(str(value))
