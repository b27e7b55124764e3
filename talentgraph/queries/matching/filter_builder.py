"""Builds `MatchFilters` from a recruiter's preferences. An unknown value is an error, with a suggestion."""

from collections.abc import Iterable
from datetime import date
from difflib import get_close_matches

from talentgraph.errors import InputError
from talentgraph.graph.store import Store, load_query
from talentgraph.nlp.grouping import entity_for
from talentgraph.nlp.grouping.alias_tables import load_alias_table
from talentgraph.places.filters import PlaceFilter, find_town_coordinates
from talentgraph.places.resolution import resolve_location
from talentgraph.queries.entity_lookup import find_entities_by_name
from talentgraph.queries.matching.filters import UNSTATED_PROFICIENCY, LanguageFilter, MatchFilters
from talentgraph.queries.matching.results import Preferences
from talentgraph.records import PROFICIENCY_LEVELS, Extraction, Label

DEFAULT_WITHIN_KM = 50


def build_match_filters(
    store: Store, preferences: Preferences, ad: str | Extraction | None = None
) -> MatchFilters:
    """The country of `ad`, an id or an extraction, decides between homonyms of `preferences.near`."""
    near, within = preferences.near, preferences.within
    if within is not None and not near:
        raise InputError("within_needs_near", "A distance needs a town to measure it from.")
    for name in ("within", "years", "relevant_years"):
        if not (getattr(preferences, name) or 0) >= 0:  # NaN fails this too.
            raise InputError("invalid_filter_number", "{name} must be a number of 0 or more.", name=name)
    return MatchFilters(
        places=tuple(
            _require_known_place(store, text) for text in preferences.place if any(map(str.isalnum, text))
        ),
        near=find_town_coordinates(near, _find_country_code(store, ad) if ad else None) if near else None,
        within=DEFAULT_WITHIN_KM if near and within is None else within,
        years=preferences.years,
        level=_parse_education_level(preferences.level) if preferences.level else None,
        languages=tuple(_parse_language(store, text) for text in preferences.languages),
        sources=tuple(_require_known_source(store, name) for name in preferences.source),
        updated_since=_parse_date(str(preferences.updated_since)) if preferences.updated_since else None,
        relevant_years=preferences.relevant_years,
    )


def _find_country_code(store: Store, ad: str | Extraction) -> str | None:
    if isinstance(ad, str):
        [row] = store.read(load_query("read_ad_country", __package__), id=ad)
        return str(row["country_code"] or "")
    location = str(ad.document.fields.get("location") or ad.facts.place or "")
    return next((place.country_code for place in resolve_location(location, ad.document.text)), None)


def _require_known_place(store: Store, text: str) -> str:
    if not (place := PlaceFilter.parse(text)).keys:
        rows = store.read(load_query("list_places", __package__))
        if not any(place.matches(row["place"], ()) for row in rows):
            place.check_spelling()
    return text


def _parse_education_level(text: str) -> int:
    if (level := entity_for(Label.EDUCATION_LEVEL, text).level) is None:
        raise InputError(
            "unknown_education_level",
            "{level} is not a known education level; try bachelor or master.",
            level=text,
        )
    return level


def _parse_language(store: Store, text: str) -> LanguageFilter:
    from talentgraph.nlp.parsing.proficiency import split_language_and_proficiency

    name, level = split_language_and_proficiency(text)
    if level is None and ":" in name and not name.startswith(f"{Label.LANGUAGE}:"):
        raise InputError(
            "unknown_language_level",
            '"{text}" has no known level; use A1 to C2, or one of {levels}.',
            text=text,
            levels=", ".join(PROFICIENCY_LEVELS),
        )
    listed = {
        entry.entity.key: entry.entity.name for entry in load_alias_table(Label.LANGUAGE).by_phrase.values()
    }
    keys = [
        entity.key for entity in find_entities_by_name(store, name) if entity.key.startswith(Label.LANGUAGE)
    ]
    keys += listed.keys() & {entity_for(Label.LANGUAGE, name).key}
    if not keys:
        raise InputError(
            "unknown_language",
            'No CV or ad names the language "{name}". {suggestion}',
            name=name,
            suggestion=_format_suggestion(name, listed.values()),
        )
    if level is None:
        return LanguageFilter(keys, [UNSTATED_PROFICIENCY, *PROFICIENCY_LEVELS[1:]])
    if level == PROFICIENCY_LEVELS[0]:
        return LanguageFilter(keys, [UNSTATED_PROFICIENCY, *PROFICIENCY_LEVELS])
    return LanguageFilter(keys, PROFICIENCY_LEVELS[PROFICIENCY_LEVELS.index(level) :])


def _require_known_source(store: Store, name: str) -> str:
    if store.read(load_query("find_cv_source", __package__), name=name):
        return name
    names = [row["name"] for row in store.read(load_query("list_cv_sources", __package__))]
    for known_name in names:
        if known_name.casefold() == name.casefold():
            return str(known_name)
    raise InputError(
        "unknown_cv_source",
        'No CV has the source "{name}". {suggestion}',
        name=name,
        suggestion=_format_suggestion(name, names),
    )


def _parse_date(text: str) -> str:
    """Return `text` as `YYYY-MM-DD`. A year or a month stands for its first day."""
    try:
        return date.fromisoformat(text + "-01" * (2 - text.count("-"))).isoformat()
    except ValueError:
        raise InputError(
            "invalid_filter_date", '"{text}" is not a date; write YYYY, YYYY-MM or YYYY-MM-DD.', text=text
        ) from None


def _format_suggestion(name: str, known_names: Iterable[str]) -> str:
    by_folded_name = {known_name.casefold(): known_name for known_name in known_names}
    closest = get_close_matches(name.casefold(), by_folded_name, 1)
    return f"Did you mean {by_folded_name[closest[0]]}?" if closest else "Check its spelling."
