"""Resolves a document's location. The rest of the document decides between homonyms."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

from talentgraph.places.gazetteer import Place, find_places, normalize_place_name
from talentgraph.places.parsing import Homonyms, is_within_suburb_distance, parse_location
from talentgraph.text.lexicon import is_english_word, is_given_name

_DOMINANCE_RATIO = 10
"""A place with this many times the population of its homonyms needs no evidence."""
_SUPPORTED_DOMINANCE_RATIO = 5
"""The ratio that suffices among the homonyms that evidence has selected."""
_CONTACT_RATIO = 100
"""People keep a phone number when they emigrate, so it cannot select a much smaller homonym."""
_EPONYM_RATIO = 30
_MIN_EVIDENCE_POPULATION = 50_000
_MAX_EVIDENCE_CHARACTERS = 20_000
_POSTCODES = {
    "GB": r"[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}\b",
    "CA": r"[A-Z]\d[A-Z] ?\d[A-Z]\d\b",
}
_CURRENCY_SIGNS = {"£": "GB", "₹": "IN", "₦": "NG", "₱": "PH"}
_PROPER_NAME = re.compile(r"\b[A-ZÀ-Þ][^\W\d_]+(?:[ -][A-ZÀ-Þ][^\W\d_]+){0,2}(?:, [A-Z]{2}\b)?")


def resolve_location(location: str, text: str = "", phone: str = "", email: str = "") -> list[Place]:
    """Return the places that `location` lists, given its document's `text`, `phone` and `email`.

    A name that stays ambiguous resolves to the country of all its homonyms, or is omitted.
    """
    places: list[Place] = []
    for homonyms in map(_drop_eponymous_areas, parse_location(location)):
        major_places = select_most_populous_places(homonyms)
        if len(homonyms) > 1:
            homonyms = _select_by_postcode(homonyms, location, text) or homonyms
            homonyms = select_most_populous_places(_select_by_contacts(homonyms, phone, email) or homonyms)
        if len(homonyms) > 1:
            homonyms = _select_by_other_mentioned_places(
                homonyms, f"{location}\n{text[:_MAX_EVIDENCE_CHARACTERS]}"
            )
        # Americans add their state, so its absence is evidence too.
        if homonyms != major_places or homonyms[0].country_code != "US":
            homonyms = select_most_populous_places(homonyms, _SUPPORTED_DOMINANCE_RATIO)
        if len(homonyms) == 1:
            places += homonyms
        elif len({place.country_code for place in homonyms}) == 1:
            code = homonyms[0].country_code
            places += [place for place in find_places(code.lower()) if place.key == code]
    districts = {place for place, following in pairwise(places) if _is_misread_district(place, following)}
    return [place for place in dict.fromkeys(places) if place not in districts]


def _is_misread_district(place: Place, following: Place) -> bool:
    """In "Headingley, Leeds" the first name is a district's, and not that of the small town in Manitoba."""
    is_elsewhere = place.enclosing_keys[:2] != following.enclosing_keys[:2]
    is_small = place.population < min(_MIN_EVIDENCE_POPULATION, following.population / _EPONYM_RATIO)
    return bool(place.town and following.town) and is_elsewhere and is_small


def select_most_populous_places(homonyms: Homonyms, ratio: int = _DOMINANCE_RATIO) -> Homonyms:
    """Return the places that have at least 1 / `ratio` of the largest one's population."""
    homonyms = _drop_eponymous_areas(homonyms)
    return [
        place
        for place in homonyms
        # "IN" is as likely to be Indiana as India.
        if place.population * ratio >= homonyms[0].population or not (homonyms[0].region or place.town)
    ]


def _drop_eponymous_areas(homonyms: Homonyms) -> Homonyms:
    """Prefer Zürich to its canton, which has the same name."""
    return [
        area
        for area in homonyms
        if area.town
        or not any(
            (area.contains(town) or is_within_suburb_distance(town, area))
            and town.population * _EPONYM_RATIO > area.population
            for town in homonyms
            if town.town
        )
    ]


def _select_by_postcode(homonyms: Homonyms, location: str, text: str) -> Homonyms:
    address = location + text.partition(location)[2][:40]
    return [
        place
        for place in homonyms
        if place.country_code in _POSTCODES and re.search(rf"\b{_POSTCODES[place.country_code]}", address)
    ]


def _select_by_contacts(homonyms: Homonyms, phone: str, email: str) -> Homonyms:
    domain = email.rpartition(".")[2].upper().replace("UK", "GB")
    places = select_most_populous_places(homonyms, _CONTACT_RATIO)
    scores = [
        (_score_phone_for_country(phone, place.country_code), place.country_code == domain)
        for place in places
    ]
    best_score = max(scores)
    return [place for place, score in zip(places, scores, strict=True) if score == best_score and any(score)]


def _score_phone_for_country(phone: str, country_code: str) -> int:
    """Return 2 if `phone` is assigned in the country, 1 if it has a length that is used there, or else 0."""
    import phonenumbers  # It is slow to import, and a match without a place does not need it.

    with suppress(phonenumbers.NumberParseException):
        number = phonenumbers.parse(phone, country_code)
        if number.country_code == phonenumbers.country_code_for_region(country_code):
            return phonenumbers.is_possible_number(number) + phonenumbers.is_valid_number_for_region(
                number, country_code
            )
    return 0


def _select_by_other_mentioned_places(homonyms: Homonyms, text: str) -> Homonyms:
    """Return the homonyms whose country and region contain most of the other places in `text`."""
    mentioned = set(_find_mentioned_places(text))
    counts = Counter(key for place in mentioned for key in place.enclosing_keys[:2])
    counts.update(code for sign, code in _CURRENCY_SIGNS.items() if sign in text)
    for level in (0, 1):
        scores = [counts[place.enclosing_keys[: level + 1][-1]] for place in homonyms]
        best = [place for place, score in zip(homonyms, scores, strict=True) if 2 * score > max(scores)]
        homonyms = best or homonyms
    return homonyms


def _find_mentioned_places(text: str) -> Iterator[Place]:
    """Yield the unambiguous cities and areas in `text`. An acronym, a word or a given name is none."""
    for name in set(_PROPER_NAME.findall(text)):
        if ", " in name:
            homonyms = [place for each in parse_location(name) for place in each if place.town]
        elif name in ("UK", "USA") or not (len(name) <= 3 or is_english_word(name) or is_given_name(name)):
            homonyms = list(find_places(normalize_place_name(name)))
        else:
            continue
        places = select_most_populous_places(homonyms)
        if len(places) == 1 and (", " in name or places[0].population >= _MIN_EVIDENCE_POPULATION):
            yield places[0]
