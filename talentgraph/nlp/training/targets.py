"""Training targets: each word's tag probabilities, from gold labels or from a teacher."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from more_itertools import chunked
from numpy.typing import NDArray
from tokenizers import Tokenizer

from talentgraph.nlp.tagging.decoding import ScoreMatrix, TagScheme, encode_bio_tags
from talentgraph.nlp.tagging.span_model import SpanModel
from talentgraph.nlp.tagging.windows import (
    Offsets,
    TokenizedText,
    get_special_token_ids,
    split_windows,
    tokenize_texts,
)
from talentgraph.nlp.training.batching import PackedSequences
from talentgraph.nlp.training.examples import Corpus
from talentgraph.progress import Progress, ignore_progress

BATCH_SIZE = 2048


def build_gold_targets(corpus: Corpus, tokenizer: Tokenizer, scheme: TagScheme) -> PackedSequences:
    """Return one-hot targets. A head without a layer in `corpus` gets zeros, and so has no loss."""
    heads = scheme.select_heads_with_labels(corpus.labels)
    tokenized_texts = tokenize_texts(tokenizer, [example.text for example in corpus.examples])

    def generate_targets() -> Iterator[tuple[TokenizedText, ScoreMatrix]]:
        for example, tokenized in zip(corpus.examples, tokenized_texts, strict=True):
            probabilities = np.zeros((len(tokenized.words), scheme.width), np.float32)
            for head in heads:
                tags = encode_bio_tags(example.spans, tokenized.words, scheme.heads[head])
                probabilities[:, scheme.columns[head]][range(len(tags)), tags] = 1
            yield tokenized, probabilities

    return PackedSequences.from_rows(_split_into_windows(generate_targets(), tokenizer))


def build_teacher_targets(
    teacher: SpanModel,
    texts: Sequence[str],
    tokenizer: Tokenizer,
    scheme: TagScheme,
    progress: Progress = ignore_progress,
) -> PackedSequences:
    """Return the soft targets of `teacher` for `texts`. The two models may split words differently."""
    heads = [
        (teacher.scheme.heads.index(labels), scheme.columns[head])
        for head, labels in enumerate(scheme.heads)
        if labels in teacher.scheme.heads
    ]

    def generate_targets(batch: Sequence[str]) -> Iterator[tuple[TokenizedText, ScoreMatrix]]:
        for student_text, (teacher_text, logits) in zip(
            tokenize_texts(tokenizer, batch), teacher.compute_logits(batch), strict=True
        ):
            probabilities = np.zeros((len(student_text.words), scheme.width), np.float32)
            if student_text.words and teacher_text.words:
                teacher_indexes, continuations = _align_to_teacher_words(
                    student_text.words, teacher_text.words
                )
                for head, columns in heads:
                    soft_targets = np.exp(
                        teacher.scheme.compute_word_scores(logits, teacher_text.word_starts, head)
                    )[teacher_indexes]
                    if len(continuations):
                        soft_targets[continuations, 2::2] += soft_targets[continuations, 1::2]
                        soft_targets[continuations, 1::2] = 0
                    probabilities[:, columns] = soft_targets
            yield student_text, probabilities

    parts = []
    with progress("Labelling", len(texts)) as advance:
        for batch in chunked(texts, BATCH_SIZE):
            parts.append(PackedSequences.from_rows(_split_into_windows(generate_targets(batch), tokenizer)))
            advance(len(batch))
    return PackedSequences.concatenate(parts)


def _align_to_teacher_words(
    words: Offsets, teacher_words: Offsets
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Return the index of each word in `teacher_words`, and the positions of words that continue one."""
    indexes = np.searchsorted([end for _, end in teacher_words[:-1]], [start for start, _ in words], "right")
    return indexes, np.flatnonzero(indexes[1:] == indexes[:-1]) + 1


def _split_into_windows(
    labelled_texts: Iterable[tuple[TokenizedText, ScoreMatrix]], tokenizer: Tokenizer
) -> Iterator[list[NDArray[Any]]]:
    """Yield the columns of each window: token ids, word-start flags and tag probabilities."""
    start_id, end_id = get_special_token_ids(tokenizer)
    for tokenized, probabilities in labelled_texts:
        ids = np.array([*tokenized.ids, start_id, end_id], np.int32)
        is_word_start = np.zeros(len(ids), bool)
        is_word_start[[*tokenized.word_starts, -2, -1]] = True
        targets = np.zeros((len(ids), probabilities.shape[1]), np.float16)
        targets[tokenized.word_starts] = probabilities
        for window in split_windows(len(tokenized.ids)):
            index = np.arange(window.input_slice.start - 1, window.input_slice.stop + 1)
            index[[0, -1]] = -2, -1
            yield [ids[index], is_word_start[index], targets[index]]
