"""Translates a search term for the full-text index."""

import re
from dataclasses import replace
from itertools import islice, product

from talentgraph.graph.search_properties import MIN_PHONE_DIGITS, make_symbol_token, parse_phone_query_keys
from talentgraph.queries.search.syntax import Term
from talentgraph.text.normalization import fold_for_search

_MAX_PHONE_DIGITS = 15
_MAX_SPELLINGS = 8
_MAX_CAPTION_WORDS, _MAX_CAPTION_WORD_CHARACTERS = 16, 100
_UMLAUT_SPELLINGS = {"ä": "ae", "ö": "oe", "ü": "ue", "ae": "ä", "oe": "ö", "ue": "ü"}
_UMLAUT_SPELLING = re.compile(f"({'|'.join(_UMLAUT_SPELLINGS)})")


def list_umlaut_variants(term: Term) -> list[Term]:
    """Return the other spellings of `term`, such as "müller" for "Mueller" and the reverse."""
    parts = _UMLAUT_SPELLING.split(term.text.lower())
    options = [(part, _UMLAUT_SPELLINGS[part]) if part in _UMLAUT_SPELLINGS else (part,) for part in parts]
    return [replace(term, text="".join(variant)) for variant in islice(product(*options), 1, _MAX_SPELLINGS)]


def build_lucene_query(term: Term) -> str:
    """Return a query that needs no escaping: a phrase is quoted, and a prefix is alphanumeric."""
    text = fold_for_search(term.text).lower()
    if term.is_prefix and text.isalnum():
        return f"search_text:{text}*"
    if token := make_symbol_token(text):
        return f"search_text:{token}"
    return " OR ".join(['search_text:"' + re.sub(r'["\\]', " ", text) + '"', *_build_phone_clauses(text)])


def build_caption_query(text: str) -> str:
    """Return the query for captions that contain every word of `text`. Names and open ads score higher."""
    clauses = ["+*:*", "status:open*"]
    for word in fold_for_search(text).lower().split()[:_MAX_CAPTION_WORDS]:
        escaped = _escape_symbols(word[:_MAX_CAPTION_WORD_CHARACTERS])
        # The index holds `name` as it is written.
        names = (f'"{name}" {name}*' for name in (escaped, escaped.capitalize(), escaped.upper()))
        clauses += [f"+search_caption:*{escaped}*", f"name:({' '.join(names)})"]
    return " OR ".join([f"({' '.join(clauses)})", *_build_phone_clauses(text)])


def _escape_symbols(text: str) -> str:
    return re.sub(r"(\W)", r"\\\1", text)


def _build_phone_clauses(text: str) -> list[str]:
    clauses = []
    for key in parse_phone_query_keys(text):
        # Either the stored number or the typed one may be the one with a country code.
        lengths = range(MIN_PHONE_DIGITS, min(len(key), _MAX_PHONE_DIGITS))
        clauses += [
            f"search_phones:{key[:_MAX_PHONE_DIGITS]}*",
            *(f"search_phones:{key[:length]}" for length in lengths),
        ]
    return clauses


def build_postfilter_regex(term: Term) -> str | None:
    """Return a Java regular expression for a phrase with symbols, which the analyzer drops."""
    text = fold_for_search(term.text)
    if parse_phone_query_keys(text) or make_symbol_token(text):
        return None
    if re.search(r"[+#]|(?:^| )\.\w", text):
        literal = r"\s+".join(map(_escape_symbols, text.split()))
        # A version number may follow the symbol, as in "C++11".
        return rf"(?siu).*(?<![\p{{L}}\d]){literal}(?![\p{{L}}+#]).*"
    return None
