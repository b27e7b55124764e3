"""Word and name lists, which distinguish "Sarah Baker" from "Pastry Baker". NOTICE has the credits."""

import gzip
from functools import cache
from importlib.resources import files

from talentgraph.text.normalization import fold_case_and_accents


def is_english_word(word: str) -> bool:
    """Return whether `word` is an English word other than a proper noun."""
    return fold_case_and_accents(word) in _load_word_list("words")


def is_given_name(word: str) -> bool:
    return fold_case_and_accents(word) in _load_word_list("given_names")


def is_proper_noun(word: str) -> bool:
    return fold_case_and_accents(word) in _load_word_list("proper_nouns") or is_given_name(word)


@cache
def _load_word_list(name: str) -> frozenset[str]:
    return frozenset(gzip.decompress((files(__name__) / f"{name}.txt.gz").read_bytes()).decode().split())
