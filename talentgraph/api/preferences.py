"""Saves an ad's marks, filters and weights, and combines them with those of one request."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from talentgraph.api.matching import Matcher, ResolvedDocument
from talentgraph.errors import InputError, NotFoundError
from talentgraph.graph.document_keys import make_document_key
from talentgraph.graph.lookup import resolve_document_key
from talentgraph.pipeline import preferences
from talentgraph.pipeline.submissions.attribution import resolve_submission_key
from talentgraph.queries.eligibility import find_eligible_ids
from talentgraph.queries.matching.filter_builder import build_match_filters
from talentgraph.queries.matching.results import Preferences
from talentgraph.records import DocumentKind

_MARKS = {"must", "nice", "ignore"}


def resolve_preferences(
    matcher: Matcher, ad: ResolvedDocument, saved: bool = True, **given: Any
) -> Preferences:
    """Return `given`, completed by the preferences saved with `ad`. Any mark replaces all saved ones."""
    request = Preferences(**given)
    if not (saved and isinstance(ad, str)):
        return request
    changes = select_non_default_values(request)
    replaced_names = _MARKS if _MARKS & changes.keys() else ()
    kept = {
        name: value
        for name, value in read_saved_preferences(matcher, ad).items()
        if name not in replaced_names
    }
    return Preferences(**kept | changes)


def save_preferences(matcher: Matcher, ad_id: str, request: Preferences) -> None:
    store, values = matcher.context.store, select_non_default_values(request)
    matcher.rank_candidates(ad_id, 1, request)  # It raises for a value that cannot be used.
    values.pop("applicants", None)  # That selects a view, and says nothing about the job.
    example_keys = [
        resolve_submission_key(store, resolve_document_key(store, id, DocumentKind.CV), id)
        for id in values.pop("like", ())
    ]
    ad_key = make_document_key(DocumentKind.AD, ad_id)
    store.run_transaction(lambda tx: preferences.save_preferences(tx, ad_key, values, example_keys))


def read_saved_preferences(matcher: Matcher, ad_id: str) -> dict[str, Any]:
    """Return the saved values, without those that name an entity, a field or a source that is gone."""
    store = matcher.context.store

    def is_usable(values: Mapping[str, Any]) -> bool:
        try:
            matcher.build_query(ad_id, Preferences(**values))
            find_eligible_ids(store, ad_id, Preferences(**values))
            build_match_filters(store, Preferences(**values), ad_id)
        except (InputError, NotFoundError):
            return False
        return True

    saved = preferences.read_preferences(store.read, make_document_key(DocumentKind.AD, ad_id))
    if not saved or is_usable(saved):
        return saved
    usable: dict[str, Any] = {}
    for name, value in saved.items():
        for part in [[item] for item in value] if isinstance(value, list) else [value]:
            extended = usable | {name: usable[name] + part if name in usable else part}
            usable = extended if is_usable(extended) else usable
    return usable


def select_non_default_values(request: Preferences) -> dict[str, Any]:
    values = {field.name: getattr(request, field.name) for field in fields(request)}
    return {name: value for name, value in values.items() if value != getattr(Preferences(), name)}
