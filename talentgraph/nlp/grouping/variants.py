"""Alias lookup that tolerates filler words, version numbers, word order and misspellings."""

import re
from collections.abc import Iterator

from rapidfuzz import process
from rapidfuzz.distance import OSA

from talentgraph.nlp.grouping.alias_tables import (
    CREDENTIALS_SECTION,
    AliasEntry,
    get_alias_entry,
    load_alias_table,
)
from talentgraph.nlp.grouping.casing import is_common_word
from talentgraph.nlp.grouping.normalization import Words, load_word_list, nominalize_phrase, singularize_word
from talentgraph.records import Label

# A small number or a year. Other numbers are part of a name: "SAS 70", "Sage 500".
_NUMBER = r"(?:[12]?\d|0\d|9[578]|(?:19|20)\d\d)(?:\.\d+)*"
_VERSION = rf"(?:v|version |release |r|cs ?|cc ?)?{_NUMBER}(?: ?x|[gic]|\+)?(?: r2| lts)?|cc|cs|xp|nt"
# A single letter takes no version: "C4" and "R3" are other things.
_VERSIONED = re.compile(
    rf"(.{{2,}}?)(?: |(?<=[a-z+#]{{3}})(?=\d))(?:{_VERSION})(?: (?:and )?(?:{_VERSION}))*"
)
MIN_MISSPELLING_CHARS = 9
_RANKS = ("director", "manager", "supervisor", "coordinator", "administrator")
_VICE_PRESIDENT = ("vice", "president")


def find_alias_among_variants(label: Label, words: Words) -> AliasEntry | None:
    """Return the entry for `words`, or for their longest variant that the alias table has."""
    prefix_words, suffix_words = load_word_list(f"before {label}"), load_word_list(f"after {label}")
    variants = list(_generate_trimmed_variants(words, prefix_words, suffix_words))
    for variant in variants:
        reordered = normalize_word_order(label, variant) or variant
        if entry := get_alias_entry(label, variant) or get_alias_entry(label, reordered):
            return entry
    if label is Label.TECHNICAL_SKILL:
        for variant in variants:
            if entry := _find_product_alias(variant) or _find_credential_alias(variant):
                return entry
    return None


def _find_product_alias(words: Words) -> AliasEntry | None:
    """Return the product in "Python 3.9" or "Python programming"."""
    for variant in _generate_trimmed_variants(words, frozenset(), load_word_list("after products")):
        versioned = _VERSIONED.fullmatch(" ".join(variant))
        for name in (variant, tuple(versioned[1].split())) if versioned else (variant,):
            entry = get_alias_entry(Label.TECHNICAL_SKILL, name)
            has_allowed_suffix = load_word_list("after unsure products").issuperset(words[len(variant) :])
            if entry and entry.is_product and (entry.is_unambiguous or has_allowed_suffix):
                return entry
    return None


def _find_credential_alias(words: Words) -> AliasEntry | None:
    """Return the credential in "valid CPR certificate"."""
    filler_words = load_word_list("around credentials")
    for variant in _generate_trimmed_variants(words, filler_words, filler_words):
        entry = get_alias_entry(Label.TECHNICAL_SKILL, variant)
        if entry and entry.section == CREDENTIALS_SECTION:
            return entry
    return None


def find_alias_for_misspelling(label: Label, words: Words) -> AliasEntry | None:
    """Return the only entry at edit distance 1, if the edit is inside a long out-of-vocabulary word."""
    suspects = [word for word in words if len(word) >= MIN_MISSPELLING_CHARS and not is_common_word(word)]
    if not any(map(str.isalpha, suspects)):
        return None
    entries = load_alias_table(label).by_phrase
    matches = process.extract(" ".join(words), entries.keys(), scorer=OSA.distance, score_cutoff=1, limit=2)
    if len({entries[alias].entity for alias, _, _ in matches}) != 1:
        return None
    alias = matches[0][0]
    word, correction = next(pair for pair in zip(words, alias.split(), strict=False) if pair[0] != pair[1])
    # Coined names differ from a word in its first or last letter: Informatica, Analytix, Xaccounting.
    is_internal_edit = (word[0], word[-1]) == (correction[0], correction[-1])
    is_misspelling = word in suspects and is_internal_edit and not word.startswith(correction)
    return entries[alias] if is_misspelling else None


def normalize_word_order(label: Label, words: Words) -> Words | None:
    """Return the canonical order of a phrase that has two: "sales director" for "director of sales"."""
    if label in (Label.TECHNICAL_SKILL, Label.SOFT_SKILL):
        return nominalize_phrase(words)
    if label is Label.TITLE:
        if words[:2] == _VICE_PRESIDENT and words[2:] and words[2] not in load_word_list("joining words"):
            return (*_VICE_PRESIDENT, "of", *words[2:])
        if words[-2:] == _VICE_PRESIDENT and words[:-2] and words[0] not in load_word_list("title grades"):
            return (*_VICE_PRESIDENT, "of", *words[:-2])
        if singularize_word(words[0]) in _RANKS and words[1:2] == ("of",) and words[2:]:
            return (*words[2:], words[0])
    return None


def _generate_trimmed_variants(
    words: Words, prefix_words: frozenset[str], suffix_words: frozenset[str]
) -> Iterator[Words]:
    """Yield `words`, then their variants without `prefix_words` and `suffix_words`, longest first."""
    first, last = 0, len(words)
    # "Experience in patient care" has a removable prefix, and "in-patient care" has none.
    may_have_prefix = load_word_list("prepositions").isdisjoint(words[:1])
    while may_have_prefix and first < len(words) - 1 and words[first] in prefix_words:
        first += 1
    while last > 1 and words[last - 1] in suffix_words:
        last -= 1
    ranges = [
        (start, end) for start in range(first + 1) for end in range(last, len(words) + 1) if start < end
    ]
    for start, end in sorted(ranges, key=lambda bounds: bounds[0] - bounds[1]):
        yield words[start:end]
