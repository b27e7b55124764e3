"""Word normalization (case, accents, punctuation, regional spelling, plurals) and its data files."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files

Words = tuple[str, ...]

_SYMBOLS = str.maketrans(
    dict.fromkeys("’‘ʼ`´", "'")
    | dict.fromkeys("‐‑‒–—−", "-")
    | dict.fromkeys("®™©\u00ad\u200b\u200c\u200d\ufeff", "")
    | {"♯": "#"}
)
_EDGE_PUNCTUATION = re.compile(r"^(?:[^\w.(]|_|\.(?!net\b))+|(?:[^\w+#)*]|_|(?<!\b\w)\*)+$", re.IGNORECASE)
# In capitals, "OR" is the operating room.
_DANGLING_CONNECTIVES = re.compile(r"^(?:(?i:and|of)|or|&) (?=\w)|(?<=\w),? (?:(?i:and|of|the|with)|or)$")
_PLURAL_ABBREVIATION = re.compile(r"\b(?!HTTP)([A-Z][A-Z&]{1,5})'?s\b")
_ACCENTS = re.compile("[\u0300-\u036f']")
_INITIALS = re.compile(r"(?<![\w.])(?:[a-z]\.)+[a-z]\b")
_AND = re.compile(r"&|(?<!\bc) \+ ")
# "a/r" is not "ar", "c#" is not "c", and "802.11" is not "802 11".
_WORD = re.compile(r"\b[a-z]/[a-z]\b(?![+#])|\d+(?:\.\d+)+|[^\W_]+(?:[+#]+(?![a-z]{2}))?|(?<=\b[cf] )[+#]+")
_BRITISH_SUFFIX = re.compile(r"(?<=\w{3})([iy])s(e|es|ed|er|ers|ing|ation|ations|ational)$")


def _read_data_lines(name: str) -> Iterator[str]:
    """Yield the lines of the data file `name`, skipping comments and blank lines."""
    for line in (files(__package__) / "data" / f"{name}.txt").read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            yield line


def read_data_rows(name: str) -> Iterator[tuple[str, list[str]]]:
    """Yield the `[section]` and the `|`-separated cells of each row of the data file `name`."""
    section = ""
    for line in _read_data_lines(name):
        if line.startswith("["):
            section = line.strip("[]")
        else:
            yield section, [cell.strip() for cell in line.split("|")]


@cache
def load_vocabulary() -> frozenset[str]:
    """Return the common words, which exclude names, abbreviations and misspellings."""
    return frozenset(word for line in _read_data_lines("vocabulary") for word in line.split())


@cache
def _load_canonical_word_map(section_name: str) -> dict[str, str]:
    """Map each cell in a section of `words.txt` to the first cell of its row."""
    return {
        cell: cells[0]
        for section, cells in read_data_rows("words")
        if section == section_name
        for cell in cells
    }


@cache
def load_word_list(section_name: str) -> frozenset[str]:
    """Return the words in a section of `words.txt`."""
    return frozenset(word for cell in _load_canonical_word_map(section_name) for word in cell.split())


def clean_wording(wording: str) -> str:
    """Return `wording` on one line, with punctuation normalized and trimmed. Case is preserved."""
    text = " ".join(unicodedata.normalize("NFKC", wording.translate(_SYMBOLS)).split())
    text = _PLURAL_ABBREVIATION.sub(r"\1", _DANGLING_CONNECTIVES.sub("", _EDGE_PUNCTUATION.sub("", text)))
    if text.count("(") != text.count(")") or (text.startswith("(") and text.endswith(")")):
        text = " ".join(text.replace("(", " ").replace(")", " ").split())
    return text


def to_normalized_words(wording: str) -> Words:
    """Return the lower-case words of a cleaned `wording`, each in its standard spelling."""
    text = _ACCENTS.sub("", unicodedata.normalize("NFKD", wording.casefold()))
    text = _AND.sub(" and ", _INITIALS.sub(lambda match: match[0].replace(".", ""), text))
    tokens = _WORD.findall(text)
    spellings = _load_canonical_word_map("spellings")
    words: list[str] = []
    while tokens:
        word = tokens.pop(0)
        if tokens and (bigram := f"{word} {tokens[0]}") in spellings:
            word = bigram
            del tokens[0]
        elif word == "ms" and tokens and not words and tokens[0] not in load_word_list("not after microsoft"):
            word = "microsoft"
        if word != "the" or not (words or tokens):
            words += (spellings.get(word) or _to_american_spelling(word)).split()
    return tuple(words)


def to_display_spelling(word: str) -> str:
    """Return the spelling of a lower-case `word` in display names: "management" for "mgmt"."""
    return (
        _load_canonical_word_map("named as").get(word)
        or _load_canonical_word_map("spellings").get(word)
        or _to_american_spelling(word)
    )


@lru_cache(maxsize=1 << 16)
def _to_american_spelling(word: str) -> str:
    american = _BRITISH_SUFFIX.sub(r"\1z\2", word)
    if american == word or word == "analyses":
        return word
    stem = _BRITISH_SUFFIX.sub(r"\1z", word)
    return (
        american
        if any(stem + suffix in load_vocabulary() for suffix in ("e", "ed", "ing", "ation"))
        else word
    )


@lru_cache(maxsize=1 << 16)
def singularize_word(word: str) -> str:
    """Return the singular of a common plural. Names and abbreviations such as "sas" are unchanged."""
    if irregular := _load_canonical_word_map("irregular plurals").get(word):
        return irregular
    if word[:-1] in load_word_list("countable abbreviations") and word.endswith("s"):
        return word[:-1]
    if (
        len(word) < 4
        or not word.endswith("s")
        or word.endswith(("ss", "ics"))
        or word in load_word_list("no singular")
    ):
        return word
    stems = [word[:-1]]
    if word.endswith("ies"):
        stems.insert(0, word[:-3] + "y")
    elif word.endswith(("sses", "xes", "ches", "shes", "uses", "oes")):
        stems.append(word[:-2])
    known_stem = next((stem for stem in stems if stem in load_vocabulary()), None)
    return known_stem or (stems[0] if len(word) > 6 and not word.endswith(("is", "us", "os", "as")) else word)


def singularize_words(words: Words) -> Words:
    return tuple(map(singularize_word, words))


def get_activity_noun(verb: str) -> str | None:
    """Return the noun for a verb that starts a duty: "reconciliation" for "reconciling"."""
    return _load_canonical_word_map("activities").get(verb)


def nominalize_phrase(words: Words) -> Words | None:
    """Turn "reconciling accounts" and "reconciliation of accounts" into "account reconciliation"."""
    verb, *rest = words
    noun = get_activity_noun(verb)
    if noun is None:
        return None
    if verb == noun:
        if rest[:1] != ["of"]:
            return None
        del rest[0]
    while rest and rest[0] in load_word_list("empty openers"):
        del rest[0]
    if len(rest) > 3 or load_word_list("joining words").intersection(rest):
        return None
    if rest and (
        rest[0].isdigit() or get_activity_noun(rest[0]) not in (None, rest[0]) or _is_adverb(rest[-1])
    ):
        return None
    return (*singularize_words(tuple(rest)), noun)


def _is_adverb(word: str) -> bool:
    return word.endswith("ly") and word[:-2] in load_vocabulary() and word != "supply"
