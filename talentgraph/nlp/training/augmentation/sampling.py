"""Selects the words of an example that an augmentation may change."""

import random
import re

from talentgraph.nlp.training.examples import Example

# The paper gives no rate; this is the one that masked language models are trained at.
DEFAULT_SAMPLE_RATE = 0.15

# Not the C of "C++", nor the s of "Master's".
_PLAIN_WORD = re.compile(r"(?<![^\s(])[^\W\d_]{2,}(?=[.,;:!?)]*(?:\s|$))")


def find_editable_words(example: Example) -> dict[int, str]:
    """Return the alphabetic words by index, except those with a span boundary inside."""
    boundaries = {offset for span in example.spans for offset in (span.start, span.end)}
    alphabetic_words = {word.span(): word[0] for word in _PLAIN_WORD.finditer(example.text)}
    return {
        index: alphabetic_words[word]
        for index, word in enumerate(example.words)
        if word in alphabetic_words and boundaries.isdisjoint(range(word[0] + 1, word[1]))
    }


def get_word_labels(example: Example) -> list[str | None]:
    """Return the label of a span that overlaps each word, or None."""
    return [
        next((span.label for span in example.spans if span.start < end and start < span.end), None)
        for start, end in example.words
    ]


def sample_words_to_edit(
    example: Example, rng: random.Random, inside: bool | None = None, rate: float = DEFAULT_SAMPLE_RATE
) -> dict[int, str]:
    """Sample `rate` of the editable words, at least one: `inside` spans, outside, or anywhere if None."""
    words = find_editable_words(example)
    if inside is not None:
        labels = get_word_labels(example)
        words = {index: word for index, word in words.items() if bool(labels[index]) == inside}
    sample_size = min(len(words), max(1, round(rate * len(words))))
    return dict(sorted(rng.sample(list(words.items()), sample_size)))


def copy_case(template: str, word: str) -> str:
    if template.isupper():
        return word.upper()
    return word[0].upper() + word[1:] if template[0].isupper() else word
