"""The candidates that a ranking is restricted to. Eligibility changes no score."""

import re
from collections.abc import Iterator
from difflib import get_close_matches

from talentgraph.errors import InputError
from talentgraph.graph.store import Store, load_query
from talentgraph.queries.matching.results import Preferences
from talentgraph.text.fields import PROPERTY_PREFIX, FieldType, normalize_field_name, parse_typed_field

STANDARD_FILTER_NAMES = ("company", "location", "category", "url", "email", "phone", "updated")
_CONDITION = re.compile(r"([^<>=!~]*\w[^<>=!~]*)(<=|>=|!=|==?|[<>~])\s*([^\s<>=].*)", re.DOTALL)


def find_eligible_ids(store: Store, ad_id: str | None, preferences: Preferences) -> set[str] | None:
    """Return the ids that pass `applicants` and `where`, or `None` if everyone is eligible.

    `ad_id` is `None` for an ad that is not stored.
    """
    id_sets = [ids for _, ids in _evaluate_eligibility_filters(store, ad_id, preferences)]
    return set.intersection(*id_sets) if id_sets else None


def explain_ineligibility(
    store: Store, ad_id: str | None, candidate_id: str, preferences: Preferences
) -> list[str]:
    """Return the reasons why `find_eligible_ids` excludes `candidate_id`."""
    return [
        reason
        for reason, ids in _evaluate_eligibility_filters(store, ad_id, preferences)
        if candidate_id not in ids
    ]


def _list_field_names(store: Store) -> list[str]:
    """Return the fields that a condition can name, the most common first."""
    query = load_query("list_field_properties", __package__)
    rows = store.read(query, prefix=PROPERTY_PREFIX, standard_names=STANDARD_FILTER_NAMES)
    return [row["property"].removeprefix(PROPERTY_PREFIX) for row in rows]


def _evaluate_eligibility_filters(
    store: Store, ad_id: str | None, preferences: Preferences
) -> Iterator[tuple[str, set[str]]]:
    """Yield, for each restriction, the reason that it gives for an exclusion and the ids that pass it."""
    if preferences.applicants:
        if ad_id is None:
            raise InputError("applicants_need_stored_ad", "This ad is not stored, so it has no applicants.")
        [row] = store.read(load_query("list_applicant_ids", __package__), ad=ad_id)
        yield "Did not apply to this ad.", set(row["ids"])
    for condition in preferences.where:
        yield f"The record does not show {condition}.", _filter_by_condition(store, condition)


def _filter_by_condition(store: Store, condition: str) -> set[str]:
    if not (match := _CONDITION.fullmatch(condition.strip())):
        raise InputError(
            "invalid_condition",
            '"{condition}" is not a condition; write a field, one of = != < <= > >= ~, and a value.',
            condition=condition,
        )
    name, operator, field = (
        normalize_field_name(match[1]),
        match[2].replace("==", "="),
        parse_typed_field(match[3].strip("\"'")),
    )
    if operator[0] in "<>" and field.type in (FieldType.TEXT, FieldType.BOOLEAN):
        raise InputError(
            "condition_not_ordered",
            '"{value}" is not a number, a duration such as 4 weeks, or a date written YYYY-MM-DD.',
            value=field.text,
        )

    def run_filter(name: str) -> set[str] | None:
        property = name if name in STANDARD_FILTER_NAMES else PROPERTY_PREFIX + name
        query = load_query("filter_by_field", __package__)
        [row] = store.read(query, property=property, operator=operator, value=field.value, text=field.text)
        return set(row["ids"]) if row["holder_count"] else None

    ids = run_filter(name)
    return run_filter(_resolve_partial_field_name(store, name)) or set() if ids is None else ids


def _resolve_partial_field_name(store: Store, name: str) -> str:
    """Return the only field whose name has the words of `name`, as `expected_salary` has `salary`."""
    names = _list_field_names(store)
    longer_names = [other for other in names if f"_{name}_" in f"_{other}_"]
    if len(longer_names) == 1:
        return longer_names[0]
    raise InputError(
        "unknown_field",
        'No candidate has a field "{name}". Did you mean: {choices}?',
        name=name,
        choices=", ".join(
            longer_names or get_close_matches(name, names) or names[:20] or STANDARD_FILTER_NAMES
        ),
    )
