"""The backup format: gzipped JSON Lines of a header, nodes, edges, and the SHA-256 of all before it."""

import base64
import gzip
import hashlib
import io
import re
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np
from neo4j.spatial import CartesianPoint, WGS84Point
from neo4j.time import Date, DateTime, Duration, Time
from pydantic_core import from_json, to_json

from talentgraph.errors import InputError
from talentgraph.graph.backup.transfer import NodeRecord, OutgoingEdges, is_float32_vector
from talentgraph.graph.store import Row
from talentgraph.system.atomic_write import write_atomically

BACKUP_VERSION = 2
_BUFFER_BYTES = 2**20
_JSON_SCALAR_TYPES = frozenset((str, int, float, bool))
_VECTOR_DTYPE = "<f4"
_HEADER_PREFIX = b'{"talentgraph_backup":'
_TYPED_VALUE = re.compile(rb'":\[?{"')
_GZIP_ERRORS = (gzip.BadGzipFile, EOFError, zlib.error)

# A value with no compact JSON form is written as {TYPE: VALUE}. No property can be a map.
_DECODERS: dict[str, Callable[[Any], Any]] = {
    "bytes": base64.b64decode,
    "vector": lambda encoded: np.frombuffer(base64.b64decode(encoded), _VECTOR_DTYPE).tolist(),
    **{value_type.__name__: value_type.from_iso_format for value_type in (Date, Time, DateTime, Duration)},
    **{value_type.__name__: value_type for value_type in (CartesianPoint, WGS84Point)},
}


@dataclass(frozen=True, slots=True)
class BackupSummary:
    """The creation time, graph format and size of a backup."""

    made: str
    graph_format: int
    nodes: int
    edges: int


def write_backup(path: Path, items: Iterable[NodeRecord | OutgoingEdges], graph_format: int) -> BackupSummary:
    """Write `items` to `path` atomically, readable only by its owner."""
    created_at = datetime.now(UTC).isoformat(timespec="seconds")
    digest, node_count, edge_count = hashlib.sha256(), 0, 0
    with (
        write_atomically(path) as temporary_path,
        io.BufferedWriter(gzip.open(temporary_path, "wb", 1), _BUFFER_BYTES) as file,
    ):

        def write_line(row: Row) -> None:
            line = to_json(row, inf_nan_mode="constants") + b"\n"
            digest.update(line)
            file.write(line)

        write_line({"talentgraph_backup": BACKUP_VERSION, "graph_format": graph_format, "made": created_at})
        for item in items:
            write_line(_convert_properties(item, _encode_value)._asdict())
            node_count += isinstance(item, NodeRecord)
            edge_count += len(item.edges) if isinstance(item, OutgoingEdges) else 0
        write_line({"nodes": node_count, "edges": edge_count})
        write_line({"sha256": digest.hexdigest()})
    return BackupSummary(created_at, graph_format, node_count, edge_count)


def is_backup(path: Path) -> bool:
    """Return whether the file at `path` begins with a backup header."""
    with suppress(*_GZIP_ERRORS), gzip.open(path) as file:
        return file.read(len(_HEADER_PREFIX)) == _HEADER_PREFIX
    return False


def verify_backup(
    path: Path, max_graph_format: int, labels: Collection[str], visit: Callable[[NodeRecord], None]
) -> BackupSummary:
    """Read all of `path`, and raise unless it is intact and of a format that this release reads.

    Call `visit` with each node that has one of `labels`. Its values are not decoded.
    """
    is_visited = re.compile(rf'{{"labels":\[[^]]*"(?:{"|".join(labels)})"'.encode()).match
    if not path.is_file():
        raise InputError("backup_not_found", "There is no file {path}.", path=path)
    if not is_backup(path):
        raise InputError(
            "not_a_backup",
            "{path} is not a talentgraph backup, or its start is damaged; choose another file.",
            path=path,
        )
    try:
        with _open_backup(path) as file:
            counts_line = last_line = next(file)
            header, digest = from_json(last_line), hashlib.sha256()
            if header["talentgraph_backup"] > BACKUP_VERSION or header["graph_format"] > max_graph_format:
                raise InputError(
                    "backup_too_new",
                    "{path} was made by a newer talentgraph; upgrade to restore it.",
                    path=path,
                )
            for line in file:
                digest.update(last_line)
                counts_line, last_line = last_line, line
                if is_visited(line):
                    visit(NodeRecord(**from_json(line)))
        if from_json(last_line) != {"sha256": digest.hexdigest()}:
            raise ValueError
    except (*_GZIP_ERRORS, ValueError, KeyError, TypeError):
        raise InputError(
            "backup_damaged",
            "{path} is truncated or damaged; copy it again, or use another backup.",
            path=path,
        ) from None
    return BackupSummary(header["made"], header["graph_format"], **from_json(counts_line))


def read_backup(path: Path) -> Iterator[NodeRecord | OutgoingEdges]:
    """Yield the nodes and edges of a file that passed `verify_backup`."""
    with _open_backup(path) as file:
        for line in file:
            if "labels" in (row := from_json(line)):
                yield _convert_properties(NodeRecord(**row), _decode_value)
            elif "start" in row:
                item = OutgoingEdges(**row)
                # Most edges have no value to decode, and there are millions.
                yield _convert_properties(item, _decode_value) if _TYPED_VALUE.search(line) else item


def _open_backup(path: Path) -> io.BufferedReader:
    return io.BufferedReader(gzip.open(path), _BUFFER_BYTES)


def _convert_properties(
    item: NodeRecord | OutgoingEdges, convert: Callable[[Any], Any]
) -> NodeRecord | OutgoingEdges:
    for properties in [item.properties] if isinstance(item, NodeRecord) else (edge[2] for edge in item.edges):
        for name, value in properties.items():
            if type(value) not in _JSON_SCALAR_TYPES:
                properties[name] = convert(value)
    return item


def _encode_value(value: Any) -> Any:
    match value:
        case list() if is_float32_vector(value):
            return {"vector": base64.b64encode(np.array(value, _VECTOR_DTYPE).tobytes()).decode()}
        case list():
            return (
                value if value and type(value[0]) in _JSON_SCALAR_TYPES else list(map(_encode_value, value))
            )
        case bytes() | bytearray():
            return {"bytes": base64.b64encode(value).decode()}
        case Date() | Time() | DateTime() | Duration():
            return {type(value).__name__: value.iso_format()}
        case CartesianPoint() | WGS84Point():
            return {type(value).__name__: list(value)}
    raise InputError(
        "unsupported_property_type",
        "A backup cannot hold a property of type {type}; store it as a list.",
        type=type(value).__name__,
    )


def _decode_value(value: Any) -> Any:
    if isinstance(value, dict):
        [(type_name, encoded)] = value.items()
        return _DECODERS[type_name](encoded)
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return list(map(_decode_value, value))
    return value
