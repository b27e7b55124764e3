"""Case and accent folding, with which different spellings of a name compare equal."""

import re
import unicodedata
from itertools import filterfalse

# Unicode decomposes none of these letters, and would turn a trademark sign into part of the preceding word.
_SEARCH_REPLACEMENTS = str.maketrans(
    dict(zip("øØłŁđĐðÐħĦŧŦıς", "oOlLdDdDhHtTiσ", strict=True))
    | {"ß": "ss", "ẞ": "SS", "æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE", "þ": "th", "Þ": "TH"}
    | dict.fromkeys("™℠", " ")
    | dict.fromkeys("‐‑‒–−", "-")
    | dict.fromkeys("'’‘ʼʻ`´′", "")
)
# `translate` is slow on a long text that has a single character beyond ASCII.
_FOLDABLE_RUN = re.compile("['`\x80-\U0010ffff]+")


def fold_case_and_accents(text: str) -> str:
    if text.isascii():
        return text.lower()
    return _strip_accents(unicodedata.normalize("NFKD", text.casefold()))


def fold_for_search(text: str) -> str:
    """Return `text` without accents and apostrophes. Case is kept, since it marks names such as C and R."""
    return _FOLDABLE_RUN.sub(lambda run: _fold_non_ascii_text(run[0]), text)


def _fold_non_ascii_text(text: str) -> str:
    # The first pass precedes the decomposition of signs, and the second follows that of letters such as "ǿ".
    decomposed = unicodedata.normalize("NFKD", text.translate(_SEARCH_REPLACEMENTS))
    return _strip_accents(decomposed).translate(_SEARCH_REPLACEMENTS)


def _strip_accents(decomposed: str) -> str:
    return decomposed if decomposed.isascii() else "".join(filterfalse(unicodedata.combining, decomposed))
