"""Compares `embed` with other Node2Vec packages on real CVs, in time and in link prediction."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.context import BenchmarkContext, write_extractions
from benchmarks.measurement import (
    Measurement,
    call_in_subprocess,
    measure_block,
    measure_command,
    print_table_row,
)
from talentgraph import TalentGraph
from talentgraph.graph.embeddings.node2vec.options import Node2VecOptions
from talentgraph.graph.embeddings.node2vec.skipgram import train_node2vec
from talentgraph.graph.embeddings.pooling import Vector
from talentgraph.graph.embeddings.walk_graph import EntityEmbeddings, GraphSnapshot, WalkGraph
from talentgraph.records import DocumentKind, Extraction
from talentgraph.vectors import normalize_vectors

DocumentEntityPair = tuple[str, str]
HELD_OUT_SHARE = 0.1
TUNED_SETTINGS = {"length": 40, "negative": 1, "alpha": 0.075}
"""Our own settings, which make the peers several times as fast as theirs do."""
PEERS = [
    ("fastnode2vec", {"walks": 10, **TUNED_SETTINGS}),
    ("PecanPy", {"walks": 10, **TUNED_SETTINGS}),
    ("node2vec", {"walks": 10, "epochs": 1, **TUNED_SETTINGS}),
    ("fastnode2vec", {"walks": 25, **TUNED_SETTINGS}),
    ("fastnode2vec", {"walks": 25, "length": 80}),
]


class LinkPredictionEvaluator:
    """Scores node vectors by the AUC with which they separate held-out links from random pairs."""

    def __init__(
        self, snapshot: GraphSnapshot, held_out: Sequence[DocumentEntityPair], rng: np.random.Generator
    ) -> None:
        self.snapshot, self.walk_graph = snapshot, WalkGraph.from_snapshot(snapshot)
        self._ids = [document.id for document in snapshot.documents]
        self._links = [
            (id, key) for id, key in held_out if id in self._ids and key in self.walk_graph.weights
        ]
        keys = rng.choice(list(self.walk_graph.weights), len(self._links))
        self._random_pairs = [(id, key) for (id, _), key in zip(self._links, keys, strict=True)]

    def __call__(self, vectors: Vector) -> str:
        trained = dict(zip([*self.walk_graph.weights, *self._ids], vectors, strict=True))
        embeddings = EntityEmbeddings.from_node_vectors(self.walk_graph, vectors)
        pooler = embeddings.create_pooler(self.snapshot.parents)
        pooled = {each.id: pooler.embed_document(each.counts) for each in self.snapshot.documents}
        pooled |= embeddings.vectors
        trained_auc, pooled_auc = self._compute_auc(trained), self._compute_auc(pooled)
        return f"AUC {trained_auc:.3f} as trained, {pooled_auc:.3f} with our pooling"

    def _compute_auc(self, vectors: Mapping[str, Vector]) -> float:
        positive_scores, negative_scores = (
            [normalize_vectors(vectors[id]) @ normalize_vectors(vectors[key]) for id, key in pairs]
            for pairs in (self._links, self._random_pairs)
        )
        return float(np.searchsorted(np.sort(negative_scores), positive_scores).mean() / len(negative_scores))


def benchmark_node2vec(context: BenchmarkContext) -> None:
    rng, cvs = np.random.default_rng(0), context.load_extractions(DocumentKind.CV)
    split = [_hold_out_links(cv, rng) for cv in cvs[: len(cvs) // 3]]
    with context.open_empty_graph() as graph:
        write_extractions(graph, (cv for cv, _ in split))
        first, second = call_in_subprocess(_embed_twice, graph.context.settings.home)
        evaluate = LinkPredictionEvaluator(
            GraphSnapshot.from_store(graph.context.store), [link for _, links in split for link in links], rng
        )
    adjacency = evaluate.walk_graph.adjacency
    train_node2vec(adjacency, Node2VecOptions(walks=1))
    with measure_block() as measurement:
        vectors = train_node2vec(adjacency, Node2VecOptions())
    baseline = Measurement(measurement.times)
    print_table_row(
        f"our training: {len(adjacency.weighted_degrees):,} nodes, {len(adjacency.neighbours) // 2:,} edges",
        baseline,
        note=evaluate(vectors),
    )
    print_table_row(
        "all of `embed`, the first time",
        first,
        ("our training", baseline),
        "linking, export, write-back and indexing",
    )
    print_table_row("all of `embed`, again", second, ("our training", baseline))

    sources = np.repeat(np.arange(len(adjacency.weighted_degrees)), np.diff(adjacency.offsets))
    edges = np.column_stack([sources, adjacency.neighbours, np.diff(adjacency.cumulative)])
    files = context.work_directory / "edges.npy", context.work_directory / "vectors.npy"
    np.save(files[0], edges[sources < adjacency.neighbours])
    for peer, settings in PEERS[: 3 if context.quick else None]:
        script = Path(__file__).parent / "peers/node2vecs.py"
        process_measurement, seconds = measure_command(
            [context.peer_python, script, peer, json.dumps(settings), *files]
        )
        name = f"{peer}, " + ", ".join(f"{setting} {value}" for setting, value in settings.items())
        print_table_row(
            name,
            Measurement([float(seconds)], process_measurement.peak_mb),
            ("our training", baseline),
            evaluate(np.load(files[1])),
        )


def _hold_out_links(cv: Extraction, rng: np.random.Generator) -> tuple[Extraction, list[DocumentEntityPair]]:
    """Return `cv` without a random share of its links, and those links."""
    held_out_keys = [edge.entity.key for edge in cv.edges if rng.random() < HELD_OUT_SHARE]
    mentions = tuple(mention for mention in cv.mentions if mention.entity.key not in held_out_keys)
    return replace(cv, mentions=mentions), [(cv.document.id, key) for key in held_out_keys]


def _embed_twice(home: Path) -> list[Measurement]:
    measurements = []
    with TalentGraph.open(home=home) as graph:
        for seed in (1, 0):
            with measure_block() as measurement:
                graph.embed(Node2VecOptions(seed=seed))
            measurements.append(measurement)
    return measurements
