"""Reduces a postal address to its town and region."""

import re

from talentgraph.places.gazetteer import find_places, normalize_place_name

POSTCODE = re.compile(r"\b\d{4} ?[A-Z]{2}\b|\b(?:[A-Z]{1,2}-)?[^\W\d]{0,2}\d[\w-]*")
"""Matches a house number too."""
# Without a house number, a comma must follow, since "Chester le Street" is a town.
_STREET_TYPE = r"(?:street|st|road|rd|lane|avenue|ave|drive|dr|boulevard|blvd|way|close|crescent|terrace)\b"
_STREET = re.compile(
    rf"^.{{0,60}}?\d[^,]{{0,40}}? [^\W\d]+ {_STREET_TYPE}|^[^,]{{1,40}}(?<!le) {_STREET_TYPE}\.?(?=,)",
    re.IGNORECASE,
)


def strip_street(address: str) -> str:
    return _STREET.sub("", address)


def strip_street_and_postcode(address: str) -> str:
    """Reduce "14 Mill Lane, Reading RG1 4QX" to "Reading"."""
    parts = strip_street(address).split(",")
    # "Hauptstraße 5" is a street, and "Dublin 4" a district.
    has_number = parts[1:] and re.search(r"\b\d{1,3}[a-z]?\b", parts[0])
    if has_number and not find_places(normalize_place_name(POSTCODE.sub("", parts[0]))):
        del parts[0]
    return ", ".join(filter(None, (" ".join(POSTCODE.sub("", part).split()).strip(" .-") for part in parts)))
