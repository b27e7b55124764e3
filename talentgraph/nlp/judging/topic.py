"""The topic model, which tells a CV of the ad's own work from one that only shares its words.

It reads those words of the latest job that the ad does not have. In a veterinary nurse's CV for a hospital's
ad, they add up to a topic of their own. A job that has few other words gives no sign of one.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from talentgraph.nlp.judging.evidence import compute_sigmoid
from talentgraph.nlp.judging.record import CvBatch, Group
from talentgraph.nlp.judging.relevance import Array, Parameters, normalize_rows
from talentgraph.nlp.judging.similarity import count_held_words, get_weighted_vectors
from talentgraph.nlp.judging.vocabulary import Vocabulary

_PRIOR_WORD_COUNT, _TOPIC_WORD_COUNTS = 4, (2, 5)
_MAX_PROBABILITY = 0.4
"""The model is too often wrong to be trusted further."""


class AdTopic(NamedTuple):
    direction: Array
    """The unit sum of the vectors of the ad's words."""
    word_count: int
    is_other_word: NDArray[np.bool_]
    """For each row of the embedding table: whether it is a single word that the ad does not have."""


def build_ad_topic(parameters: Parameters, vocabulary: Vocabulary, phrases: Iterable[str]) -> AdTopic:
    rows = np.array(vocabulary.encode(phrases), np.intp).clip(max=len(vocabulary))
    is_other_word = np.append(vocabulary.is_word, False)
    rows = rows[is_other_word[rows]]
    is_other_word[rows] = False
    word_sum = get_weighted_vectors(parameters, rows).sum(0, keepdims=True)
    return AdTopic(normalize_rows(word_sum)[0], len(rows), is_other_word)


def build_topic_features(
    parameters: Parameters, topic: AdTopic, batch: CvBatch, is_selected: NDArray[np.bool_]
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Return CVs by the model's inputs, and their numbers of other words, in the selected passages."""
    is_latest_job = np.isin(batch.passages["group"], (Group.TITLE, Group.DUTY))
    is_counted = np.repeat(is_selected & is_latest_job, batch.passages["token_count"])
    is_counted &= topic.is_other_word.take(batch.tokens, mode="clip")
    rows, counts = count_held_words(batch, is_counted, len(topic.is_other_word))
    has_word, (weights, hedges) = counts.sign(), parameters["scalars"][rows].T
    scales = np.sqrt(has_word @ weights**2 + _PRIOR_WORD_COUNT)
    word_sums = has_word @ get_weighted_vectors(parameters, rows) / scales[:, None]
    on_topic, norms = word_sums @ topic.direction, np.linalg.norm(word_sums, axis=1)
    lengths = np.array([on_topic, np.sqrt((norms**2 - on_topic**2).clip(0)), norms, on_topic / (norms + 0.1)])
    columns = [*lengths, *(lengths * np.log(scales)), np.log(scales), np.log1p(has_word @ hedges.clip(0))]
    features = np.stack(np.broadcast_arrays(*columns, np.log1p(topic.word_count), 1), 1, dtype=np.float32)
    return features, has_word.sum(1)


def estimate_off_topic(
    parameters: Parameters, topic: AdTopic, batch: CvBatch, is_selected: NDArray[np.bool_]
) -> NDArray[np.float32]:
    """Return the probability that each CV's latest job is other work. One or two words show no topic."""
    features, word_counts = build_topic_features(parameters, topic, batch, is_selected)
    probabilities = compute_sigmoid(features @ parameters["topic_layer"]).round(2).clip(max=_MAX_PROBABILITY)
    return np.asarray(probabilities * np.interp(word_counts, _TOPIC_WORD_COUNTS, (0, 1)), np.float32)
