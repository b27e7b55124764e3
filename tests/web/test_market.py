"""Supply and demand, through the REST API and the page."""

import html
import re

import pytest

from tests.support.extractions import make_ad_extraction, make_cv_extraction, write_extractions

FIELD, SKILL = "field_of_study:Statistics", "Statistics"
HIGH_SCHOOL, BACHELOR = "education_level:High school diploma", "education_level:BSc"


@pytest.fixture(scope="module", autouse=True)
def load_market(empty_graph):
    write_extractions(
        empty_graph().context.store,
        make_ad_extraction("recent", FIELD, HIGH_SCHOOL, posted="2024-06-10"),
        make_ad_extraction("old", FIELD, BACHELOR, posted="2019-03-01"),
        make_ad_extraction("undated", FIELD),
        make_ad_extraction("unparsed", FIELD, posted="last week"),
        make_ad_extraction("skill", SKILL, posted="2024-05-10"),
        make_cv_extraction("master", SKILL, "education_level:MSc", BACHELOR),
        make_cv_extraction("doctor", SKILL, "education_level:PhD"),
        make_cv_extraction("school", SKILL, HIGH_SCHOOL),
        make_cv_extraction("unknown", SKILL),
    )


def run_query(owner_client, name, **parameters):
    return owner_client.get(f"/api/queries/{name}", params=parameters).raise_for_status().json()["items"]


def test_supply_of_a_level_counts_higher_degrees_once(owner_client):
    rows = run_query(owner_client, "supply_and_demand", type="education_level")
    assert {row["name"]: row["candidates"] for row in rows} == {
        "High school diploma": 3,
        "Bachelor's degree": 2,
    }


def test_the_key_of_a_row_selects_its_own_demand(owner_client):
    [row] = run_query(owner_client, "supply_and_demand", type="field_of_study")
    months = run_query(owner_client, "demand_over_time", entity=row["key"])
    expected = {"2019-03": 1, "2024-05": 0, "2024-06": 1, "undated": 2}
    assert {month["month"]: month["ads"] for month in months} == expected


def test_the_page_charts_the_chosen_type_and_counts_the_ads_outside_the_chart(owner_client):
    default_url = "/explore/market?label=field_of_study"
    link_url = html.unescape(
        re.search(r'href="(/explore/market\?[^"]*entity=[^"]+)"', owner_client.get(default_url).text)[1]
    )
    for url in (default_url, link_url, f"{default_url}&entity=statistics"):
        page = owner_client.get(url).text
        assert "Ads that ask for Statistics" in page
        assert re.findall(r"<title>(\S+): (\d) of", page) == [("2024-05", "0"), ("2024-06", "1")]
        assert "1 older ad, posted before 2024-05" in page
        assert "2 undated ads" in page


def test_the_page_mentions_no_omission_if_every_ad_is_charted(owner_client):
    page = owner_client.get("/explore/market?entity=statistics").text
    assert re.findall(r"<title>(\S+): (\d) of", page) == [("2024-05", "1"), ("2024-06", "0")]
    assert "Not in the chart" not in page
