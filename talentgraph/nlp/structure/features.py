"""The structure model's input: sub-word ids, with the case and layout that the tokenizer discards."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from talentgraph.nlp.tagging.windows import TokenizedText, group_subwords
from talentgraph.text.lexicon import is_english_word, is_given_name, is_proper_noun
from talentgraph.text.normalization import fold_case_and_accents

IndexArray = NDArray[np.int64]

# The model reads chunks of this many sub-words, so its input is padded to a multiple.
CHUNK_LENGTH = 64
# The number of classes of: the white space before and after a word, its shape, its word lists, whether it
# occurs in an e-mail address, its index in its line, the line's length, and the line's index.
_CLASS_COUNTS = (7, 7, 10, 8, 2, 8, 8, 10)
_CLASS_OFFSETS = np.array([*accumulate(_CLASS_COUNTS[:-1], initial=1)])
FEATURE_COUNT = 1 + sum(_CLASS_COUNTS)
_CONTINUATION, _NO_GAP, _SPACE, _SPACES, _TAB, _NEWLINE, _BLANK_LINE = range(7)
# A longer line is split, so that text without line breaks still has line-level context.
_MAX_LINE_WORDS = 40
_PADDING_LINES = 4

_YEAR = re.compile(r"(?<!\d)(?:19[5-9]\d|20[0-9]\d)(?!\d)")
# Each year from 1900 to 2020 is one sub-word.
_ANCHOR_YEAR, _MIN_YEAR, _MAX_YEAR = 2015, 1900, 2020
_EMAIL_USER = re.compile(r"(?<![\w.-])[\w.-]{1,64}(?=@)")


class TextFeatures(NamedTuple):
    tokenized: TokenizedText
    tokens: IndexArray
    """A row for each sub-word: its id, its line's index, then an index into the feature embeddings for
    each feature."""


def compute_token_features(tokenizer: Tokenizer, text: str, current_year: int) -> TextFeatures:
    encoding = tokenizer.encode(_shift_years_to_fixed_present(text, current_year), add_special_tokens=False)
    tokenized = group_subwords(text, encoding.ids, encoding.offsets)
    if not tokenized.ids:
        return TextFeatures(tokenized, np.zeros((0, 2 + len(_CLASS_COUNTS)), np.int64))
    words = [text[start:end] for start, end in tokenized.words]
    gaps = [_NEWLINE]
    gaps += [_classify_whitespace_gap(text[end:start]) for (_, end), (start, _) in pairwise(tokenized.words)]
    is_line_start = np.array(gaps) >= _NEWLINE
    line_indexes = is_line_start.cumsum() - 1
    column_indexes = np.arange(len(words)) - np.flatnonzero(is_line_start)[line_indexes]
    email_users = " ".join(_EMAIL_USER.findall(text)[:3]).lower() if "@" in text else ""
    shapes, word_lists, folded_words = zip(*map(_compute_word_features, words), strict=True)
    classes = np.column_stack(
        [
            gaps,
            [*gaps[1:], _NEWLINE],
            shapes,
            word_lists,
            [len(word) > 2 and word in email_users for word in folded_words],
            _compute_log_bucket(column_indexes, 7),
            _compute_log_bucket(np.bincount(line_indexes)[line_indexes], 7),
            _compute_log_bucket(line_indexes, 9),
        ]
    )
    subword_counts = np.diff([*tokenized.word_starts, len(tokenized.ids)])
    subword_classes = classes.repeat(subword_counts, axis=0)
    subword_classes[:, 0] = _CONTINUATION
    subword_classes[tokenized.word_starts, 0] = gaps
    is_split = column_indexes % _MAX_LINE_WORDS == 0
    subword_lines = (is_split.cumsum() - 1).repeat(subword_counts)
    tokens = np.column_stack([tokenized.ids, subword_lines, subword_classes + _CLASS_OFFSETS])
    return TextFeatures(tokenized, tokens.astype(np.int64))


def pad_tokens(batch: Sequence[IndexArray]) -> tuple[IndexArray, IndexArray]:
    """Return the model's inputs for `batch`, whose items are slices of `TextFeatures.tokens`.

    These are the padded tokens, and the index of each line's first sub-word. Padding has id 0 and belongs to
    the last line.
    """
    length = (max(map(len, batch)) // CHUNK_LENGTH + 1) * CHUNK_LENGTH
    line_starts = [np.flatnonzero(np.diff(tokens[:, 1], prepend=-1)) for tokens in batch]
    line_count = max(map(len, line_starts)) + _PADDING_LINES
    padded_tokens = np.zeros((len(batch), length, batch[0].shape[1]), np.int64)
    padded_tokens[:, :, 1] = line_count - 1
    padded_line_starts = np.full((len(batch), line_count), length - 1, np.int64)
    for row, (tokens, starts) in enumerate(zip(batch, line_starts, strict=True)):
        padded_tokens[row, : len(tokens)] = tokens
        padded_tokens[row, : len(tokens), 1] -= tokens[:1, 1]
        padded_line_starts[row, : len(starts)] = starts
    return padded_tokens, padded_line_starts


def _shift_years_to_fixed_present(text: str, current_year: int) -> str:
    """Map `current_year` to a constant, so that past and future dates read the same in any year."""
    shift = _ANCHOR_YEAR - current_year
    return _YEAR.sub(lambda match: str(min(max(int(match[0]) + shift, _MIN_YEAR), _MAX_YEAR)), text)


def _compute_log_bucket(values: NDArray[np.integer], maximum: int) -> IndexArray:
    return np.minimum(np.ceil(np.log2(values + 1)), maximum).astype(np.int64)


def _classify_whitespace_gap(gap: str) -> int:
    if gap == " ":
        return _SPACE
    if "\n" in gap:
        return _BLANK_LINE if gap.count("\n") > 1 else _NEWLINE
    return _TAB if "\t" in gap else _SPACES if gap else _NO_GAP


@lru_cache(maxsize=2**14)
def _compute_word_features(word: str) -> tuple[int, int, str]:
    """Return the shape class, the word-list bit mask and the folded form of `word`."""
    if word.isdigit():
        return {1: 0, 2: 0, 4: 1}.get(len(word), 2), 0, ""
    if not word.isalpha():
        return 3 + word.isalnum(), 0, ""
    if word.isupper():
        shape = 5 + (len(word) > 4)
    elif word.islower():
        shape = 7
    else:
        shape = 8 if word.istitle() else 9
    return (
        shape,
        is_english_word(word) + 2 * is_given_name(word) + 4 * is_proper_noun(word),
        fold_case_and_accents(word),
    )
