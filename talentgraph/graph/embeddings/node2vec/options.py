"""The hyperparameters of one training. Importing them does not load Numba."""

from dataclasses import dataclass

from talentgraph.errors import InputError

NODE2VEC_DIMENSIONS = 128
"""The dimension of every vector. The vector indexes are declared with it."""

_RANGES = {
    "p": (1e-6, 10**6),
    "q": (1e-6, 10**6),
    "walks": (1, 1000),
    "length": (2, 1000),
    "window": (1, 100),
    "seed": (0, 2**32 - 1),
}


@dataclass(frozen=True, slots=True)
class Node2VecOptions:
    """The parameters of Grover and Leskovec's Node2Vec."""

    p: float = 1.0
    """A step back to the previous node is weighted by 1/p."""
    q: float = 1.0
    """A step to a node that is no neighbour of the previous one is weighted by 1/q."""
    walks: int = 10
    """Walks that start at each node."""
    length: int = 40
    """Nodes in a walk."""
    window: int = 10
    """The maximum distance in a walk between a node and its context."""
    seed: int = 0

    def __post_init__(self) -> None:
        for name, (minimum, maximum) in _RANGES.items():
            if not minimum <= getattr(self, name) <= maximum:
                raise InputError(
                    "node2vec_option_out_of_range",
                    "{name} must be from {minimum} to {maximum}.",
                    name=name,
                    minimum=minimum,
                    maximum=maximum,
                )
