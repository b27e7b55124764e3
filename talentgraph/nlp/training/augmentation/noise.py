"""The baselines that need no model. Each returns the changes for `Example.replace_words`."""

import random
from string import ascii_lowercase

from talentgraph.nlp.training.augmentation.sampling import find_editable_words, sample_words_to_edit
from talentgraph.nlp.training.examples import Example


def sample_word_deletions(example: Example, rng: random.Random) -> dict[int, str]:
    """Drop words outside the spans, but never the only word."""
    return (
        dict.fromkeys(sample_words_to_edit(example, rng, inside=False), "") if len(example.words) > 1 else {}
    )


def sample_adjacent_swaps(example: Example, rng: random.Random) -> dict[int, str]:
    """Swap adjacent words that no span boundary separates."""
    editable_words, words = find_editable_words(example), example.words
    boundaries = {offset for span in example.spans for offset in (span.start, span.end)}
    changes: dict[int, str] = {}
    for index, word in sample_words_to_edit(example, rng).items():
        next_index = index + 1
        if (
            next_index in editable_words
            and index not in changes
            and boundaries.isdisjoint((words[index][1], words[next_index][0]))
        ):
            changes |= {index: editable_words[next_index], next_index: word}
    return changes


def sample_misspellings(example: Example, rng: random.Random) -> dict[int, str]:
    """Delete, double, substitute or transpose a letter."""
    changes = {}
    for index, word in sample_words_to_edit(example, rng).items():
        position = rng.randrange(1, len(word))
        before, pair, after = word[: position - 1], word[position - 1 : position + 1], word[position + 1 :]
        typos = [pair[0], pair + pair[1], pair[0] + rng.choice(ascii_lowercase), pair[::-1]]
        changes[index] = before + rng.choice(typos) + after
    return changes
