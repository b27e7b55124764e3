"""Converts text and entities to the token ids that the judge reads."""

import re
import zlib
from collections.abc import Iterable, Sequence
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Self

import numpy as np
from more_itertools import flatten
from numpy.typing import NDArray

from talentgraph.nlp.encoders.phrase import build_bigrams
from talentgraph.nlp.grouping.normalization import singularize_words, to_normalized_words

JUDGE_PATH = Path(__file__).parents[1] / "models" / "judge.npz"
TOKEN_DTYPE = np.dtype("<u4")
MIN_HASHED_ID = 1 << 31
"""Lower ids are rows of the embedding table. The others are hashes, which match only themselves."""

_STOP_WORDS = frozenset(
    "a an and are as at be by for from in into is of on or that the this to with "  # noqa: SIM905
    "january february march april may june july august september october november december "
    "jan feb mar apr jun jul aug sep sept oct nov dec".split()
)
# The number or letter that tells a credential from the others of its family, as in "Series 7".
_DESIGNATOR = re.compile(
    r"\b(?P<family>level|grade|series|class|category|osha)[ -]?(?P<name>\d\d?|[a-z]|i[iv]i?|c\+e)\b"
    r"(?![\w/.,+-]\w)",
    re.IGNORECASE,
)
_SERIES_LIST = re.compile(
    r"(?<=\bseries )\d\d?(?:(?:,? and |, ?| ?[/&] ?)\d\d?\b)+(?!\+| years?)", re.IGNORECASE
)
_LEADING_DESIGNATOR = re.compile(
    r"\b(?P<name>first|second|third|fourth|[1-4](?=(?:st|nd|rd|th)[ -]c))\w*[ -](?P<family>class)\b"
    r"|(?<=[A-Z]{2} )(?P<letter>(?-i:[A-E]))(?= licen| ?[(,]|$)",
    re.IGNORECASE,
)
_NUMERALS = {
    numeral: str(number)
    for numerals in ("i ii iii iv v", "first second third fourth")
    for number, numeral in enumerate(numerals.split(), 1)
}
# "CI/CD" and "full-stack" are two words, but "A/R" is one.
_CHUNK = re.compile(r"[^\s,;:()\[\]|•]+")


def split_words(text: str) -> list[str]:
    """Return the normalized content words. Bare numbers are dropped, since a year can reveal an age."""
    text = _LEADING_DESIGNATOR.sub(_join_designator, _DESIGNATOR.sub(_join_designator, _expand_series(text)))
    return list(flatten(map(_normalize_chunk, _CHUNK.findall(text))))


def list_designators(text: str) -> list[str]:
    """Return the words that `split_words` makes of them."""
    matches = (*_DESIGNATOR.finditer(_expand_series(text)), *_LEADING_DESIGNATOR.finditer(text))
    return [_join_designator(match).split()[1] for match in matches]


def _expand_series(text: str) -> str:
    """Return "Series 7 series 66" for "Series 7 and 66"."""
    return _SERIES_LIST.sub(lambda match: " series ".join(re.findall(r"\d+", match[0])), text)


def _join_designator(match: re.Match[str]) -> str:
    """Return "class class2" for "Class II" and for "2nd Class"."""
    family, name = match["family"] or "class", (match["name"] or match["letter"]).lower()
    return f"{family} {family}{_NUMERALS.get(name, name.replace('+', ''))}"


@lru_cache(maxsize=1 << 16)
def _normalize_chunk(chunk: str) -> tuple[str, ...]:
    words = singularize_words(to_normalized_words(chunk))
    return tuple(word for word in words if word not in _STOP_WORDS and any(map(str.isalpha, word)))


def hash_entity_key(key: str) -> int:
    """Return the token id of an entity. It ignores the label, so a skill matches a field of its name."""
    return _hash_token(key[key.index(":") :])


def _hash_token(token: str) -> int:
    return zlib.crc32(token.encode(errors="replace")) | MIN_HASHED_ID


class Vocabulary:
    def __init__(self, terms: Sequence[str]) -> None:
        """`terms` are words and frequent bigrams, in the order of the embedding table's rows."""
        self.terms = terms
        self._ids = {term: id for id, term in enumerate(terms)}

    @classmethod
    @cache
    def load(cls) -> Self:
        with np.load(JUDGE_PATH) as file:
            return cls(file["terms"].tobytes().decode().split("\n"))

    def __len__(self) -> int:
        return len(self.terms)

    @cached_property
    def hashes(self) -> NDArray[np.uint32]:
        return np.fromiter(map(_hash_token, self.terms), TOKEN_DTYPE)

    @cached_property
    def is_word(self) -> NDArray[np.bool_]:
        """For each term, whether it is a word and not a bigram."""
        return np.array([" " not in term for term in self.terms])

    @cached_property
    def _rows_by_hash(self) -> NDArray[np.intp]:
        return self.hashes.argsort()

    def resolve_hashes(self, hashes: NDArray[np.uint32]) -> NDArray[np.uint32]:
        """Replace the hash of each known term by its row."""
        ranks = self.hashes.searchsorted(hashes, sorter=self._rows_by_hash)
        rows = self._rows_by_hash.take(ranks, mode="clip")
        return np.where(self.hashes[rows] == hashes, rows, hashes).astype(TOKEN_DTYPE)

    def restore_hashes(self, ids: NDArray[np.uint32]) -> NDArray[np.uint32]:
        """The inverse of `resolve_hashes`."""
        return np.where(ids < MIN_HASHED_ID, self.hashes.take(ids, mode="clip"), ids).astype(TOKEN_DTYPE)

    def is_bigram(self, id: int) -> bool:
        return id < MIN_HASHED_ID and not self.is_word[id]

    def encode(self, phrases: Iterable[str]) -> list[int]:
        """Return the distinct ids of the words and known bigrams of `phrases`."""
        ids = []
        for words in map(split_words, phrases):
            ids += [self._ids[word] if word in self._ids else _hash_token(word) for word in words]
            ids += [self._ids[bigram] for bigram in build_bigrams(words) if bigram in self._ids]
        return list(dict.fromkeys(ids))
