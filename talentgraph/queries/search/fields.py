"""The search terms that name a field, such as `employer:acme`."""

import re

from talentgraph.graph.search_properties import fold_title_for_index
from talentgraph.graph.store import load_query
from talentgraph.queries import career_lookup
from talentgraph.queries.document_table import DocumentTable, Mask
from talentgraph.queries.entity_lookup import find_entities_by_name
from talentgraph.queries.search.syntax import Term


def find_field_matches(table: DocumentTable, term: Term) -> Mask:
    """Mark the documents whose `term.field` matches `term`."""
    store = table.store
    if term.field == "title":
        titles = [
            {"key": entity.key, "seniority": career_lookup.infer_stated_seniority(term.text, entity.name)}
            for entity in ([] if term.is_prefix else find_entities_by_name(store, term.text))
        ]
        words = " ".join(re.findall(r"[^\W_]+", fold_title_for_index(term.text)))
        # The analyzer drops the symbols of "C++ developer".
        has_symbols = "+" in term.text or "#" in term.text
        query = "search_titles"
        parameters = {
            "titles": titles,
            "query": f"{words}*" if term.is_prefix else f'"{words}"',
            "pattern": career_lookup.build_name_regex_and_prefilter(term.text)["pattern"]
            if has_symbols
            else None,
        }
    elif term.field == "credential":
        credentials = career_lookup.find_credentials(store, term.text, term.is_prefix)
        # An alias also finds the names that contain its credential's name.
        for name in [node.name for node in credentials if node.is_exact]:
            credentials += career_lookup.find_credentials(store, name)
        query, parameters = "search_credentials", {"keys": [node.key for node in credentials]}
    else:
        keys = [node.key for node in career_lookup.find_organizations(store, term.text, term.is_prefix)]
        query, parameters = "search_organizations", {"keys": keys, "field": term.field}
    return table.read_mask(load_query(query, __package__), **parameters)
