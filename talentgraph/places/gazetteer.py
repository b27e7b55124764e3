"""Looks up countries, regions, counties and towns by name. `scripts/build_gazetteer.py` writes the tables."""

import gzip
import math
import re
from bisect import bisect_left
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from talentgraph.text.normalization import fold_for_search

_EARTH_RADIUS_KM = 6371.0
_ABBREVIATIONS = {"saint": "st", "mount": "mt", "fort": "ft"}
_GENERIC_WORDS = re.compile(
    r"\b(?:(?:city and |royal |metropolitan )?(?:city|county|co|borough|district|state|province)(?: of)?"
    r"|region|the|greater|central|downtown|metro(?:politan)?|(?:bay )?area|cent(?:re|er)|voivodeship"
    r"|governorate|oblast|remote|hybrid|on ?site|office|hq|headquarters|based|only|in|near"
    r"|prefecture|anywhere|fully|within)\b"
)


class Coordinates(NamedTuple):
    latitude: float
    longitude: float


class Place(NamedTuple):
    """A town or an area. The levels below an area's own are empty."""

    country_code: str
    country: str
    region: str
    county: str
    town: str
    coordinates: Coordinates
    """For an area, the centre of its population."""
    population: int

    @property
    def key(self) -> str:
        """Identifies the place, as "GB/England/Surrey/Guildford" does."""
        return "/".join((self.country_code, self.region, self.county, self.town)).rstrip("/")

    @property
    def enclosing_keys(self) -> list[str]:
        """The keys of the areas that contain the place, largest first, and then its own."""
        levels = (self.country_code, self.region, self.county, self.town)
        return ["/".join(levels[:depth]) for depth, name in enumerate(levels, 1) if name]

    @property
    def name(self) -> str:
        return ", ".join(dict.fromkeys(filter(None, (self.town or self.county, self.region, self.country))))

    def contains(self, other: "Place") -> bool:
        return self.key in other.enclosing_keys


def compute_distance_km(first: Coordinates, second: Coordinates) -> float:
    """Return the great-circle distance, by the haversine formula."""
    latitude_1, longitude_1, latitude_2, longitude_2 = map(math.radians, (*first, *second))
    haversine = (
        math.sin((latitude_2 - latitude_1) / 2) ** 2
        + math.cos(latitude_1) * math.cos(latitude_2) * math.sin((longitude_2 - longitude_1) / 2) ** 2
    )
    return 2 * _EARTH_RADIUS_KM * math.asin(math.sqrt(min(haversine, 1)))


def normalize_place_name(name: str) -> str:
    """Return the words of `name` without case, accents and punctuation."""
    words = re.findall(r"[^\W_]+", re.sub(r"\.(?=\w\b)", "", fold_for_search(name).lower()))
    return " ".join(_ABBREVIATIONS.get(word, word) for word in words)


def strip_generic_words(normalized_name: str) -> str:
    """Reduce "greater leeds area" to "leeds"."""
    return " ".join(_GENERIC_WORDS.sub("", normalized_name).split())


@lru_cache(maxsize=10_000)
def find_places(normalized_name: str) -> tuple[Place, ...]:
    """Return the places that have this name, most populous first."""
    lines, prefix = load_table_lines("names"), f"{normalized_name}\t"
    line = lines[min(bisect_left(lines, prefix), len(lines) - 1)]
    return tuple(map(_read_place_row, line[len(prefix) :].split())) if line.startswith(prefix) else ()


def _read_place_row(row_index: str) -> Place:
    row = load_table_lines("places")[int(row_index)].split("\t")
    country_code, country, region, county, town, latitude, longitude, population = row
    coordinates = Coordinates(float(latitude), float(longitude))
    return Place(country_code, country, region, county, town, coordinates, int(population))


@cache
def load_table_lines(name: str) -> list[str]:
    """Return the unparsed lines of "places", or of "names", which is sorted and has row indexes."""
    return gzip.decompress((files(__package__) / f"{name}.tsv.gz").read_bytes()).decode().split("\n")
