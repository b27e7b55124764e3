"""All ads or all candidates as the rows of a table, so that a set of documents is an array.

Queries return Neo4j's node numbers, and the table translates them. Reading each node's `id` instead would
load one page of the property store for each document.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from talentgraph.graph.store import Store, load_query
from talentgraph.records import DocumentKind

Rows = NDArray[np.intp]
Mask = NDArray[np.bool_]


class DocumentTable:
    """Rows are ordered by id. Neo4j reuses node numbers, so an instance is valid for one graph revision."""

    def __init__(self, store: Store, kind: DocumentKind) -> None:
        self.store, self.kind = store, kind
        [table] = store.read(load_query("list_document_nodes", __package__), kind=kind)
        self._ids: list[str] = table["ids"]
        self._rows_by_node = np.argsort(table["nodes"])
        self._sorted_nodes = np.array(table["nodes"], np.int64)[self._rows_by_node]

    def __len__(self) -> int:
        return len(self._ids)

    def get_ids(self, rows: Rows) -> list[str]:
        return [self._ids[row] for row in rows.tolist()]

    def build_column(self, nodes: Sequence[int], values: Sequence[float] | float) -> NDArray[np.float64]:
        """Return `values` in the rows of `nodes`, and 0 elsewhere. Nodes without a row are ignored."""
        node_array, column = np.array(nodes, np.int64), np.zeros(len(self))
        if len(self):
            indexes = np.searchsorted(self._sorted_nodes, node_array).clip(max=len(self) - 1)
            has_row = self._sorted_nodes[indexes] == node_array
            column[self._rows_by_node[indexes[has_row]]] = np.broadcast_to(values, len(nodes))[has_row]
        return column

    def read_mask(self, query: str, /, **parameters: object) -> Mask:
        """Run `query`, which takes `$kind` and returns a list of `nodes`, and mark their rows."""
        [row] = self.store.read(query, kind=self.kind, **parameters)
        return self.build_column(row["nodes"], 1) > 0

    def find_entity_holders(self, keys: Sequence[str]) -> Mask:
        """Mark the documents with an edge to an entity of `keys`, or to a `KIND_OF` one."""
        if not keys:
            return np.zeros(len(self), bool)
        return self.read_mask(load_query("find_documents_with_entities", __package__), keys=list(keys))

    @cached_property
    def newest_rows(self) -> Rows:
        """All rows, newest first. Open ads precede closed ones."""
        [row] = self.store.read(load_query("read_document_recency", __package__), kind=self.kind)
        return np.argsort(-self.build_column(row["nodes"], row["recencies"]), kind="stable")
