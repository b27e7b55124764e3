"""Finds organizations, credentials and grades by the words that a user types."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from rapidfuzz import fuzz, process

from talentgraph.career import infer_seniority
from talentgraph.graph.store import Row, Store, load_query
from talentgraph.nlp.structure.linking import resolve_credential
from talentgraph.queries.entity_lookup import find_entities_by_name
from talentgraph.text.normalization import fold_for_search
from talentgraph.text.organizations import normalize_organization_name

ANY_SENIORITY = "any"
MAX_SUGGESTIONS = 3
_MIN_SIMILARITY_PERCENT = 75


class NamedNode(NamedTuple):
    key: str
    name: str
    is_exact: bool
    """The text names it. Otherwise its name only contains the text."""
    degree: int


def build_name_regex_and_prefilter(text: str, is_prefix: bool = False) -> Row:
    """Return a Java regular expression for the words of `text` in a folded name, and a cheaper prefilter."""
    words = re.findall(r"[^\W_]+[+#]*", fold_for_search(text).lower())
    phrase = r"\W+".join(map(re.escape, words)) + ("" if is_prefix else r"(?![\w+#])")
    return {"substring": max(words, key=len, default=text), "pattern": rf"(?sU).*(?<!\w){phrase}.*"}


def find_organizations(
    store: Store, text: str, is_prefix: bool = False, limit: int | None = None
) -> list[NamedNode]:
    """Return the organizations whose name contains `text`: an exact match first, then by degree."""
    key = normalize_organization_name(text) or text
    # Single spaces separate the words of a key, so the whole phrase is a prefilter.
    name_filter = build_name_regex_and_prefilter(key, is_prefix) | {"substring": key}
    return _find_named_nodes(store, "find_organizations", [key], name_filter, limit)


def find_credentials(
    store: Store, text: str, is_prefix: bool = False, limit: int | None = None
) -> list[NamedNode]:
    """Return the credentials that `text` names, and then those whose name contains it, by degree."""
    keys = [entity.key for entity in find_entities_by_name(store, text)] + [resolve_credential(text).key]
    return _find_named_nodes(
        store, "find_credentials", keys, build_name_regex_and_prefilter(text, is_prefix), limit
    )


def list_similar_organizations(store: Store, text: str) -> list[str]:
    key = normalize_organization_name(text)
    rows = store.read(load_query("list_organizations", __package__), initial=key[:1]) if key else []
    return select_similar_names(key, rows, "key")


def list_similar_credentials(store: Store, text: str) -> list[str]:
    return select_similar_names(text, store.read(load_query("list_credential_names", __package__)))


def select_similar_names(text: str, rows: Iterable[Row], column: str = "name") -> list[str]:
    """Return the `name` of the rows whose `column` is most similar to `text`, for a spelling suggestion."""
    forms = {row["name"]: row[column].casefold() for row in rows}
    matches = process.extract(
        text.casefold(), forms, scorer=fuzz.ratio, limit=MAX_SUGGESTIONS, score_cutoff=_MIN_SIMILARITY_PERCENT
    )
    return [name for _, _, name in matches]


def infer_stated_seniority(wording: str, title_name: str) -> str:
    """Return the grade that `wording` adds to the name of its Title, or `ANY_SENIORITY`."""
    seniority = infer_seniority(wording)
    return ANY_SENIORITY if seniority in ("mid", infer_seniority(title_name)) else seniority


def _find_named_nodes(
    store: Store, query: str, keys: list[str], phrase_filter: Row, limit: int | None
) -> list[NamedNode]:
    rows = store.read(load_query(query, __package__), keys=keys, limit=limit or 2**31, **phrase_filter)
    return [NamedNode(**row) for row in rows if row["name"]]  # It may have been deleted meanwhile.
