"""The periodic job: link rare entities to common ones, then train Node2Vec or extend its last training."""

from talentgraph.graph.embeddings.node2vec.options import Node2VecOptions
from talentgraph.graph.embeddings.refresh import can_refresh_embeddings, refresh_embeddings
from talentgraph.graph.embeddings.storage import EmbeddingReport
from talentgraph.graph.store import Store
from talentgraph.nlp.encoders.phrase import PhraseEncoder
from talentgraph.pipeline.linking import link_hypernyms_and_neighbours
from talentgraph.progress import Progress


def embed_graph(
    store: Store, encoder: PhraseEncoder, options: Node2VecOptions | None, retrain: bool, progress: Progress
) -> EmbeddingReport:
    options = options or Node2VecOptions()
    linking = link_hypernyms_and_neighbours(store, encoder, progress)
    if not retrain and can_refresh_embeddings(store, options):
        with progress("Embedding the changes"):
            return refresh_embeddings(store, linking.frequencies, linking.parents)
    del linking  # A large graph has millions of entities.

    # Numba is slow to import.
    from talentgraph.graph.embeddings.training import retrain_embeddings

    return retrain_embeddings(store, options, progress)
