"""Span prediction on top of any function that scores windows of sub-words."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from threading import Lock

import numpy as np
from cachetools import LRUCache
from tokenizers import Tokenizer

from talentgraph.nlp.tagging.decoding import ScoreMatrix, TagScheme, decode_spans
from talentgraph.nlp.tagging.windows import (
    TokenizedText,
    get_special_token_ids,
    split_windows,
    tokenize_texts,
)
from talentgraph.records import Span

WindowScorer = Callable[[Sequence[list[int]]], Iterable[ScoreMatrix]]
"""Maps windows of token ids to their logits. It may yield early results while it computes later ones."""

MAX_CACHED_TEXTS = 30_000


class SpanModel:
    def __init__(self, tokenizer: Tokenizer, scheme: TagScheme, score: WindowScorer) -> None:
        self.tokenizer = tokenizer
        self.scheme = scheme
        self.score = score
        self.labels = list(scheme.heads[0])
        # Keyed by hash, so that the process retains no text of an erased person.
        self._cache: LRUCache[int, tuple[Span, ...]] = LRUCache(MAX_CACHED_TEXTS)
        self._cache_lock = Lock()

    def tag(self, texts: Sequence[str], head: int = 0) -> list[list[Span]]:
        """Return the spans of each text, whatever its length."""
        return list(self.stream_spans(texts, head))

    def stream_spans(self, texts: Sequence[str], head: int = 0) -> Iterator[list[Span]]:
        """Yield the spans of each text. A cached or repeated text is not scored again."""
        keys = [hash((head, text)) for text in texts]
        with self._cache_lock:
            spans_by_key = {key: self._cache[key] for key in keys if key in self._cache}
        uncached = {key: text for key, text in zip(keys, texts, strict=True) if key not in spans_by_key}
        outputs = self.compute_logits(list(uncached.values()))
        for key, text in zip(keys, texts, strict=True):
            if key not in spans_by_key:
                tokenized, logits = next(outputs)
                scores = self.scheme.compute_word_scores(logits, tokenized.word_starts, head)
                spans = decode_spans(text, tokenized.words, scores, self.scheme.heads[head])
                spans_by_key[key] = tuple(
                    span for span in spans if span.confidence >= self.scheme.least_confidence
                )
                with self._cache_lock:
                    self._cache[key] = spans_by_key[key]
            yield list(spans_by_key[key])

    def compute_logits(self, texts: Sequence[str]) -> Iterator[tuple[TokenizedText, ScoreMatrix]]:
        """Yield the tokenization of each text, and the logits of its sub-words."""
        start_id, end_id = get_special_token_ids(self.tokenizer)
        tokenized_texts = tokenize_texts(self.tokenizer, texts)
        inputs = [
            [start_id, *ids[window.input_slice], end_id]
            for ids, _, _ in tokenized_texts
            for window in split_windows(len(ids))
        ]
        outputs = iter(self.score(inputs))
        for tokenized in tokenized_texts:
            yield (
                tokenized,
                np.concatenate(
                    [next(outputs)[window.output_slice] for window in split_windows(len(tokenized.ids))]
                ),
            )
