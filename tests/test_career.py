import pytest

from talentgraph.career import SENIORITY_LEVELS, Position, PositionDates, count_months_worked, infer_seniority

TITLES_BY_LEVEL = {
    "intern": "Marketing Intern; Apprentice Chef; Working Student; Student Nurse; Product Manager Intern",
    "junior": "Jr. Accountant; Graduate Engineer; Management Trainee; Assistant Accountant; Analyst I",
    "mid": "Account Manager; Executive Assistant; Sales Executive; PA to the CEO; Senior Care Assistant;"
    " Lead Generation Specialist; Staff Nurse; Funeral Director; Product Owner; Student Advisor;"
    " Assistant Professor; Internal Auditor; Air Traffic Control Officer",
    "senior": "Senior Account Manager; Sr. Developer; Engineer III; Senior Executive Assistant",
    "lead": "Assistant Manager; Assistant Store Manager; Team Leader; Head Chef; Staff Software Engineer;"
    " Principal Consultant; Shift Supervisor; Charge Nurse",
    "manager": "Finance Manager; Senior Manager, Audit; Deputy Director; Financial Controller;"
    " Chief Engineer",
    "director": "Head of Sales; Senior Director; Headteacher; Assistant Vice President; Chief Scientist",
    "executive": "CEO; Chief Financial Officer; VP, Engineering; Managing Director; Co-Founder",
}


@pytest.mark.parametrize("level", SENIORITY_LEVELS)
def test_title_states_its_seniority(level):
    titles = TITLES_BY_LEVEL[level].split("; ")
    assert {title: infer_seniority(title) for title in titles} == dict.fromkeys(titles, level)


@pytest.mark.parametrize(
    ("dates", "expected"),
    [
        (PositionDates("2015", "2018"), ("2015-01", "2018-12", False, 36)),
        (PositionDates("2019", "2019"), ("2019-01", "2019-12", False, 6)),
        (PositionDates("2023-07", is_current=True), ("2023-07", "2025-06", True, 24)),
        (PositionDates("2024-01", "2026-12"), ("2024-01", "2025-06", True, 18)),
        (PositionDates("2031", "2033"), ("2031-01", None, False, 0)),
        (PositionDates(is_current=True), (None, "2025-06", True, None)),
    ],
)
def test_dates_are_resolved_as_of_the_cv_date(dates, expected):
    position = Position().with_dates(dates, "2025-06-15")
    assert (position.start, position.end, position.is_current, position.months) == expected


def test_overlapping_months_count_once():
    ranges = [("2020-01", "2021-12"), ("2021-01", "2022-12"), ("2010-01", "2010-12")]
    positions = [Position().with_dates(PositionDates(*dates), "2025-06-15") for dates in ranges]
    assert count_months_worked([*positions, Position(months=5)]) == 53
