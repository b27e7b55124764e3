"""Splits a written location into its places, and lists the gazetteer entries that each could be."""

import re
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from talentgraph.places.addresses import POSTCODE, strip_street
from talentgraph.places.gazetteer import (
    Place,
    compute_distance_km,
    find_places,
    normalize_place_name,
    strip_generic_words,
)
from talentgraph.text.lexicon import is_english_word

Homonyms: TypeAlias = Sequence[Place]
"""The places that one name could refer to, most populous first."""

_MAX_CHARACTERS = 500
_MAX_NAME_WORDS = 10
_MAX_SUBURB_KM = 40
_MIN_CITY_POPULATION = 100_000
_COUNTRIES_WITH_REGION_CODES = ("US", "CA", "AU", "GB")
"""The gazetteer has all of their codes."""
_LIST_SEPARATOR = re.compile(r"[;|•·]| or ")
_PART_SEPARATOR = re.compile(r"[,:()\[\]\n\t–—]| - ")
_CONJUNCTION = re.compile(r"[/&+-]| and ")


def parse_location(location: str) -> list[Homonyms]:
    """Return the homonyms of each place in `location` that agree with its qualifiers, such as a state."""
    places: list[Homonyms] = []
    common_nouns: list[Homonyms] = []
    for item in map(strip_street, _LIST_SEPARATOR.split(location[:_MAX_CHARACTERS])):
        start = len(places)
        # A name can contain a separator, as "Frankfurt (Oder)" does.
        parts = [item] if find_places(normalize_place_name(item)) else _PART_SEPARATOR.split(item)
        for part, homonyms in (
            (name, each) for name in parts for each in [*_match_location_part(name)] or [()]
        ):
            if len(places) > start and (qualified := _apply_qualifier(places[-1], part, homonyms)):
                places[-1] = qualified
            elif not homonyms:
                continue
            elif len(places) > start and _is_area_not_town(homonyms) and not _is_area_not_town(places[-1]):
                # The town of "Berlin, Vermont" is too small for the gazetteer.
                if len(part.strip()) != 2 or not _overrides_country_code(places[-1], homonyms):
                    places[-1] = homonyms
            else:
                places.append(homonyms)
                if homonyms[0].population < _MIN_CITY_POPULATION / 10 and is_english_word(homonyms[0].town):
                    common_nouns.append(homonyms)
    # "Branch" or "Home" names a village only if a qualifier says so.
    return [homonyms for homonyms in places if not any(homonyms is noun for noun in common_nouns)]


def _match_location_part(part: str) -> Iterator[Homonyms]:
    name = normalize_place_name(POSTCODE.sub(" ", part))
    if homonyms := _match_qualified_name(name) or _match_qualified_name(strip_generic_words(name)):
        yield homonyms
    elif len(pieces := _CONJUNCTION.split(part)) > 1:
        for piece in pieces:
            yield from _match_location_part(piece)


def _match_qualified_name(name: str) -> Homonyms:
    """Match all of `name`, as one place or as a place with its qualifiers, as in "austin tx usa"."""
    if (homonyms := find_places(name)) or len(words := name.split()) > _MAX_NAME_WORDS:
        return homonyms
    for index in range(len(words) - 1, 0, -1):
        head, tail = " ".join(words[:index]), " ".join(words[index:])
        if ((areas := find_places(tail)) or len(tail) == 2) and (
            qualified := _apply_qualifier(_match_qualified_name(head), tail, areas)
        ):
            return qualified
    return ()


def _apply_qualifier(first: Homonyms, qualifier: str, second: Homonyms) -> Homonyms:
    """Return the places that `first` could refer to before `qualifier`, whose homonyms are `second`."""
    return (
        [place for place in first if any(area != place and area.contains(place) for area in second)]
        or [place for place in second if any(area.contains(place) for area in first)]
        # A postal county or a city also names the towns around it.
        or _select_towns_near(first, [area for area in second if area.county and not area.town])
        or _select_towns_near(first, [city for city in second if city.town])
        or [place for place in first if _is_region_code(POSTCODE.sub("", qualifier).strip().lower(), place)]
    )


def _is_region_code(code: str, place: Place) -> bool:
    """Return whether `code` can abbreviate the region of the town `place`, as "tn" does Tamil Nadu."""
    if len(code) != 2 or not place.town or place.country_code in _COUNTRIES_WITH_REGION_CODES:
        return False
    region = normalize_place_name(place.region)
    # An Italian province is named after its capital.
    is_province = place.country_code == "IT" and place.town.lower().startswith(code)
    return is_province or (region.startswith(code[0]) and code[1] in region[1:])


def _overrides_country_code(towns: Homonyms, areas: Homonyms) -> bool:
    """Return whether the code of `areas` is an unknown region's, as in "Lecco, LC", and not a country's."""
    is_unique = len(towns) == 1 and towns[0].country_code not in _COUNTRIES_WITH_REGION_CODES
    is_known_region = any(area.region and not area.town for area in areas)
    return not is_known_region and (is_unique or towns[0].population >= _MIN_CITY_POPULATION)


def _select_towns_near(places: Homonyms, centres: Homonyms) -> Homonyms:
    return [
        place
        for place in places
        if place.town and any(is_within_suburb_distance(place, centre) for centre in centres)
    ]


def is_within_suburb_distance(first: Place, second: Place) -> bool:
    return compute_distance_km(first.coordinates, second.coordinates) < _MAX_SUBURB_KM


def _is_area_not_town(homonyms: Homonyms) -> bool:
    has_city = any(place.town and place.population >= _MIN_CITY_POPULATION for place in homonyms)
    return not (homonyms[0].town or has_city)
