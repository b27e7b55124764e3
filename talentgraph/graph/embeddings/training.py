"""Retrains the embeddings: read the graph, run Node2Vec, and replace the vectors in batches."""

import uuid
from collections import Counter
from collections.abc import Iterable
from functools import partial

from more_itertools import map_reduce

from talentgraph.errors import UnavailableError
from talentgraph.graph.embeddings import storage
from talentgraph.graph.embeddings.node2vec.options import Node2VecOptions
from talentgraph.graph.embeddings.node2vec.skipgram import train_node2vec
from talentgraph.graph.embeddings.storage import ENTITY_KIND, EmbeddingReport, VectorRow
from talentgraph.graph.embeddings.walk_graph import EntityEmbeddings, GraphSnapshot, WalkGraph
from talentgraph.graph.store import Store, load_query
from talentgraph.progress import Progress, ProgressCallback, ignore_progress
from talentgraph.records import DocumentKind


def retrain_embeddings(
    store: Store, options: Node2VecOptions, progress: Progress = ignore_progress
) -> EmbeddingReport:
    """Train and store new vectors. Writes, erasures and other trainings may overlap; the last swap wins.

    The swap replaces the vectors that queries compare, which are those of documents and common entities.
    They are staged first, so that any process can complete an interrupted swap. The rare entities follow.
    """
    run = uuid.uuid4().hex
    with progress("Reading the graph"):
        [watermark] = store.read(load_query("embeddings/read_last_write_time"))
        snapshot = GraphSnapshot.from_store(store)
    walk_graph = WalkGraph.from_snapshot(snapshot)
    common = EntityEmbeddings.from_node_vectors(
        walk_graph, train_node2vec(walk_graph.adjacency, options, progress)
    )
    pooler = common.create_pooler(snapshot.parents)
    documents = [(document, pooler.embed_document(document.counts)) for document in snapshot.documents]
    holder_indexes = {
        key: index
        for index, document in enumerate(snapshot.documents)
        for key in document.counts
        if key not in common.vectors
    }

    def write_rows(
        kind: str, rows: Iterable[VectorRow], advance: ProgressCallback, staged_run: str | None = None
    ) -> None:
        write = partial(storage.write_vectors, store.write, kind, staged_run=staged_run)
        storage.write_while_run_is_latest(store, run, write, rows, advance)

    with store.hold_lock(load_query("embeddings/lock_vector_swap")):
        storage.complete_vector_swap(store, progress)
        store.write_under_lock(load_query("embeddings/begin_vector_staging"), run=run)
        demoted_keys = storage.list_common_entity_keys(store) - common.vectors.keys()
        entity_rows = [
            *(VectorRow(key, vector, common.weights[key]) for key, vector in common.vectors.items()),
            *(VectorRow(key, pooler.embed_document({key: 1})) for key in demoted_keys),
        ]
        with progress("Writing vectors", len(documents) + len(entity_rows)) as advance:
            for kind in DocumentKind:
                rows = (VectorRow(each.id, vector) for each, vector in documents if each.kind == kind)
                write_rows(kind, rows, advance, run)
            write_rows(ENTITY_KIND, entity_rows, advance, run)
        query = load_query("embeddings/begin_vector_swap")
        has_begun = store.write_under_lock(query, run=run, since=watermark["exported_at"])
        if not (has_begun and storage.complete_vector_swap(store, progress)):
            raise UnavailableError(
                "embedding_superseded", "The graph was restored or embedded during this run; try again."
            )
    with progress("Writing the vectors of rare entities", len(holder_indexes)) as advance:
        rows = (
            VectorRow(*item)
            for index, keys in map_reduce(holder_indexes, holder_indexes.__getitem__).items()
            for item in pooler.embed_rare_entities(keys, documents[index][1]).items()
        )
        write_rows(ENTITY_KIND, rows, advance)
    properties = {**watermark, "options": repr(options)}
    store.write_under_lock(load_query("embeddings/record_training"), run=run, properties=properties)
    kind_counts = Counter(document.kind for document in snapshot.documents)
    entity_count = len(common.vectors) + len(holder_indexes)
    return EmbeddingReport(
        kind_counts[DocumentKind.AD], kind_counts[DocumentKind.CV], entity_count, len(common.vectors)
    )
