"""Labelled examples and corpora, independent of the file format."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from pathlib import Path
from typing import Any

from talentgraph.nlp.tagging.decoding import HeadLabels, encode_bio_tags
from talentgraph.nlp.tagging.windows import Offsets
from talentgraph.records import Span

_WORD = re.compile(r"\w+|\S")


@dataclass(frozen=True, slots=True)
class Example:
    text: str
    spans: tuple[Span, ...]
    row: Mapping[str, Any] = field(default_factory=dict)
    """The record as it was read, so that it can be written again with other spans."""
    tokens: Offsets = ()
    """The file's own tokenization, if it has one."""

    @property
    def words(self) -> Offsets:
        return self.tokens or [word.span() for word in _WORD.finditer(self.text)]

    def to_bio_tags(self, labels: HeadLabels) -> list[str]:
        """Return `O`, `B-label` or `I-label` for each word."""
        names = list_tag_names(labels)
        return [names[tag] for tag in encode_bio_tags(self.spans, self.words, labels)]

    def replace_words(self, changes: Mapping[int, str]) -> "Example":
        """Return a copy with the words at the keys of `changes` replaced. An empty value deletes its word."""
        words, text, copied_until = self.words, "", 0
        ends, shifts = [], [0]
        for index in sorted(changes):
            start, end = words[index]
            if not changes[index] and self.text[end : end + 1] == " ":
                end += 1
            text += self.text[copied_until:start] + changes[index]
            copied_until = end
            ends.append(end)
            shifts.append(len(text) - end)

        def shift_offset(offset: int) -> int:
            return offset + shifts[bisect_right(ends, offset)]

        return replace(
            self,
            text=text + self.text[copied_until:],
            spans=tuple(
                Span(shift_offset(span.start), shift_offset(span.end), span.label) for span in self.spans
            ),
            tokens=[
                (shift_offset(start), shift_offset(end))
                for index, (start, end) in enumerate(self.tokens)
                if changes.get(index) != ""
            ],
        )


@dataclass(frozen=True, slots=True)
class Corpus:
    """The examples of one file."""

    path: Path
    format: str
    """spans (Prodigy's too), skillspan or conll."""
    layers: Mapping[str, HeadLabels]
    """The labels of each layer of tags. Spans overlap only across layers."""
    examples: Sequence[Example]
    label_spellings: Mapping[str, str] = field(default_factory=dict)
    """How the file spells each label."""

    @property
    def labels(self) -> set[str]:
        return {label for labels in self.layers.values() for label in labels}


def list_tag_names(labels: HeadLabels) -> list[str]:
    return ["O", *(f"{prefix}-{label}" for label in labels for prefix in "BI")]


def build_example_from_tokens(
    tokens: Sequence[str], layers: Iterable[Sequence[str]], row: Mapping[str, Any]
) -> Example:
    """Return the example for `tokens`, given one sequence of `B-label` tags per layer."""
    starts = accumulate((len(token) + 1 for token in tokens), initial=0)
    offsets = [(start, start + len(token)) for start, token in zip(starts, tokens, strict=False)]
    spans = [span for tags in layers for span in parse_tag_sequence(tags, offsets)]
    return Example(" ".join(tokens), tuple(spans), row, offsets)


def parse_tag_sequence(tags: Sequence[str], words: Offsets) -> list[Span]:
    """Return the spans of BIO, IOB1, BIOES or BILOU `tags`."""
    spans: list[Span] = []
    open_label = None
    for tag, (start, end) in zip(tags, words, strict=True):
        prefix, label = tag[0], tag[2:]
        if prefix in "IEL" and label == open_label:
            start = spans.pop().start
        if prefix != "O":
            spans.append(Span(start, end, label))
        open_label = label if prefix in "BI" else None
    return spans


def group_labels_into_heads(
    corpora: Iterable[Corpus], known_heads: Iterable[HeadLabels] = ()
) -> tuple[HeadLabels, ...]:
    """Return one head per layer, merging layers and `known_heads` that share a label."""
    heads: list[set[str]] = []
    for labels in (labels for corpus in corpora for labels in corpus.layers.values() if labels):
        heads.append(set(labels).union(*(head for head in known_heads if set(head) & set(labels))))
        merged, *overlapping = [head for head in heads if head & heads[-1]]
        merged.update(*overlapping)
        heads = [head for head in heads if head is merged or not head & merged]
    return tuple(tuple(sorted(head)) for head in heads)
