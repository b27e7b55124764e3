"""BIO tags: encoding spans as word tags for training, and decoding scores to spans.

In each head, tag 0 is O, and the label at index n has B at 2n + 1 and I at 2n + 2.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import accumulate, pairwise
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from talentgraph.nlp.tagging.windows import Offsets
from talentgraph.records import Span
from talentgraph.text.blocks import find_list_item_starts

ScoreMatrix = NDArray[np.float32]
HeadLabels = tuple[str, ...]
"""Labels whose spans cannot overlap each other."""

_MIN_ANCHOR_LOG_PROBABILITY = np.log(0.99)


@dataclass(frozen=True)
class TagScheme:
    """The layout of a model's output columns. The heads are concatenated, the main head first."""

    heads: tuple[HeadLabels, ...]
    pooling: str = "first"
    """How sub-word scores are pooled into a word's: first, mean or max."""
    transitions: Sequence[Sequence[Sequence[float]]] = ()
    """Each head's CRF transition matrix, or empty without a CRF."""
    least_confidence: float = 0.5
    """A span below this confidence is usually a fragment, which would become a spurious entity."""

    @cached_property
    def columns(self) -> list[slice]:
        boundaries = accumulate((2 * len(labels) + 1 for labels in self.heads), initial=0)
        return [slice(start, stop) for start, stop in pairwise(boundaries)]

    @property
    def width(self) -> int:
        return int(self.columns[-1].stop)

    @property
    def labels(self) -> set[str]:
        return {label for head in self.heads for label in head}

    def select_heads_with_labels(self, labels: set[str]) -> list[int]:
        """Return the indexes of the heads that have any of `labels`, or else that of the main head."""
        return [head for head, head_labels in enumerate(self.heads) if labels & set(head_labels)] or [0]

    def compute_word_scores(self, logits: ScoreMatrix, word_starts: list[int], head: int) -> ScoreMatrix:
        """Return the log-probability of each tag of `head` for each word."""
        logits = logits[:, self.columns[head]]
        if self.pooling == "first" or not word_starts:
            scores = logits[word_starts]
        elif self.pooling == "max":
            scores = np.maximum.reduceat(logits, word_starts)
        else:
            scores = np.add.reduceat(logits, word_starts)
            scores /= np.diff([*word_starts, len(logits)])[:, None]
        if self.transitions and word_starts:
            scores = _compute_crf_marginals(scores, np.array(self.transitions[head], np.float32))
        scores -= scores.max(axis=1, keepdims=True)
        scores -= np.log(np.exp(scores).sum(axis=1, keepdims=True))
        return scores


def find_overlapping_words(words: Offsets, span: Span) -> range:
    """Return the indexes of the `words` that `span` overlaps."""
    return range(
        bisect_right(words, span.start, key=itemgetter(1)), bisect_left(words, span.end, key=itemgetter(0))
    )


def encode_bio_tags(spans: Iterable[Span], words: Offsets, labels: Sequence[str]) -> list[int]:
    """Return the tag of each word, ignoring spans whose label is not in `labels`."""
    tags = [0] * len(words)
    for span in spans:
        if span.label in labels and (word_indexes := find_overlapping_words(words, span)):
            begin_tag = 2 * labels.index(span.label) + 1
            tags[word_indexes.start : word_indexes.stop] = [begin_tag] + [begin_tag + 1] * (
                len(word_indexes) - 1
            )
    return tags


def decode_spans(text: str, words: Offsets, scores: ScoreMatrix, labels: Sequence[str]) -> Iterator[Span]:
    """Yield the spans of the most probable valid tag path."""
    if not words:
        return
    if item_starts := [
        bisect_right(words, start, hi=len(words) - 1, key=itemgetter(1))
        for start in find_list_item_starts(text)
    ]:
        scores = scores.copy()
        scores[item_starts, 1::2] = np.logaddexp(scores[item_starts, 1::2], scores[item_starts, 2::2])
        scores[item_starts, 2::2] = -np.inf
    tags = _find_best_tag_path(scores)
    probabilities = np.exp(scores[np.arange(len(tags)), tags]).tolist()
    path = [*tags.tolist(), 0]
    for begin in np.flatnonzero(tags % 2).tolist():
        end = begin + 1
        while path[end] == path[begin] + 1:
            end += 1
        start, stop = words[begin][0], words[end - 1][1]
        # Some tokenizers emit tokens for white space.
        wording, confidence = text[start:stop], min(probabilities[begin:end])
        start, stop = stop - len(wording.lstrip()), start + len(wording.rstrip())
        if start < stop:
            yield Span(start, stop, labels[path[begin] // 2], confidence)


def _compute_crf_marginals(scores: ScoreMatrix, transitions: ScoreMatrix) -> ScoreMatrix:
    """Return unnormalized log-marginals by the forward-backward algorithm, so CRF spans get a confidence."""
    forward, backward = scores.copy(), np.zeros_like(scores)
    forward[0] += transitions[0]
    for word in range(1, len(scores)):
        forward[word] += np.logaddexp.reduce(forward[word - 1][:, None] + transitions, axis=0)
        backward[-word - 1] = np.logaddexp.reduce(transitions + scores[-word] + backward[-word], axis=1)
    return forward + backward


@cache
def _build_bio_constraints(tag_count: int) -> ScoreMatrix:
    """Return a matrix with 0 where the column's tag may follow the row's, and minus infinity elsewhere."""
    transitions = np.zeros((tag_count, tag_count), np.float32)
    for inside_tag in range(2, tag_count, 2):
        transitions[:, inside_tag] = -np.inf
        transitions[inside_tag - 1 : inside_tag + 1, inside_tag] = 0
    return transitions


def _find_best_tag_path(scores: ScoreMatrix) -> NDArray[np.intp]:
    # The argmax path is nearly always valid. Viterbi runs only on the invalid segments, which are bounded by
    # anchors: words that are almost certainly O.
    transitions = _build_bio_constraints(scores.shape[1])
    tags: NDArray[np.intp] = scores.argmax(axis=1)
    invalid = np.flatnonzero(transitions[np.concatenate([[0], tags[:-1]]), tags])
    if not len(invalid):
        return tags
    anchors = np.flatnonzero(np.concatenate([[True], scores[:, 0] > _MIN_ANCHOR_LOG_PROBABILITY, [True]])) - 1
    for anchor_index in np.unique(np.searchsorted(anchors, invalid)):
        segment = slice(anchors[anchor_index - 1] + 1, anchors[anchor_index])
        tags[segment] = _run_viterbi(scores[segment], transitions)
    return tags


def _run_viterbi(scores: ScoreMatrix, transitions: ScoreMatrix) -> list[int]:
    best_scores = scores[0] + transitions[0]
    backpointers = []
    for row in scores[1:]:
        path_scores = best_scores[:, None] + transitions
        backpointers.append(path_scores.argmax(axis=0))
        best_scores = path_scores.max(axis=0) + row
    path = [int(best_scores.argmax())]
    for previous in reversed(backpointers):
        path.append(int(previous[path[-1]]))
    return path[::-1]
