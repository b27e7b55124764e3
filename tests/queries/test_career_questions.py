"""The catalogue queries, search fields, completion and neighbourhoods of the career graph."""

from dataclasses import replace
from datetime import date

import pytest

from talentgraph.career import Credential, Education, format_month_index, parse_month_index
from talentgraph.errors import NotFoundError
from talentgraph.records import DocumentKind
from tests.support.careers import make_career_extraction
from tests.support.extractions import link_entities, make_ad_extraction, write_extractions


def format_past_month(years_ago):
    return format_month_index(parse_month_index(str(date.today())) - round(12 * years_ago))


def make_job(start_years_ago, end_years_ago, skill):
    return "Developer", None, format_past_month(start_years_ago), format_past_month(end_years_ago), skill


@pytest.fixture(scope="module")
def graph(empty_graph):
    graph = empty_graph()
    ad = make_ad_extraction("auditor", "CPA")
    write_extractions(
        graph.context.store,
        replace(ad, document=replace(ad.document, fields={"company": "Acme Inc."})),
        make_career_extraction(
            "ana",
            ("Senior Accountant", "Acme Ltd", "2018-01", "2020-12"),
            ("Junior Accountant", "Acme Ltd", "2015-01", "2018-01"),
            ("Payroll Clerk", "Borealis plc", "2012", "2014"),
            educations=[
                Education("MBA", school="University of York", status="completed", end="2022"),
                Education("BSc", school="University of Hull", status="completed", end="2011"),
            ],
            credentials=[Credential("CPA", "expired", year=2019), Credential("CPR and First Aid")],
        ),
        make_career_extraction(
            "ben",
            ("Finance Manager", "Société Générale", "2021-01", "2022-12"),
            ("Sr. Accountant", "ACME", "2017-07", "2020-06"),
            ("Junior Accountant", "Acme Bank", "2014-01", "2017-06"),
            credentials=[Credential("Certified Public Accountant"), Credential("CPR")],
        ),
        make_career_extraction(
            "cai",
            ("Registered Nurse", "Acme", "2021-01", "2021-12"),
            ("Lecturer", "University of Hull", "2017", "2019"),
            ("Receptionist", "Borealis", "2014", "2016"),
            credentials=[Credential("CPA", "in_progress")],
        ),
        make_career_extraction("recent", make_job(5, 1, "Python")),
        make_career_extraction("lapsed", make_job(15, 6, "Python"), make_job(6, 0, "Java")),
        make_career_extraction("returned", make_job(15, 6, "Python"), make_job(0.5, 0, "Python")),
        make_career_extraction("concurrent", make_job(2, 0, "Python"), make_job(1.5, 0, "writing scripts")),
        make_career_extraction("consecutive", make_job(2, 0, "Python"), make_job(3.5, 2, "writing scripts")),
    )
    link_entities(graph.context.store, "KIND_OF", "writing scripts", "Python")
    return graph


def read_columns(graph, name, columns, **parameters):
    return [tuple(row[column] for column in columns.split()) for row in graph.query(name, **parameters)]


@pytest.mark.parametrize("organization", ["acme ltd", "ACME", "The Acme Company", "Ácme, Inc."])
def test_worked_at_lists_each_employee_once_latest_first(graph, organization):
    assert read_columns(graph, "worked_at", "id titles start end", organization=organization) == [
        ("cai", ["Registered Nurse"], "2021-01", "2021-12"),
        ("ana", ["Junior Accountant", "Senior Accountant"], "2015-01", "2020-12"),
        ("ben", ["Sr. Accountant"], "2017-07", "2020-06"),
    ]


def test_a_student_did_not_work_at_their_school(graph):
    assert read_columns(graph, "worked_at", "id", organization="Univ. of Hull") == [("cai",)]


def test_colleagues_need_overlapping_months(graph):
    # "2012-2014" and "2014-2016" at Borealis meet at mid-year, and do not overlap.
    rows = read_columns(graph, "former_colleagues", "id organization months", candidate="ana")
    assert rows == [("ben", "ACME", 36)]


def test_recent_experience_counts_each_recent_month_once(graph):
    def read_years(**parameters):
        return read_columns(graph, "recent_experience", "id recent_years", skill="python", **parameters)

    assert read_years(years=3) == [("recent", 4.0), ("consecutive", 3.6)]
    assert read_years(years=4, gap=1) == [("recent", 4.0)]
    assert [id for id, _ in read_years(years=8, gap=10)] == ["returned", "lapsed"]


def test_only_a_held_credential_counts(graph):
    assert read_columns(graph, "credential_holders", "id", credential="certified public accountant") == [
        ("ben",)
    ]
    assert read_columns(graph, "credential_holders", "id", credential="cpr") == [("ana",), ("ben",)]


def test_a_promotion_is_a_step(graph):
    def read_steps(**parameters):
        return read_columns(graph, "title_steps", "step title candidates", **parameters)

    senior_steps = [("before", "Junior Accountant", 2), ("after", "Finance Manager", 1)]
    assert read_steps(title="Senior Accountant") == senior_steps
    assert read_steps(title="accountant", seniority="senior") == senior_steps
    assert read_steps(title="accountant") == [
        ("after", "Sr. Accountant", 2),
        *senior_steps,
        ("before", "Payroll Clerk", 1),
    ]


def test_sources_precede_the_title(graph):
    def read_sources(title):
        return read_columns(graph, "sources_of_title", "organization type candidates", title=title)

    school = ("University of Hull", "school", 1)
    assert read_sources("accountant") == [("Borealis", "employer", 1), school]
    assert read_sources("senior accountant") == [
        ("ACME", "employer", 1),
        ("Acme Bank", "employer", 1),
        school,
    ]


@pytest.mark.parametrize(
    ("name", "parameters", "message"),
    [
        ("worked_at", {"organization": "Boraelis Ltd"}, 'did you mean "Borealis"'),
        ("worked_at", {"organization": "generale"}, 'did you mean "Société Générale"'),
        ("worked_at", {"organization": "?"}, "try another wording"),
        ("credential_holders", {"credential": "CPQA"}, 'did you mean "CPA"'),
    ],
)
def test_an_unknown_name_gets_a_suggestion(graph, name, parameters, message):
    with pytest.raises(NotFoundError, match=message):
        graph.query(name, **parameters)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('employer:"acme ltd"', "ana ben cai"),
        ("Employer:societe OR school:york", "ana ben"),
        ("employer:(borealis AND acme) -title:nurse", "ana"),
        ("employer:bore*", "ana cai"),
        ("employer:bore", ""),
        ("employer:university", "cai"),
        ("school:hull", "ana"),
        ('title:"senior accountant"', "ana ben"),
        ('title:"senior payroll clerk"', ""),
        ("title:RN", "cai"),
        ("title:manager", "ben"),
        ("title:developer java", "lapsed"),
        ("credential:cpa", "ben"),
        ("credential:cpr NOT credential:cpa", "ana"),
        (r'title:"\E(.+"', ""),
    ],
)
def test_search_fields(graph, text, expected):
    assert sorted(hit.id for hit in graph.search(text).hits) == expected.split()


def test_search_fields_apply_to_ads(graph):
    listing = graph.browse(DocumentKind.AD, "employer:acme title:auditor credential:cpa -school:acme")
    assert [ad.id for ad in listing.items] == ["auditor"]


def test_organizations_and_credentials_are_completed(graph):
    def suggest_names(text, among):
        return [suggestion.name for suggestion in graph.browsing.suggest_completions(text, among)]

    assert suggest_names("acm", "organization") == ["ACME", "Acme Bank"]
    assert suggest_names("géné", "organization") == ["Société Générale"]
    assert suggest_names("certified public accountant", "credential") == ["CPA"]


def test_a_career_is_drawn_as_links_to_organizations(graph):
    def list_links(subgraph):
        return {(link.source, link.type, link.target) for link in subgraph.links}

    hull, acme = "organization:university of hull", "organization:acme"
    assert list_links(graph.browsing.get_neighbourhood(hull)) == {
        ("cv:ana", "STUDIED_AT", hull),
        ("cv:cai", "WORKED_AT", hull),
    }
    assert graph.browsing.get_neighbourhood(acme).totals == {"ad": 1, "cv": 3}
    assert graph.browsing.get_neighbourhood("cv:ana").totals["organization"] == 4
    positions = graph.cypher("MATCH (p:Position {title: 'Lecturer'}) RETURN p")
    assert ("cv:cai", "WORKED_AT", hull) in list_links(graph.browsing.build_subgraph(positions))
    rows = graph.query("former_colleagues", candidate="ana")
    assert ("cv:ben", "WORKED_AT", acme) in list_links(graph.browsing.build_subgraph(rows))
