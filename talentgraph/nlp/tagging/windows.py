"""Tokenization and overlapping windows for texts of any length, shared by training and inference."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from tokenizers import Tokenizer

MAX_WINDOW_TOKENS = 224
# Windows overlap so that a span on a boundary is seen whole and in context.
WINDOW_OVERLAP_TOKENS = 12

Offsets = Sequence[tuple[int, int]]


class TokenizedText(NamedTuple):
    """A text's sub-word ids, and the words that they form."""

    ids: list[int]
    word_starts: list[int]
    """The index of each word's first sub-word."""
    words: Offsets


class TokenWindow(NamedTuple):
    input_slice: slice
    """The text's sub-words that the encoder receives."""
    output_slice: slice
    """The output rows to keep. Row 0 is the start token."""


def tokenize_texts(tokenizer: Tokenizer, texts: Sequence[str]) -> list[TokenizedText]:
    encodings = tokenizer.encode_batch(list(texts), add_special_tokens=False)
    return [
        group_subwords(text, encoding.ids, encoding.offsets)
        for text, encoding in zip(texts, encodings, strict=True)
    ]


def group_subwords(text: str, ids: list[int], offsets: Offsets) -> TokenizedText:
    # The bytes of one character can be several sub-words, which all end where it does.
    word_starts = [
        index
        for index, (start, end) in enumerate(offsets)
        if index == 0 or not (text[start - 1 : start + 1].isalnum() or end == offsets[index - 1][1])
    ]
    words = [
        (offsets[first][0], offsets[next_start - 1][1])
        for first, next_start in pairwise([*word_starts, len(ids)])
    ]
    return TokenizedText(ids, word_starts, words)


def split_windows(length: int) -> Iterator[TokenWindow]:
    """Yield equal-sized windows over `length` sub-words, whose outputs cover each sub-word once."""
    window_count = (
        1 if length <= MAX_WINDOW_TOKENS else -(-length // (MAX_WINDOW_TOKENS - 2 * WINDOW_OVERLAP_TOKENS))
    )
    for index in range(window_count):
        keep_start, keep_end = index * length // window_count, (index + 1) * length // window_count
        start = max(keep_start - WINDOW_OVERLAP_TOKENS, 0)
        yield TokenWindow(
            slice(start, min(keep_end + WINDOW_OVERLAP_TOKENS, length)),
            slice(keep_start - start + 1, keep_end - start + 1),
        )


def get_special_token_ids(tokenizer: Tokenizer) -> tuple[int, int]:
    """Return the ids of the start and end tokens of every window."""
    start_id, end_id = tokenizer.encode("").ids
    return start_id, end_id
