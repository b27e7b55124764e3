"""Node2Vec against its definition, with networkx as the oracle."""

from collections import Counter

import networkx as nx
import numpy as np
import pytest

from talentgraph.errors import InputError
from talentgraph.graph.embeddings.node2vec.options import NODE2VEC_DIMENSIONS, Node2VecOptions
from talentgraph.graph.embeddings.node2vec.skipgram import train_node2vec
from talentgraph.graph.embeddings.node2vec.walks import Adjacency


def to_adjacency(graph):
    return Adjacency.from_edges(len(graph), *zip(*graph.edges(data="weight", default=1.0), strict=True))


def make_kite_graph():
    """Triangles, a tail and uneven weights, so that every kind of step occurs."""
    graph = nx.krackhardt_kite_graph()
    for source, target in graph.edges:
        graph.edges[source, target]["weight"] = 0.5 + (source * 3 + target) % 4
    return graph


def compute_transition_probabilities(graph, previous, node, p, q):
    distances = nx.shortest_path_length(graph, previous)
    weights = {
        neighbour: edge["weight"] * (1 / p, 1, 1 / q)[distances[neighbour]]
        for neighbour, edge in graph[node].items()
    }
    return {neighbour: weight / sum(weights.values()) for neighbour, weight in weights.items()}


def assert_drawn_from(counts, probabilities):
    draw_count = sum(counts.values())
    assert set(counts) <= set(probabilities)
    for neighbour, probability in probabilities.items():
        deviation = (draw_count * probability * (1 - probability)) ** 0.5
        assert abs(counts[neighbour] - draw_count * probability) <= 4.5 * deviation + 1


@pytest.mark.parametrize(("p", "q"), [(1, 1), (0.25, 4), (4, 0.25), (2, 2), (0.01, 1), (500, 100)])
def test_steps_follow_the_definition(p, q):
    graph = make_kite_graph()
    walks = to_adjacency(graph).sample_walks(np.repeat(list(graph), 10_000), 4, p, q, seed=1)
    triples = Counter(map(tuple, np.vstack([walks[:, :3], walks[:, 1:]]).tolist()))
    for previous, node in graph.to_directed().edges:
        counts = Counter({step[2]: count for step, count in triples.items() if step[:2] == (previous, node)})
        assert counts.total() > 300
        assert_drawn_from(counts, compute_transition_probabilities(graph, previous, node, p, q))


def test_the_first_step_follows_the_weights_alone():
    graph = make_kite_graph()
    walks = to_adjacency(graph).sample_walks([3] * 20_000, 2, p=0.1, q=10, seed=1)
    probabilities = {
        neighbour: edge["weight"] / graph.degree(3, "weight") for neighbour, edge in graph[3].items()
    }
    assert_drawn_from(Counter(walks[:, 1].tolist()), probabilities)


def test_weights_of_repeated_edges_are_summed():
    graph = Adjacency.from_edges(4, [0, 1, 2], [1, 0, 1], [1, 2, 4])
    assert graph.neighbours.tolist() == [1, 0, 2, 1]
    assert graph.weighted_degrees.tolist() == [3, 7, 4, 0]


def test_training_is_deterministic_and_depends_on_every_option():
    graph = to_adjacency(make_kite_graph())
    vectors = train_node2vec(graph, Node2VecOptions())
    assert np.array_equal(vectors, train_node2vec(graph, Node2VecOptions()))
    for options in [{"seed": 1}, {"p": 2}, {"q": 2}, {"walks": 3}, {"length": 9}, {"window": 2}]:
        assert not np.array_equal(vectors, train_node2vec(graph, Node2VecOptions(**options)))


def test_nearest_neighbours_share_a_community():
    vectors = train_node2vec(
        to_adjacency(nx.planted_partition_graph(6, 40, 0.25, 0.01, seed=1)), Node2VecOptions()
    )
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    nearest = np.argsort(-vectors @ vectors.T, axis=1)[:, 1:11]
    assert np.mean(nearest // 40 == np.arange(240)[:, None] // 40) > 0.95


@pytest.mark.parametrize("graph", [nx.star_graph(3000), nx.path_graph(2)], ids=["hub", "pair"])
def test_training_stays_finite(graph):
    assert np.abs(train_node2vec(to_adjacency(graph), Node2VecOptions(window=100, walks=2))).max() < 100


@pytest.mark.parametrize("node_count", [0, 3])
def test_graph_without_edges_gets_one_vector_per_node(node_count):
    assert train_node2vec(Adjacency.from_edges(node_count, [], [], []), Node2VecOptions()).shape == (
        node_count,
        NODE2VEC_DIMENSIONS,
    )


@pytest.mark.parametrize("options", [{"p": 0}, {"q": -1}, {"p": float("nan")}, {"walks": 0}, {"seed": -1}])
def test_invalid_option_is_named_in_the_error(options):
    with pytest.raises(InputError, match=f"^{next(iter(options))} must be"):
        Node2VecOptions(**options)
