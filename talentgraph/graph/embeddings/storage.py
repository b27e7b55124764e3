"""Reads and writes the `embedding` of nodes between two trainings."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import starmap
from typing import NamedTuple, TypeVar

import numpy as np
from more_itertools import chunked, flatten, ichunked

from talentgraph.graph.embeddings.pooling import EmbeddingPooler, Vector, list_ngram_keys
from talentgraph.graph.store import QueryRunner, Row, Store, Transaction, load_query
from talentgraph.progress import Progress, ProgressCallback, ignore_progress
from talentgraph.records import DocumentKind

T = TypeVar("T")

ENTITY_KIND = "entity"
"""The `kind` by which `write_vectors` selects entities."""
MAX_TRANSACTION_VECTORS = 2000
"""Each takes about 4.5 kB of Neo4j's transaction memory."""
_MAX_TRANSACTION_DOCUMENTS = 250
_WRITER_THREADS = 3
_BATCHES_PER_LOCK = 6
_MAX_CACHED_KEYS = 200_000


class VectorRow(NamedTuple):
    name: str
    """A document's id or an entity's key."""
    vector: Vector
    weight: float | None = None
    """An entity that has one becomes `Common`."""


@dataclass(frozen=True, slots=True)
class EmbeddingReport:
    """The numbers of nodes that have a vector."""

    ads: int
    candidates: int
    entities: int
    common_entities: int


def read_embedding_state(run: QueryRunner) -> Row:
    return run(load_query("embeddings/read_state"))[0]


def is_embedded(store: Store) -> bool:
    return read_embedding_state(store.read)["run"] is not None


def compute_changed_document_share(store: Store) -> float:
    """Return the share of documents that were added, changed or removed since the last training."""
    [row] = store.read(load_query("embeddings/count_unchanged_documents"))
    document_count: int = max(row["documents"], row["trained"])
    return float(1 - row["unchanged"] / document_count) if document_count else 0.0


def compute_stale_share(store: Store, min_share: float) -> float:
    """Return the share of changed documents if it calls for a training, and otherwise 0."""
    share = compute_changed_document_share(store)
    return share if share >= min_share else 0.0


def read_with_consistent_embeddings(store: Store, read: Callable[[], T]) -> T:
    """Call `read` so that it sees all the vectors of one training, and none of another.

    Neo4j has no snapshot reads, and the vectors are replaced in many transactions. So a read that
    overlaps them is repeated once they are complete. It completes them itself if `embed` was interrupted.
    """
    initial_state = read_embedding_state(store.read)
    if initial_state["pending_run"] is None:
        result = read()
        if read_embedding_state(store.read) == initial_state:
            return result
    with store.hold_lock(load_query("embeddings/lock_vector_swap")):
        complete_vector_swap(store)
        return read()


def complete_vector_swap(store: Store, progress: Progress = ignore_progress) -> bool:
    """Move the staged vectors of `pending_run`, if any, into `embedding`. Call it under the swap's lock.

    Return False if a restore has replaced the graph meanwhile.
    """
    state = read_embedding_state(store.read)
    if not (run := state["pending_run"]):
        return True
    element_ids = [row["element_id"] for row in store.stream(load_query("embeddings/list_staged_nodes"))]

    def apply_vectors(batch: list[str]) -> None:
        store.write(load_query("embeddings/apply_staged_vectors"), element_ids=batch, run=run)

    with progress("Replacing vectors", len(element_ids)) as advance:
        if not write_while_run_is_latest(store, run, apply_vectors, element_ids, advance):
            return False
    store.write_under_lock(load_query("embeddings/set_current_run"), run=run)
    embed_changed_documents(store, state["pending_since"], is_stale=True)
    store.write_under_lock(load_query("embeddings/end_vector_swap"))
    return True


def write_while_run_is_latest(
    store: Store, run: str, write: Callable[[list[T]], None], items: Iterable[T], advance: ProgressCallback
) -> bool:
    """Call `write` with batches of `items`, and return whether `run` was the graph's latest throughout.

    No two batches share a node, so they can run in parallel while other writers wait for the write lock.
    """

    def write_and_count(batch: list[T]) -> int:
        write(batch)
        return len(batch)

    with ThreadPoolExecutor(_WRITER_THREADS) as writers:
        for batches in ichunked(chunked(items, MAX_TRANSACTION_VECTORS), _BATCHES_PER_LOCK):
            with store.hold_lock(load_query("acquire_write_lock")):
                state = read_embedding_state(store.read)
                if run not in (state["staged_run"], state["pending_run"] or state["run"]):
                    return False
                # Each batch is computed while the earlier ones are written.
                written_count = sum(writers.map(write_and_count, batches))
            advance(written_count)
    return True


def embed_changed_documents(store: Store, since: float, is_stale: bool = False) -> None:
    """Embed the documents whose `written_at` is after `since` again."""
    for row in store.read(load_query("embeddings/list_changed_documents"), since=since):
        for ids in chunked(row["ids"], _MAX_TRANSACTION_DOCUMENTS):
            store.run_transaction(partial(embed_documents, kind=row["kind"], ids=ids, is_stale=is_stale))


def embed_documents(tx: Transaction, kind: DocumentKind, ids: Sequence[str], is_stale: bool = False) -> None:
    """Embed the documents `ids`, and their entities that have no vector, or all rare ones if `is_stale`."""
    query = load_query("embeddings/read_documents_to_embed")
    rows = tx.run(query, kind=kind, ids=list(ids), is_stale=is_stale) if ids else []
    if not rows:
        return
    pooler = _load_pooler(tx.run, rows)
    documents, entities = [], dict[str, Vector]()
    for row in rows:
        vector = pooler.embed_document(dict(zip(row["keys"], row["counts"], strict=True)))
        documents.append(VectorRow(row["id"], vector))
        keys = [entity["key"] for entity in row["rare_entities"] if entity["needs_vector"]]
        entities |= pooler.embed_rare_entities(keys, vector)
    write_vectors(tx.run, kind, documents)
    write_vectors(tx.run, ENTITY_KIND, starmap(VectorRow, entities.items()))


def write_vectors(
    run: QueryRunner, kind: str, rows: Iterable[VectorRow], staged_run: str | None = None
) -> None:
    """With `staged_run`, the vectors are stored beside the current ones, for `complete_vector_swap`."""
    values = [[name, vector.tolist(), weight] for name, vector, weight in rows]
    run(load_query("embeddings/write_vectors"), kind=kind, rows=values, staged_run=staged_run)


def list_common_entity_keys(store: Store) -> set[str]:
    return {row["key"] for row in store.stream(load_query("embeddings/list_common_entity_keys"))}


def remove_common_label(store: Store, keys: Iterable[str]) -> None:
    """Remove the label `Common` from the entities `keys`."""
    for batch in chunked(keys, MAX_TRANSACTION_VECTORS):
        store.write_under_lock(load_query("embeddings/remove_common_label"), keys=batch)


def _load_pooler(run: QueryRunner, documents: Sequence[Row]) -> EmbeddingPooler:
    """Return a pooler with only the trained vectors that the entities of `documents` need."""
    rare = {entity["key"]: entity["parents"] for row in documents for entity in row["rare_entities"]}
    parents = {key: min(parent_keys) for key, parent_keys in rare.items() if parent_keys}
    keys = {
        *flatten(row["keys"] for row in documents),
        *parents.values(),
        *flatten(map(list_ngram_keys, rare)),
    }
    keys -= rare.keys()
    cache = _get_vector_cache(documents[0]["cache_key"])
    missing_keys = sorted(keys.difference(cache))
    [row] = run(load_query("embeddings/read_common_vectors"), keys=missing_keys)
    cache |= dict.fromkeys(missing_keys) | {
        key: np.array(vector, np.float32) * np.float32(weight) for key, vector, weight in row["entities"]
    }
    if len(cache) > _MAX_CACHED_KEYS:
        _get_vector_cache.cache_clear()
    return EmbeddingPooler({key: vector for key in keys if (vector := cache[key]) is not None}, parents)


@lru_cache(maxsize=1)
def _get_vector_cache(cache_key: str) -> dict[str, Vector | None]:
    """Return the weighted common vectors read since the last `embed` or restore. Other keys map to `None`."""
    return {}
