"""The pairs of CVs from which the similarity model and the score learn an order."""

from collections.abc import Sequence

import numpy as np
import torch

from scripts.train_judge.examples import Example


def list_graded_pairs(examples: Sequence[Example]) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    """Return the index of the better CV of each pair, that of the worse one, and their difference in gain.

    The indexes run over the CVs of all `examples`. A pair is from one pool, and weighs less in a large one.
    """
    pairs, first_index = [], 0
    for example in examples:
        gains = np.array([2**cv.grade for cv in example.pool.cvs], np.float32)
        better, worse = np.nonzero(gains[:, None] > gains)
        pairs.append((first_index + better, first_index + worse, (gains[better] - gains[worse]) / len(gains)))
        first_index += len(gains)
    better, worse, weights = (torch.from_numpy(np.concatenate(column)) for column in zip(*pairs, strict=True))
    return better, worse, weights
