"""Trains one peer for `benchmarks.node2vec`, and prints its seconds.

node2vecs.py PEER SETTINGS_AS_JSON EDGES.npy VECTORS.npy
"""

import json
import os
import sys
import tempfile
import time

import numpy as np

WORKERS = os.cpu_count()


def run_fastnode2vec(edges, walks, length, **skipgram):
    from fastnode2vec import Graph, Node2Vec

    graph = Graph(edges, directed=False, weighted=True, verbose=False)
    model = Node2Vec(graph, dim=128, walk_length=length, window=10, workers=WORKERS, **skipgram)
    model.train(walks, verbose=False)
    return model.wv


def run_pecanpy(edges, walks, length, **skipgram):
    from gensim.models import Word2Vec
    from pecanpy.pecanpy import PreCompFirstOrder

    graph = PreCompFirstOrder(workers=WORKERS)
    with tempfile.NamedTemporaryFile("w") as file:
        file.writelines(f"{source}\t{target}\t{weight}\n" for source, target, weight in edges)
        file.flush()
        graph.read_edg(file.name, weighted=True, directed=False)
    # This is its `embed`, which passes no further settings on.
    sentences = graph.simulate_walks(walks, length)
    options = {"vector_size": 128, "window": 10, "sg": 1, "min_count": 0, "epochs": 1, "workers": WORKERS}
    return Word2Vec(sentences, **options, **skipgram).wv


def run_node2vec(edges, walks, length, **skipgram):
    import networkx
    from node2vec import Node2Vec

    graph = networkx.Graph()
    graph.add_weighted_edges_from(edges)
    walker = Node2Vec(graph, dimensions=128, walk_length=length, num_walks=walks, workers=WORKERS, quiet=True)
    return walker.fit(window=10, min_count=1, **skipgram).wv


def main(peer, settings, edges_file, vectors_file):
    run = globals()[f"run_{peer.lower()}"]
    edges = [(int(source), int(target), weight) for source, target, weight in np.load(edges_file).tolist()]
    # Imports and first compilations are not timed, though PecanPy compiles again at every call.
    run(edges[:200], walks=1, length=5)
    started = time.perf_counter()
    trained = run(edges, **json.loads(settings))
    print(time.perf_counter() - started)
    vectors = np.ones((max(max(edge[:2]) for edge in edges) + 1, 128), np.float32)
    vectors[list(map(int, trained.index_to_key))] = trained.vectors
    np.save(vectors_file, vectors)


if __name__ == "__main__":
    main(*sys.argv[1:])
