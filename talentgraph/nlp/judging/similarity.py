"""The similarity model: one embedding for a whole CV and one for a whole ad, whose cosine predicts the grade.

Each is a linear projection of the document's profile vector and of the sum of its word vectors, plus a hidden
layer that also reads an ad's title, and a CV's titles, recent work and qualifications.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from talentgraph.nlp.judging.record import MAX_POSITIONS, VECTOR_SCALE, CvBatch, Group
from talentgraph.nlp.judging.relevance import Array, Parameters, normalize_rows
from talentgraph.nlp.judging.vocabulary import Vocabulary

_RECENT_MONTHS = 36
"""Of work, so a gap between jobs makes no job less recent."""
_TITLE_IMPORTANCE = 1.5


class AdContent(NamedTuple):
    title: str
    requirements: Sequence[tuple[float, str]]
    """Each wording after its importance."""
    profile: NDArray[np.float32]


def apply_tower(projection: Array, hidden_layer: Array, output_layer: Array, inputs: Array) -> Array:
    """Return a unit embedding for each row. `projection` reads the first columns. Training runs this too."""
    linear = inputs[:, : len(projection)] @ projection
    return normalize_rows(linear + (inputs @ hidden_layer).clip(0) @ output_layer)


def build_cv_inputs(parameters: Parameters, batch: CvBatch) -> NDArray[np.float64]:
    """Return a row for each CV. A word counts by the square root of the number of passages that have it."""

    def sum_words(is_selected: NDArray[np.bool_]) -> Array:
        is_counted = is_selected.repeat(batch.passages["token_count"])
        rows, counts = count_held_words(batch, is_counted, len(parameters["scalars"]))
        return normalize_rows(counts.sqrt() @ get_weighted_vectors(parameters, rows))

    groups = batch.passages["group"]
    months_since = batch.summaries["months"][batch.cv_indexes, groups % MAX_POSITIONS, 0]
    is_job = groups < Group.EDUCATION
    return np.hstack(
        [
            sum_words(groups >= 0),
            batch.summaries["profile"] / VECTOR_SCALE,
            batch.summaries["titles"] / VECTOR_SCALE,
            sum_words(is_job & (months_since < _RECENT_MONTHS)),
            sum_words((~is_job & (groups < Group.LANGUAGE)) | (groups == Group.CREDENTIAL)),
        ]
    )


def build_ad_inputs(parameters: Parameters, vocabulary: Vocabulary, ad: AdContent) -> NDArray[np.float64]:
    """Return one row. A word counts by the most important phrase that has it."""

    def sum_words(*phrases: tuple[float, str]) -> Array:
        weights = {id: weight for weight, phrase in sorted(phrases) for id in vocabulary.encode([phrase])}
        rows = np.fromiter(weights, np.intp).clip(max=len(vocabulary))
        return normalize_rows(np.array([[*weights.values()]]) @ get_weighted_vectors(parameters, rows))

    title = _TITLE_IMPORTANCE, ad.title
    return np.hstack([sum_words(title, *ad.requirements), [ad.profile], sum_words(title)])


def count_held_words(
    batch: CvBatch, is_counted: NDArray[np.bool_], table_size: int
) -> tuple[NDArray[np.uint32], csr_array]:
    """Return the rows of the counted tokens, and CVs by rows: in how many held passages each occurs."""
    token_counts = batch.passages["token_count"]
    is_held = np.repeat(batch.passages["group"] < Group.BASIC, token_counts) & is_counted
    rows, columns = np.unique(batch.tokens[is_held].clip(max=table_size - 1), return_inverse=True)
    cells = np.repeat(batch.cv_indexes, token_counts)[is_held], columns
    return rows, csr_array((np.ones(len(columns), np.float32), cells), (len(batch.summaries), len(rows)))


def get_weighted_vectors(parameters: Parameters, rows: NDArray[np.integer]) -> Array:
    return parameters["vectors"][rows] * np.abs(parameters["scalars"][rows, :1])
