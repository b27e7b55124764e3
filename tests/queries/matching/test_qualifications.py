"""What a CV has done and holds decides its marks, its order and its fit."""

from dataclasses import replace

import pytest

from talentgraph.api.matching import Pasted
from talentgraph.ingest.documents import make_document
from talentgraph.queries.matching import explanation
from talentgraph.queries.matching.results import Fit
from talentgraph.records import DocumentKind

CV = """Dana Whitlock
Leeds, United Kingdom

Experience
Senior Accountant, Harbour Foods Ltd, Jan 2019 - Dec 2025
- Ran the month-end close and reconciled the general ledger.
- Prepared financial statements and supervised AP/AR.
- Wrote PostgreSQL and T-SQL queries for management reports.

Accountant, Norland Timber, Jan 2015 - Dec 2018
- Posted journal entries and reconciled bank accounts.

Education
BSc Accounting, University of Hull, 2014

Licences
CPA, active
"""
AD = Pasted("""Senior Accountant

Requirements
- 8+ years of accounting experience
- CPA
- Month-end close and general ledger reconciliation
- Bachelor's degree in accounting
""")


@pytest.fixture(scope="module")
def graph(empty_graph):
    return empty_graph()


def make_cv(*replacements):
    text = CV
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new)
    return replace(make_document(DocumentKind.CV, "cv", text), updated="2026-01-01")


def get_part(match, name):
    return next(part for part in match.parts if part.name == name)


def assess_requirement(graph, requirement, *replacements):
    match = graph.why(Pasted(f"Requirements\n- {requirement}"), make_cv(*replacements))
    [result] = [(mark, each) for mark in ("met", "related", "missing") for each in getattr(match, mark)]
    return result


def test_a_qualified_candidate_meets_every_clause_and_is_strong(graph):
    match = graph.why(AD, make_cv())
    assert (match.related, match.missing, match.fit) == ((), (), "strong")


@pytest.mark.parametrize(
    ("requirement", "evidence"),
    [("SQL", "PostgreSQL"), ("Accounts payable", "AP/AR"), ("A bachelor's degree in accounting", "BSc")],
)
def test_a_requirement_is_met_in_other_words_and_quotes_its_evidence(graph, requirement, evidence):
    mark, assessment = assess_requirement(graph, requirement)
    assert mark == "met"
    assert evidence in assessment.evidence


@pytest.mark.parametrize(
    ("requirement", "replacements", "shortfall"),
    [
        ("CPA", [("CPA, active", "CPA, expired 2019")], "expired in 2019"),
        ("10+ years of SQL", [], "7 of 10 years"),
        ("Master's degree in accounting", [], "no completed education at that level"),
        ("Bachelor's degree in accounting", [("2014", "expected 2028")], "still in progress"),
    ],
)
def test_a_fact_that_falls_short_is_named(graph, requirement, replacements, shortfall):
    mark, assessment = assess_requirement(graph, requirement, *replacements)
    assert (mark, assessment.shortfall) == ("related", shortfall)


def test_the_level_and_the_field_must_be_of_one_degree(graph):
    second_degree = ("Education\n", "Education\nMA Art History, University of York, 2016\n")
    assert assess_requirement(graph, "Master's degree in accounting", second_degree)[0] != "met"


def test_a_must_is_not_met_by_a_revoked_licence(graph):
    match = graph.why(AD, make_cv(("CPA, active", "CPA, revoked in 2021")), must="CPA")
    assert match.ruled_out == ("The CV does not show CPA, which is a must.",)


def test_a_must_can_be_in_the_recruiters_own_words(graph):
    assert not graph.why(AD, make_cv(), must="5+ years of SQL").ruled_out
    assert graph.why(AD, make_cv(), must="10+ years of SQL").ruled_out


def test_nobody_is_strong_without_a_required_credential(graph):
    match = graph.why(AD, make_cv(("\nLicences\nCPA, active\n", "")))
    assert match.fit == "good"
    assert get_part(match, "essentials").reason == "falls short on CPA"


@pytest.mark.parametrize("title", ["Junior Accountant", "Chief Financial Officer"])
def test_the_wrong_seniority_costs_points_both_ways(graph, title):
    fitting, other = (graph.why(AD, make_cv(*changes)) for changes in ([], [("Senior Accountant", title)]))
    assert get_part(other, "seniority").points < get_part(fitting, "seniority").points - 3
    assert other.fit != "strong"


@pytest.mark.parametrize(
    "replacements",
    [
        [("Harbour Foods Ltd", "Goldman Sachs"), ("Norland Timber", "St Mary's Church")],
        [("University of Hull", "Harvard Business School")],
        [("Leeds, United Kingdom", "Lagos, Nigeria"), ("Dana Whitlock", "Oluwaseun Adeyemi")],
        [("Hull, 2014", "Hull, 1984")],
        [("Jan 2015 - Dec 2018", "Jan 2005 - Dec 2008")],
    ],
    ids=["employer", "school", "town and name", "graduation year", "gap between jobs"],
)
def test_identity_and_gaps_move_no_score(graph, replacements):
    expected, actual = graph.why(AD, make_cv()), graph.why(AD, make_cv(*replacements))
    assert (actual.score, actual.fit, actual.parts) == (expected.score, expected.fit, expected.parts)


def test_a_high_score_with_a_shortfall_is_only_good(graph):
    match = graph.why(
        Pasted(AD.text + "- Advanced Spanish\n"), make_cv(("Licences", "Spanish: basic\n\nLicences"))
    )
    assert match.score >= 66
    assert (match.fit, match.reservations) == ("good", ("Advanced Spanish: only basic.",))


def test_a_deduction_is_a_share_of_the_points_that_its_weight_scales(graph):
    revoked = make_cv(("CPA, active", "CPA, revoked in 2021"))
    points = [
        get_part(graph.why(AD, revoked, weights={"essentials": weight}), "essentials").points
        for weight in (0, 50, 100)
    ]
    assert points[0] == 0
    assert points[2] == pytest.approx(2 * points[1], abs=0.02)
    assert points[2] < -20


def test_more_years_never_lower_the_score(graph):
    scores = [graph.why(AD, make_cv(("Jan 2019", f"Jan {year}"))).score for year in (2026, 2024, 2022, 2019)]
    assert scores == sorted(scores)
    assert scores[0] < scores[-1] - 10


def test_lead_as_a_verb_is_no_grade(graph):
    ad = Pasted("Quality Engineer, automotive. Lead root cause investigations. 3+ years in quality required.")
    assert get_part(graph.why(ad, make_cv()), "seniority").reason.endswith("this one is mid")


def test_a_sentence_that_lists_two_jobs_counts_each_for_its_own_years(graph):
    cv = Pasted("Line Packer, Acme Foods, 2011-2025; Welder, Brandt Steel, 2025-2026: MIG and TIG welding.")
    [assessment] = graph.why(Pasted("Requirements\n- 5+ years of welding"), cv).related
    assert assessment.shortfall == "1 of 5 years"


def test_a_sentence_that_states_its_own_months_does_not_get_the_years_of_its_job(graph):
    duty = "- Wrote PostgreSQL and T-SQL queries for management reports."
    assert assess_requirement(graph, "5+ years of SQL")[0] == "met"
    assert assess_requirement(graph, "5+ years of SQL", (duty, "- Wrote SQL for three months."))[0] != "met"


def test_showing_an_essential_in_part_never_scores_below_not_showing_it(graph):
    expired, absent = (
        graph.why(AD, make_cv(("CPA, active", text))) for text in ("CPA, expired", "First aid")
    )
    assert expired.score >= absent.score


def test_the_number_of_a_credential_counts(graph):
    requirement = "Series 7 licence"
    assert assess_requirement(graph, requirement, ("CPA, active", "FINRA Series 7"))[0] == "met"
    assert assess_requirement(graph, requirement, ("CPA, active", "FINRA Series 6"))[0] != "met"


def test_ignoring_a_degree_brings_in_no_other(graph):
    ad = Pasted("Requirements\n- Python\n- A bachelor's degree\n- SQL")
    assert {each.name for each in graph.requirements(ad, ignore="Bachelor's degree")} == {"Python", "SQL"}


@pytest.mark.parametrize(
    "replacement",
    [
        ("CPA, active", "CPA, revoked in 2021"),
        ("BSc Accounting", "High School Diploma"),
        ("Jan 2019", "Jan 2025"),
    ],
    ids=["licence", "degree", "years"],
)
def test_an_essential_that_falls_short_costs_points_of_its_own(graph, replacement):
    qualified, other = (graph.why(AD, make_cv(*changes)) for changes in ([], [replacement]))
    assert get_part(other, "essentials").reason.startswith("falls short on")
    assert get_part(other, "essentials").points < get_part(qualified, "essentials").points - 5
    assert other.fit != "strong"


@pytest.mark.parametrize(
    ("requirement", "held"),
    [("PMP certification", "CAPM"), ("Kubernetes", "Terraform, AWS"), ("Tableau", "Power BI")],
)
def test_a_sibling_credential_or_product_does_not_meet_the_named_one(graph, requirement, held):
    assert assess_requirement(graph, requirement, ("CPA, active", held))[0] != "met"


def test_a_heading_is_never_the_evidence(graph):
    assert assess_requirement(graph, "3-5 years of relevant experience")[1].evidence != "Experience"


def test_an_assistant_to_an_executive_is_not_an_executive(graph):
    ad = Pasted("Executive Assistant (to CEO)\n\nRequirements\n- Diary management")
    assert get_part(graph.why(ad, make_cv()), "seniority").reason.endswith("this one is mid")


@pytest.mark.parametrize(
    "duty",
    [
        "- Moved from payroll to writing SQL queries in August 2025.",
        "- After six years of payroll, I started writing SQL queries last autumn.",
        "- Wrote SQL queries for one project, from March to June 2024.",
    ],
)
def test_work_that_began_late_in_a_long_job_does_not_get_its_years(graph, duty):
    replacement = ("- Wrote PostgreSQL and T-SQL queries for management reports.", duty)
    mark, assessment = assess_requirement(graph, "5+ years of SQL", replacement)
    assert (mark, assessment.shortfall) == ("related", "only for a short time")


def test_work_that_began_early_in_a_long_job_keeps_its_years(graph):
    replacement = ("queries for management reports", "queries since March 2019")
    assert assess_requirement(graph, "5+ years of SQL", replacement)[0] == "met"


@pytest.mark.parametrize(
    ("requirement", "same", "other"),
    [
        ("Level II welding certificate", "Level 2 Welding Certificate", "Level 1 Welding Certificate"),
        ("Second Class Boiler licence", "2nd Class Boiler Licence", "Fourth Class Boiler Licence"),
        ("Registered Nurse license", "RN, active", "Licensed Practical Nurse license, active"),
    ],
)
def test_a_credential_is_met_in_another_spelling_but_not_by_its_neighbour(graph, requirement, same, other):
    assert assess_requirement(graph, requirement, ("CPA, active", same))[0] == "met"
    assert assess_requirement(graph, requirement, ("CPA, active", other))[0] != "met"


@pytest.mark.parametrize("degree", ["BAccSc", "B.Acc.", "BAFM"])
def test_a_universitys_own_abbreviation_has_its_level(graph, degree):
    assert assess_requirement(graph, "A bachelor's degree", ("BSc", degree))[0] == "met"


def test_a_short_cv_that_uses_the_ads_words_for_other_work_scores_lower(graph):
    ad = Pasted("Stock Controller\nCount warehouse stock, investigate losses and report on transfers.")
    header = "Dana Whitlock\nStock Controller, Norland Ltd, 2019 - 2025\n"
    fitting, other = (
        graph.why(ad, Pasted(f"{header}Count stock, investigate losses and report on transfers {context}."))
        for context in ("of pallets, with barcode scanners", "of cattle and sheep, at lambing and shearing")
    )
    assert other.score < fitting.score - 3
    assert other.fit != "strong"


def test_a_hobby_does_not_put_a_short_cv_off_topic(graph):
    hobbies = ("Licences", "Interests\nSheep shearing, beekeeping, cattle breeding\n\nLicences")
    assert graph.why(AD, make_cv(hobbies)).fit == "strong"


def test_a_short_cv_does_not_meet_what_it_does_not_show(graph):
    ad = Pasted("Data Engineer\nYou need Python and SQL to build our data pipelines.")
    match = graph.why(ad, Pasted("Bo Lind\nAnalyst\nSkills: SQL, Excel"))
    assert [each.requirement for each in match.met] == ["SQL"]
    assert match.fit != "strong"


def test_a_heading_of_credentials_is_no_requirement(graph):
    ad = Pasted("Staff Nurse\nRequirements\n- License/Certification:\n- Active RN license\n- Wound care")
    assert len(graph.requirements(ad)) == 2


def test_a_degree_is_no_experience_of_teaching_at_its_level(graph):
    assert assess_requirement(graph, "Experience teaching from age 11 to A-level")[0] == "missing"


def test_nobody_is_strong_without_a_required_foreign_language(graph):
    match = graph.why(Pasted(AD.text + "- SQL\n- Journal entries\n- German\n"), make_cv())
    assert (match.fit, match.reservations) == ("good", ("German: not shown.",))


@pytest.mark.parametrize(
    ("clause", "expected"),
    [
        ("Python, SQL and Tableau", {"Python", "SQL", "Tableau"}),
        ("Python or R", {"Python or R"}),
        ("Spark, and data modelling for a warehouse", {"Spark", "Data modelling for a warehouse"}),
        ("Drafting newsletters and email communications", {"Drafting newsletters and email communications"}),
        ("Plan development in AutoCAD", {"Plan development in AutoCAD"}),
        ("Data entry of accounting transactions", {"Data entry of accounting transactions"}),
    ],
)
def test_only_a_list_of_names_is_split_into_requirements(graph, clause, expected):
    assert {each.name for each in graph.requirements(Pasted(f"Requirements\n- {clause}"))} == expected


@pytest.mark.parametrize(
    ("clauses", "expected_count"),
    [
        (["Teaching experience at a community college", "Experience teaching at a Community College?"], 1),
        (["Audits of suppliers against ISO 9001", "Audits of suppliers against ISO 14001"], 2),
        (["5 years of audits of suppliers", "2 years of audits of suppliers"], 2),
    ],
)
def test_a_repeated_clause_counts_once(graph, clauses, expected_count):
    ad = Pasted("Requirements" + "".join(f"\n- {clause}" for clause in clauses))
    assert len(graph.requirements(ad)) == expected_count


@pytest.mark.parametrize(
    ("clause", "expected_need"),
    [
        ("Current Series 65 license or willingness to obtain it", "preferred"),
        ("Property & Casualty insurance license within the first 3-6 months", "preferred"),
        ("Within 30 days of hire: valid BLS certification", "preferred"),
        ("Current Series 65 license", "required"),
        ("CPR certification renewed within the last 2 years", "required"),
    ],
)
def test_a_credential_that_can_be_obtained_after_hire_is_not_required(graph, clause, expected_need):
    assert {each.need for each in graph.requirements(Pasted(f"Requirements\n- {clause}"))} == {expected_need}


def test_a_high_score_with_few_of_the_requirements_is_not_strong(graph, monkeypatch):
    monkeypatch.setattr(explanation, "FIT_THRESHOLDS", ((0, Fit.STRONG),))
    items = ["Month-end close", "General ledger", "NetSuite", "Transfer pricing", "Workiva", "Coupa", "Xero"]
    ad = Pasted("Senior Accountant\n\nRequirements" + "".join(f"\n- {item}" for item in items))
    match = graph.why(ad, make_cv())
    assert match.fit == "good"
    assert "The CV earns under half of the points for the key requirements." in match.reservations


@pytest.mark.parametrize(
    ("requirement", "credential", "is_met"),
    [
        ("Series 66", "Series 7 and 66", True),
        ("Series 66 license", "FINRA Series 7/66", True),
        ("Series 63", "Series 7 and 66", False),
    ],
)
def test_a_list_of_series_names_each_of_them(graph, requirement, credential, is_met):
    mark, _ = assess_requirement(graph, requirement, ("CPA, active", credential))
    assert (mark == "met") is is_met
