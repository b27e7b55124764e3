"""Written locations resolve to GeoNames places, and typed ones filter them."""

import pytest

from talentgraph.errors import InputError
from talentgraph.places.addresses import strip_street_and_postcode
from talentgraph.places.filters import PlaceFilter, find_town_coordinates
from talentgraph.places.gazetteer import compute_distance_km
from talentgraph.places.resolution import resolve_location


def resolve_names(location, **context):
    return "; ".join(place.name for place in resolve_location(location, **context))


@pytest.mark.parametrize(
    ("expected", "locations"),
    [
        ("London, England, United Kingdom", ["London", "LONDON, U.K.", "Central London (Hybrid)"]),
        ("London, Ontario, Canada", ["London, ON", "London Ontario N6A 3K7", "CA - London"]),
        (
            "Reading, England, United Kingdom",
            ["14 Mill Lane, Reading RG1 4QX", "London Road, Reading, Berkshire"],
        ),
        ("Zürich, Zurich, Switzerland", ["Zurich", "Zuerich", "CH-8001 Zürich", "Zürich, Schweiz"]),
        ("St. Louis, Missouri, United States", ["Saint Louis, MO 63101", "st louis missouri usa"]),
        ("Bengaluru, Karnataka, India", ["Bangalore", "Bengaluru, KA, IND"]),
        ("Belo Horizonte, Minas Gerais, Brazil", ["Belo Horizonte, MG"]),
        (
            "Chennai, Tamil Nadu, India",
            ["Chennai, TN", "Chennai TN", "Chennai, TN 600001", "Chennai, TN, India"],
        ),
        ("Salvador, Bahia, Brazil", ["Salvador, BA"]),
        ("Aarau, Aargau, Switzerland", ["Aarau, AG"]),
        ("Milan, Lombardy, Italy", ["Milano (MI)"]),
        ("Turin, Piedmont, Italy", ["Torino, TO"]),
        ("Lecco, Lombardy, Italy", ["Lecco, LC"]),
        ("Paris, Tennessee, United States", ["Paris, TN"]),
        ("Manchester, England, United Kingdom", ["Manchester"]),
        ("Taipei, Taiwan", ["Taipei, Taiwan"]),
        ("Vermont, United States", ["Berlin, Vermont", "Berlin, VT"]),
        ("United States", ["Remote - US", "Anywhere in the USA", "Springfield"]),
        ("Paris, Île-de-France, France; Munich, Bavaria, Germany", ["Paris; München", "Paris, FR, Munich"]),
        ("", ["Remote", "Home", "City , State", "Cambridge", "Georgia", "", "- " * 10_000]),
    ],
)
def test_a_location_is_resolved(expected, locations):
    assert {each: resolve_names(each) for each in locations} == dict.fromkeys(locations, expected)


@pytest.mark.parametrize(
    ("location", "context", "expected_region"),
    [
        ("Cambridge", {"phone": "+44 1223 496000"}, "England"),
        ("Cambridge", {"phone": "07700 900123"}, "England"),
        ("Cambridge", {"phone": "(617) 555-0147"}, "Massachusetts"),
        ("Cambridge", {"email": "ida@postbox.ca"}, "Ontario"),
        ("Cambridge", {"text": "Ida Marsh\nCambridge CB2 1TN"}, "England"),
        ("Cambridge", {"text": "Nurse, Tarn Clinic, Worcester, MA"}, "Massachusetts"),
        ("Portland", {"text": "Cook in Bangor, ME, and before that in Chicago and Seattle."}, "Maine"),
        ("Paris", {"text": "Our other offices are in Houston and Dallas, TX."}, "Île-de-France"),
    ],
)
def test_the_document_decides_between_homonyms(location, context, expected_region):
    assert [place.region for place in resolve_location(location, **context)] == [expected_region]


@pytest.mark.parametrize(
    ("typed", "inside", "outside"),
    [
        ("UK", ["London, United Kingdom", "Glasgow", "Berlin; Leeds"], ["London, Ontario", "Kyiv, Ukraine"]),
        ("London, UK", ["London", "Croydon, UK"], ["London, ON", "Leeds"]),
        ("York", ["York, UK", "York"], ["New York, NY"]),
        ("Ireland", ["Cork"], ["Belfast, Northern Ireland"]),
        ("NYC", ["Brooklyn, NY", "New York"], ["Buffalo, New York"]),
        ("Texas", ["Austin, TX"], ["Tulsa, OK"]),
        ("Yorkshire", ["Leeds", "Sheffield, UK"], ["Liverpool, UK"]),
        ("remote", ["Remote - US"], ["Leeds"]),
    ],
)
def test_a_filter_matches_the_places_inside_it(typed, inside, outside):
    def is_match(location):
        keys = [key for place in resolve_location(location) for key in place.enclosing_keys]
        return PlaceFilter.parse(typed).matches(location, keys)

    assert list(filter(is_match, inside + outside)) == inside


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        ("Flat 2, 14 Mill Lane, Reading RG1 4QX", "Reading"),
        ("Mill Lane, Reading", "Reading"),
        ("8 Station Road Derby DE1 2SU", "Derby"),
        ("Hauptstraße 5, 10115 Berlin", "Berlin"),
        ("75007 Paris, France", "Paris, France"),
        ("St. Louis, MO 63101-2201", "St. Louis, MO"),
        ("Chester le Street, Durham", "Chester le Street, Durham"),
        ("Dublin 4, Ireland", "Dublin, Ireland"),
    ],
)
def test_an_address_is_reduced_to_its_town(address, expected):
    assert strip_street_and_postcode(address) == expected


def test_typed_towns_are_located():
    assert compute_distance_km(
        find_town_coordinates("London"), find_town_coordinates("Paris")
    ) == pytest.approx(343, abs=3)
    assert (
        find_town_coordinates("Cambridge", "GB")
        == find_town_coordinates("Cambridge, UK")
        != find_town_coordinates("Cambridge, MA")
    )


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("Manchster", "Did you mean Manchester, England"),
        ("Cambridge", "Cambridge, England, United Kingdom; Cambridge, "),
        ("Texas", "is not a town"),
        ("Xqzwv", "There is no town"),
    ],
)
def test_a_typed_place_that_is_not_one_town_is_refused(typed, message):
    with pytest.raises(InputError, match=message):
        find_town_coordinates(typed)


def test_a_district_is_not_taken_for_a_small_town_elsewhere():
    assert [place.town for place in resolve_location("Headingley, Leeds")] == ["Leeds"]
