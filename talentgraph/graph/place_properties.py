"""The node properties that are derived from a document's `place`."""

from collections.abc import Mapping

from neo4j.spatial import WGS84Point

from talentgraph.graph.store import Row
from talentgraph.places.gazetteer import Place
from talentgraph.places.resolution import resolve_location
from talentgraph.text.normalization import fold_for_search

_COUNTRY_ABBREVIATIONS = {"GB": "UK", "US": "USA", "AE": "UAE"}
# Other countries have regions such as "West Java", which a search for the skill must not find.
_COUNTRIES_WITH_INDEXED_REGIONS = {"US", "CA", "AU", "GB"}


def build_place_properties(properties: Mapping[str, object]) -> Row:
    """Return the resolved place of a node with these `properties`, and `search_text` with its names added.

    Of several places, the first gives `town` and `coordinates`, and all give `place_keys`.
    """
    places = resolve_location(
        *(str(properties.get(name, "")) for name in ("place", "text", "phone", "email"))
    )
    if not places:
        return {}
    first = places[0]
    names = {name: getattr(first, name) for name in ("town", "region", "country", "country_code")}
    return {
        **{name: value for name, value in names.items() if value},
        **({"coordinates": WGS84Point(first.coordinates[::-1])} if first.town else {}),
        "place_keys": sorted({key for place in places for key in place.enclosing_keys}),
        "search_text": "\n".join(
            [str(properties.get("search_text", "")), *map(_format_place_search_terms, places)]
        ),
    }


def _format_place_search_terms(place: Place) -> str:
    region = place.region if place.country_code in _COUNTRIES_WITH_INDEXED_REGIONS else ""
    names = (place.town, region, place.country, _COUNTRY_ABBREVIATIONS.get(place.country_code))
    return fold_for_search(", ".join(filter(None, names)))
