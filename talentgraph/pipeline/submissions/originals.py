"""Stores the file that a submission was read from, in the graph, so that backups and erasure cover it."""

from collections.abc import Collection, Sequence

from more_itertools import map_reduce, sliced

from talentgraph.graph.document_keys import make_document_key
from talentgraph.graph.store import QueryRunner, Row, Transaction, load_query
from talentgraph.records import Document, OriginalFile

CHUNK_BYTES = 128_000
"""Backups and rebuilds batch nodes by count, so no node may be large."""


def find_unsaved_originals(run: QueryRunner, documents: Sequence[Document]) -> dict[str, OriginalFile]:
    """Return the files of those `documents` whose version is stored without one, by submission key."""
    files = {
        (make_document_key(document.kind, document.id), document.digest): document.original_file
        for document in documents
        if document.original_file
    }
    versions = list(map(list, files))
    rows = run(load_query("find_versions_without_original", __package__), versions=versions) if files else []
    return {row["key"]: files[row["key"], row["digest"]] for row in rows}


def save_originals(tx: Transaction, documents: Sequence[Document]) -> None:
    """Call after the submissions of `documents` are saved."""
    chunks = [
        {"key": f"{index}:{key}", "submission": key, "index": index, "name": file.name, "content": content}
        for key, file in find_unsaved_originals(tx.run, documents).items()
        for index, content in enumerate(sliced(file.content, CHUNK_BYTES))
    ]
    if chunks:
        tx.run(load_query("save_original_chunks", __package__), chunks=chunks)


def delete_originals(tx: Transaction, keys: Collection[str]) -> None:
    if keys:
        tx.run(load_query("delete_original_chunks", __package__), keys=list(keys))


def read_originals(run: QueryRunner, keys: Collection[str]) -> dict[str, OriginalFile]:
    rows = run(load_query("read_original_chunks", __package__), keys=list(keys))
    return {
        key: OriginalFile.from_bytes(chunks[0]["name"], b"".join(chunk["content"] for chunk in chunks))
        for key, chunks in map_reduce(rows, lambda row: row["submission"]).items()
    }


def list_originals(run: QueryRunner, node: str) -> list[Row]:
    """Return the `key`, `name` and `received_at` of the files of `node`, that of its shown version first."""
    return run(load_query("list_originals", __package__), node=node)
