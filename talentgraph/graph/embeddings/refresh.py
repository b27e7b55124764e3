"""Extends the last training to the documents that have changed since, and leaves all other vectors."""

import uuid
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import partial

import numpy as np
from more_itertools import chunked

from talentgraph.graph.embeddings import storage
from talentgraph.graph.embeddings.node2vec.options import NODE2VEC_DIMENSIONS, Node2VecOptions
from talentgraph.graph.embeddings.pooling import Vector, compute_entity_weight
from talentgraph.graph.embeddings.storage import ENTITY_KIND, EmbeddingReport, VectorRow
from talentgraph.graph.store import Store, Transaction, load_query
from talentgraph.vectors import hash_to_unit_vector, normalize_vectors

MIN_REFRESHED_DOCUMENTS = 1000
"""A smaller graph is trained in seconds."""
MAX_REFRESHED_SHARE = 0.2
"""The share of the documents that may change between two trainings."""
_HASHED_VECTOR_WEIGHT = 0.75


def can_refresh_embeddings(store: Store, options: Node2VecOptions) -> bool:
    state = storage.read_embedding_state(store.read)
    return bool(
        state["options"] == repr(options)
        and state["documents"] >= MIN_REFRESHED_DOCUMENTS
        and state["refreshed_share"] + storage.compute_changed_document_share(store) <= MAX_REFRESHED_SHARE
    )


def refresh_embeddings(
    store: Store, frequencies: Mapping[str, int], parents: Mapping[str, str]
) -> EmbeddingReport:
    """Update which entities are common, then embed the changed documents again.

    The new vectors are in the space of the old ones, so readers need not wait.
    """
    state = storage.read_embedding_state(store.read)
    [watermark] = store.read(load_query("embeddings/read_last_write_time"))
    refreshed_share = state["refreshed_share"] + storage.compute_changed_document_share(store)
    common_keys, child_counts = storage.list_common_entity_keys(store), Counter(parents.values())
    demoted_keys = {key for key in common_keys if frequencies.get(key, 0) + child_counts[key] < 2}
    promoted_keys = sorted({key for key, count in frequencies.items() if count > 1} - common_keys)

    def promote_entities(tx: Transaction, keys: list[str]) -> None:
        rows = [
            VectorRow(key, vector, compute_entity_weight(key, frequencies[key], watermark["documents"]))
            for key, vector in _infer_entity_vectors(tx, keys)
        ]
        storage.write_vectors(tx.run, ENTITY_KIND, rows)

    with store.hold_lock(load_query("embeddings/lock_vector_swap")):
        storage.remove_common_label(store, demoted_keys)
        for keys in chunked(promoted_keys, storage.MAX_TRANSACTION_VECTORS):
            store.run_transaction(partial(promote_entities, keys=keys))
        # Writers cache the common vectors by `run`, and readers their results.
        run = _record_new_run(store, state["run"])
        storage.embed_changed_documents(store, state["exported_at"] or 0)
        _record_new_run(store, run, **watermark, refreshed_share=refreshed_share)
    [counts] = store.read(load_query("embeddings/count_embedded_documents"))
    return EmbeddingReport(
        **counts,
        entities=sum(map(bool, frequencies.values())),
        common_entities=len(common_keys) + len(promoted_keys) - len(demoted_keys),
    )


def _record_new_run(store: Store, previous_run: str, **properties: object) -> str:
    run, query = uuid.uuid4().hex, load_query("embeddings/record_training")
    store.write_under_lock(query, run=previous_run, properties={**properties, "run": run})
    return run


def _infer_entity_vectors(tx: Transaction, keys: Collection[str]) -> Iterator[tuple[str, Vector]]:
    """Yield a vector for each of `keys` near the mean of its documents'.

    The mean alone is near all their entities, and would fill the results of `entities_like`.
    """
    sums = defaultdict[str, Vector](lambda: np.zeros(NODE2VEC_DIMENSIONS, np.float32))
    for row in tx.run(load_query("embeddings/read_document_vectors_by_entity"), keys=list(keys)):
        vector = np.array(row["embedding"], np.float32)
        for key in row["keys"]:
            sums[key] += vector
    for key, vector in sums.items():
        offset = hash_to_unit_vector(key, NODE2VEC_DIMENSIONS) * np.float32(_HASHED_VECTOR_WEIGHT)
        yield key, normalize_vectors(normalize_vectors(vector) + offset)
