"""Display names for entities that no alias table lists, independent of the source's letter case."""

import re
from functools import cache

from talentgraph.nlp.grouping.alias_tables import load_alias_table
from talentgraph.nlp.grouping.normalization import (
    load_vocabulary,
    load_word_list,
    singularize_word,
    to_display_spelling,
)
from talentgraph.records import Label

_WORD = re.compile(r"[^\W_]+(?:'[sS]\b)?")
_MAX_ABBREVIATION_CHARS = 6


@cache
def _load_proper_nouns() -> dict[str, str]:
    """Map lower-case names and abbreviations to their standard case: "sql" to "SQL"."""
    skills, languages = (load_alias_table(label) for label in (Label.TECHNICAL_SKILL, Label.LANGUAGE))
    names = [entry.entity.name for entry in skills.by_joined_words.values() if entry.is_product]
    names += [entry.entity.name for entry in languages.by_joined_words.values()]
    words = {word.lower(): word for name in reversed(names) for word in _WORD.findall(name)}
    proper_nouns = {
        lowered: word for lowered, word in words.items() if not is_common_word(lowered) and len(lowered) > 2
    }
    return proper_nouns | {word.lower(): word for word in load_word_list("proper words")}


def is_proper_noun(lowered: str) -> bool:
    return lowered in _load_proper_nouns()


def is_common_word(lowered: str) -> bool:
    return not load_vocabulary().isdisjoint((lowered, singularize_word(lowered.removesuffix("'s"))))


def format_display_name(label: Label, wording: str) -> str:
    """Return `wording` in title case for a title or language, and in sentence case for other labels."""
    proper_nouns = _load_proper_nouns()
    words = _WORD.findall(wording)
    # An unknown capitalized word indicates the name of a product or organization: "Yardi Voyager".
    is_name = any(
        word.istitle() and word.lower() not in proper_nouns and not is_common_word(word.lower())
        for word in words
    )
    use_title_case = label in (Label.TITLE, Label.LANGUAGE)

    def recase_word(match: re.Match[str]) -> str:
        word, lowered = match[0], match[0].lower()
        if lowered in proper_nouns:
            return proper_nouns[lowered]
        if (display_spelling := to_display_spelling(lowered)) != lowered:
            word = lowered = display_spelling
        if len(word) == 1 and (lowered != "a" or match.end() == len(wording)):
            return word.upper()
        if not is_common_word(lowered) and not word.islower():
            is_uppercase_name = word.isupper() and word.isalpha() and len(word) > _MAX_ABBREVIATION_CHARS
            return word.capitalize() if is_uppercase_name else word
        is_joining_word = lowered in load_word_list("joining words")
        if word.isupper() and len(word) <= 4 and not wording.isupper() and not is_joining_word:
            return word
        if match.start() == 0:
            return lowered.capitalize()
        if is_joining_word or lowered in ("a", "an", "the"):
            return lowered
        return lowered.capitalize() if use_title_case or (is_name and word.istitle()) else lowered

    return _WORD.sub(recase_word, wording)
