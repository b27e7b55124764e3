"""The matching index: a memory-mapped copy of each document's `features`, which follows the graph."""

import json
import math
import sqlite3
import zlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import RLock
from typing import Any, NamedTuple

import numpy as np
from more_itertools import chunked
from numpy.typing import NDArray

from talentgraph.errors import UnavailableError
from talentgraph.graph.store import Row, Store, load_query
from talentgraph.nlp.judging.judge import Judge
from talentgraph.nlp.judging.record import EMBEDDING_DIMENSIONS, CvBatch, MatchRecord
from talentgraph.queries.matching.array_file import ArrayFile
from talentgraph.queries.matching.preranking import SKETCH_DTYPE, build_sketches
from talentgraph.records import DocumentKind

_SYNC_BATCH_SIZE = 500
_BUSY_TIMEOUT_SECONDS = 120
# `secure_delete` overwrites what is deleted, and the rollback journal is removed at each commit.
_CONNECTION_SETUP = """
PRAGMA mmap_size = 2147418112;
PRAGMA secure_delete = ON;
PRAGMA foreign_keys = ON;
CREATE TABLE IF NOT EXISTS state (source TEXT);
"""
_RESET_STATEMENTS = (
    "DROP TABLE IF EXISTS records",
    "DROP TABLE IF EXISTS documents",
    "CREATE TABLE documents (row INTEGER PRIMARY KEY, id TEXT UNIQUE, written_at REAL)",
    "CREATE INDEX documents_written_at ON documents (written_at)",
    "CREATE TABLE records (row INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE, "
    "summary BLOB, title_vectors BLOB, passages BLOB, tokens BLOB, embedding BLOB)",
)


class IndexArrays(NamedTuple):
    """What chooses the documents to score, by row. A row without a scorable document is all zeros."""

    embeddings: NDArray[np.int8]
    sketches: NDArray[Any]


class IndexEntry(NamedTuple):
    row: int
    id: str
    record: MatchRecord


class MatchIndex:
    """Threads can share an instance, and processes the files. A deleted file is rebuilt from the graph.

    SQLite holds the records, and its write lock also guards the two array files.
    """

    def __init__(self, directory: Path, kind: DocumentKind) -> None:
        self._path, self._kind = directory / f"{kind}.sqlite", kind
        self._embeddings = ArrayFile(directory / f"{kind}.embeddings", np.dtype(("i1", EMBEDDING_DIMENSIONS)))
        self._sketches = ArrayFile(directory / f"{kind}.sketches", SKETCH_DTYPE)
        self._lock = RLock()
        self._connection: sqlite3.Connection | None = None

    def synchronize(self, store: Store) -> IndexArrays:
        """Apply the graph's writes and deletions since the last call."""
        with self._connect() as database:
            state = self._read_changes(store) or self._read_versions(store, since=0)
            self._copy_documents(store, state["versions"])
            if database.execute("SELECT count(*) FROM documents").fetchall() != [(state["count"],)]:
                self._reconcile_documents(store)
            return self._map_arrays()

    def purge_deleted(self, store: Store) -> None:
        """Overwrite the entries of deleted documents now, and not at the next match."""
        with self._lock:
            if any(self._path.parent.glob(f"{self._kind}.*")) and self._read_changes(store):
                self._reconcile_documents(store)

    def find_rows(self, ids: Collection[str]) -> list[int]:
        return [row for (row,) in self._select("SELECT row FROM documents WHERE id IN {}", ids)]

    def find_ids(self, rows: Sequence[int]) -> list[str]:
        """Return the ids of the scorable documents in `rows`, in that order."""
        ids = dict(
            self._select("SELECT row, id FROM documents JOIN records USING (row) WHERE row IN {}", rows)
        )
        return [ids[row] for row in rows if row in ids]

    def read_entries(self, rows: Collection[int]) -> list[IndexEntry]:
        query = "SELECT id, records.* FROM documents JOIN records USING (row) WHERE row IN {}"
        return [IndexEntry(row, id, MatchRecord(*blobs)) for id, row, *blobs in self._select(query, rows)]

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = None
            self._embeddings.close()
            self._sketches.close()

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            try:
                if not self._connection:
                    self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                    connection = sqlite3.connect(self._path, _BUSY_TIMEOUT_SECONDS, check_same_thread=False)
                    connection.executescript(_CONNECTION_SETUP)
                    self._connection = connection
                yield self._connection
            except (sqlite3.DatabaseError, OSError) as error:
                raise UnavailableError(
                    "match_index_unusable",
                    "Cannot use the matching index {path}: {cause}. Check the disk's free space, or "
                    "delete the file, which is rebuilt from the graph.",
                    path=self._path,
                    cause=error,
                ) from error

    @contextmanager
    def _begin_write(self) -> Iterator[sqlite3.Connection]:
        with self._connect() as database, database:
            database.execute("BEGIN IMMEDIATE")
            yield database

    def _select(self, query: str, values: Collection[Any]) -> list[Any]:
        """Run `query` with `values` in place of its braces."""
        with self._connect() as database:
            json_values = "(SELECT value FROM json_each(?))"
            return database.execute(query.format(json_values), [json.dumps(list(values))]).fetchall()

    def _read_maximum(self, column: str) -> float:
        with self._connect() as database:
            return database.execute(f"SELECT max({column}) FROM documents").fetchone()[0] or 0

    def _read_versions(self, store: Store, since: float) -> Row:
        return store.read(load_query("list_document_versions", __package__), kind=self._kind, since=since)[0]

    def _read_changes(self, store: Store) -> Row | None:
        """Return None, after emptying the index, if it is incomplete or is of another graph or model."""
        with self._connect() as database:
            indexed_source = database.execute("SELECT source FROM state").fetchone()
            # The batch at the watermark is listed again, in case a read overlapped its commit.
            state = self._read_versions(
                store, self._read_maximum("written_at") if indexed_source else math.inf
            )
            model_hash = zlib.crc32(Judge.load().parameters["cv_output"].tobytes())
            source = f"{store.address} {state['restore_id']} {model_hash}"
            if indexed_source == (source,) and self._read_maximum("row") < max(
                len(self._map_arrays().sketches), 1
            ):
                return state
            self._delete_all_documents(source)
            return None

    def _map_arrays(self) -> IndexArrays:
        embeddings, sketches = self._embeddings.map_rows(), self._sketches.map_rows()
        return IndexArrays(embeddings[: len(sketches)], sketches[: len(embeddings)])

    def _delete_all_documents(self, source: str) -> None:
        with self._begin_write() as database:
            for statement in _RESET_STATEMENTS:
                database.execute(statement)
            database.execute("REPLACE INTO state (rowid, source) VALUES (1, ?)", [source])
        self._clear_unused_rows()

    def _reconcile_documents(self, store: Store) -> None:
        """Compare every document with the graph's, to find the deleted ones."""
        versions = self._read_versions(store, since=0)["versions"]
        with self._begin_write():
            self._select("DELETE FROM documents WHERE id NOT IN {}", [id for id, _ in versions])
        self._clear_unused_rows()
        self._copy_documents(store, versions)

    def _clear_unused_rows(self) -> None:
        with self._begin_write() as database:
            used_rows = [row for (row,) in database.execute("SELECT row FROM documents")]
            for file in (self._embeddings, self._sketches):
                array = file.map_rows()
                unused_rows = np.setdiff1d(np.arange(len(array)), used_rows, assume_unique=True)
                file.clear_rows([row for row in unused_rows.tolist() if array[row].tobytes().strip(b"\0")])

    def _copy_documents(self, store: Store, versions: Sequence[Any]) -> None:
        """Copy those of `versions` that differ, oldest first, so that an interruption skips none."""
        query = "SELECT id, written_at FROM documents WHERE id IN {}"
        indexed = dict(self._select(query, [id for id, _ in versions]))
        for ids in chunked((id for id, time in versions if indexed.get(id) != time), _SYNC_BATCH_SIZE):
            # The graph is read under the lock, so nobody is added after another process's purge.
            with self._begin_write() as database:
                documents = store.read(
                    load_query("read_match_records", __package__), kind=self._kind, ids=ids
                )
                self._write_documents(database, documents)

    def _write_documents(self, database: sqlite3.Connection, documents: Sequence[Row]) -> None:
        upsert = (
            "INSERT INTO documents VALUES (NULL, :id, :written_at) "
            "ON CONFLICT (id) DO UPDATE SET written_at = :written_at RETURNING row"
        )
        features = {database.execute(upsert, each).fetchall()[0][0]: each["features"] for each in documents}
        unscorable_rows = [row for row in features if not features[row]]
        self._select("DELETE FROM records WHERE row IN {}", unscorable_rows)
        self._embeddings.clear_rows(unscorable_rows)
        self._sketches.clear_rows(unscorable_rows)
        if rows := [row for row in features if features[row]]:
            records = Judge.load().embed_cvs([MatchRecord.from_property(features[row]) for row in rows])
            values = [(row, *record) for row, record in zip(rows, records, strict=True)]
            database.executemany("REPLACE INTO records VALUES (?, ?, ?, ?, ?, ?)", values)
            batch = CvBatch.from_records(records)
            self._embeddings.write_rows(rows, batch.embeddings)
            self._sketches.write_rows(rows, build_sketches(batch))
