"""Resolves a place that a user typed, and tests stored locations against it."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Self

from rapidfuzz import process
from rapidfuzz.distance import OSA

from talentgraph.errors import InputError
from talentgraph.places.gazetteer import Coordinates, find_places, load_table_lines, normalize_place_name
from talentgraph.places.parsing import parse_location
from talentgraph.places.resolution import select_most_populous_places

_MIN_SUGGESTED_POPULATION = 15_000
_MAX_LISTED_HOMONYMS = 4
_TYPED_DOMINANCE_RATIO = 4


@dataclass(frozen=True, slots=True)
class PlaceFilter:
    text: str
    keys: frozenset[str]
    """The keys of all homonyms of `text`; empty if the gazetteer has none."""

    @classmethod
    def parse(cls, text: str) -> Self:
        return cls(text, frozenset(place.key for homonyms in parse_location(text) for place in homonyms))

    def matches(self, location: str, place_keys: Collection[str]) -> bool:
        """Return whether a node with this `place` and these `place_keys` lies in the place asked for.

        A location that contains the words of `text` matches too, unless they are part of a longer name,
        as "York" is of "New York".
        """
        if not self.keys.isdisjoint(place_keys):
            return True
        words = f" {normalize_place_name(self.text)} "
        return words in f" {normalize_place_name(location)} " and not (
            self.keys and words in f" {normalize_place_name(' '.join(place_keys))} "
        )

    def check_spelling(self) -> None:
        """Raise if `text` is unknown and resembles a known name. Call it when nothing matches."""
        if not self.keys and (suggestion := _suggest_place_spelling(self.text)):
            raise _make_misspelling_error(self.text, suggestion)


def find_town_coordinates(text: str, country_code: str | None = None) -> Coordinates:
    """Return the coordinates of the town `text`. An ad's `country_code` decides between homonyms."""
    places = [place for homonyms in parse_location(text)[:1] for place in homonyms]
    if not places:
        if suggestion := _suggest_place_spelling(text):
            raise _make_misspelling_error(text, suggestion)
        raise InputError("place_unknown", 'There is no town "{place}"; give a larger one nearby.', place=text)
    in_country = [
        place for place in select_most_populous_places(places, 50) if place.country_code == country_code
    ]
    places = list(select_most_populous_places(in_country or places, _TYPED_DOMINANCE_RATIO))
    towns = [place for place in places if place.town]
    if not towns:
        raise InputError("place_not_town", "{place} is not a town; give a town in it.", place=places[0].name)
    if len(towns) > 1:
        raise InputError(
            "place_ambiguous",
            'Several towns are named "{place}"; give one of: {choices}.',
            place=text,
            choices="; ".join(town.name for town in towns[:_MAX_LISTED_HOMONYMS]),
        )
    return towns[0].coordinates


def _suggest_place_spelling(text: str) -> str | None:
    """Return the full name of the most populous place among those spelled most like `text`."""
    name = normalize_place_name(text.partition(",")[0])
    known_names = [line.partition("\t")[0] for line in load_table_lines("names")]
    matches = process.extract(
        name, known_names, scorer=OSA.distance, score_cutoff=min(len(name) // 5, 2), limit=None
    )
    ranked = [
        (distance, -place.population, place.name)
        for known_name, distance, _ in matches
        for place in select_most_populous_places(find_places(known_name))
        if place.population >= _MIN_SUGGESTED_POPULATION
    ]
    return min(ranked)[2] if ranked else None


def _make_misspelling_error(text: str, suggestion: str) -> InputError:
    return InputError(
        "place_misspelled",
        'There is no place "{place}". Did you mean {suggestion}?',
        place=text,
        suggestion=suggestion,
    )
