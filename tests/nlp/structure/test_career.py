import re
from datetime import date

import pytest

from scripts.train_structure.corpus import read_markup
from talentgraph.nlp.structure.career import build_career

MARKUP = """=== example
<name>ANA</>
<name>SILVA</>
<location>Porto, Portugal</>
<section experience>Work</>
<employer 1>Acme Ltd</>
<title 1>Senior
Accountant</> since <dates 1 2021-05/present>May 2021</>
Closed the books.
<title 2>Junior Accountant</> <dates 2 2018-01/2021-04>01/2018</>
to
<dates 2 2018-01/2021-04>04/2021</>
Posted invoices. No <skill denied>SAP</>.
<section education>Studies</>
<degree 1 in_progress>MSc</> <field 1>Finance</>, <school 1>University of Porto</>
2025-28
<credential expired>CPA</>, lapsed in 2019
"""


@pytest.fixture
def parse_markup(tmp_path):
    def parse(markup):
        path = tmp_path / "cvs.txt"
        path.write_text(markup, encoding="utf-8")
        [cv] = read_markup(path)
        return build_career(cv.text, cv.spans, date(2027, 1, 8))

    return parse


def test_promotion_takes_the_previous_employer(parse_markup):
    assert [
        (item.title, item.employer, item.start, item.end, item.is_current, item.months)
        for item in parse_markup(MARKUP).positions
    ] == [
        ("Senior Accountant", "Acme Ltd", "2021-05", "2027-01", True, 69),
        ("Junior Accountant", "Acme Ltd", "2018-01", "2021-04", False, 40),
    ]


def test_entry_ends_at_the_next_entry_or_heading(parse_markup):
    text = re.sub(r"<[^>]*>", "", MARKUP).partition("\n")[2]
    career = parse_markup(MARKUP)
    assert [text[slice(*position.text_span)] for position in career.positions] == [
        "Acme Ltd\nSenior\nAccountant since May 2021\nClosed the books.",
        "Junior Accountant 01/2018\nto\n04/2021\nPosted invoices. No SAP.",
    ]
    assert [(text[start:end].split()[0], kind) for start, end, kind in career.sections] == [
        ("Work", "experience"),
        ("Studies", "education"),
    ]
    identity = [text[start:end] for start, end in career.identity_spans]
    assert identity == ["ANA", "SILVA", "Porto, Portugal", "Acme Ltd", "University of Porto"]


@pytest.mark.parametrize(
    ("duration", "months"), [("(3 years)", 36), ("- 2 yrs 6 mos", 30), (", eleven months", 11), ("", None)]
)
def test_position_without_dates_has_its_stated_duration(parse_markup, duration, months):
    career = parse_markup(f"=== example\n<title 1>Cook</> {duration}\nWon prizes for 9 years.\n")
    assert career.positions[0].months == months


@pytest.mark.parametrize(
    ("line", "employer"),
    [
        ("<title 2>Freelance Editor</>", None),
        ("Freelance <title 2>Editor</>", None),
        ("<title 2>Editor</> (self-employed)", None),
        ("<title 2>Independent Consultant</>", None),
        ("<title 2>Freelance Editor</>, <employer 2>Northwind</>", "Northwind"),
        ("Led freelancers.\n<title 2>Editor</>\nHired freelancers.", "Acme"),
    ],
)
def test_self_employment_does_not_take_the_previous_employer(parse_markup, line, employer):
    career = parse_markup(f"=== example\n<title 1>Writer</>, <employer 1>Acme</>\n{line}\n")
    assert [position.employer for position in career.positions] == ["Acme", employer]


def test_dates_alone_are_no_position_and_separators_are_stripped(parse_markup):
    career = parse_markup("=== example\n<title 1>Cook</> <employer 1>Acme,</>\n<dates 2 2019/2019>2019</>\n")
    assert [(item.title, item.employer, item.start) for item in career.positions] == [("Cook", "Acme", None)]


def test_name_on_two_lines_is_joined(parse_markup):
    career = parse_markup(MARKUP)
    assert (career.name, career.location) == ("ANA SILVA", "Porto, Portugal")


def test_span_values_become_statuses(parse_markup):
    career = parse_markup(MARKUP)
    assert [(item.degree, item.field, item.school, item.status, item.end) for item in career.educations] == [
        ("MSc", "Finance", "University of Porto", "in_progress", "2028")
    ]
    assert [(item.name, item.status, item.year) for item in career.credentials] == [("CPA", "expired", 2019)]
    assert [qualifier.value for qualifier in career.qualifiers] == ["denied"]


@pytest.mark.parametrize(
    "markup",
    [
        "<employer 1>Acme</> <dates 1 2015/2020>2015 - 2020</>\n"
        "<title 2>Clerk</> <dates 2 2015-07/2017-12>Jul 2015 - Dec 2017</>\n"
        "<title 3>Manager</> <dates 3 2018-01/2020-12>Jan 2018 - Dec 2020</>",
        "<title 1>Clerk</>, <employer 1>Acme</>, <dates 1 2015-07/2020-12>Jul 2015 - Dec 2020</>\n"
        "Promoted to <title 2>Manager</> in <dates 2 2018-01/2018-01>January 2018</>.",
    ],
)
def test_tenure_is_divided_among_its_positions(parse_markup, markup):
    positions = parse_markup(f"=== example\n{markup}\n").positions
    assert [(item.title, item.employer, item.start, item.end) for item in positions] == [
        ("Clerk", "Acme", "2015-07", "2017-12"),
        ("Manager", "Acme", "2018-01", "2020-12"),
    ]


def test_name_that_starts_an_agencys_name_is_not_preferred(parse_markup):
    career = parse_markup("=== example\n<name>Grace Hill</> Associates\nProfile\n<name>Dr Ida Marsh</>\n")
    assert career.name == "Ida Marsh"


def test_headline_is_no_position_and_a_label_between_positions_is_no_section(parse_markup):
    career = parse_markup(
        "=== example\n<title 1>Chef</>\n<section experience>Work</>\n<title 2>Chef</>, <employer 2>Acme</>\n"
        "<section skills>Skills</>: baking\n<title 3>Porter</>, <employer 3>Kite</>\n"
    )
    assert [(item.employer, item.text_span) for item in career.positions] == [
        ("Acme", (10, 35)),
        ("Kite", (36, 48)),
    ]
    assert [section.kind for section in career.sections] == ["experience"]


@pytest.mark.parametrize(
    ("predicted", "dates", "expected"),
    [
        ("completed", "2026 - 2029", "in_progress"),
        ("in_progress", "2014 - 2016", "completed"),
        ("in_progress", "2014 - present", "in_progress"),
        ("incomplete", "2014 - 2016", "incomplete"),
    ],
)
def test_stated_year_overrides_an_impossible_status(parse_markup, predicted, dates, expected):
    assert (
        parse_markup(f"=== example\n<degree 1 {predicted}>MSc</>, {dates}\n").educations[0].status == expected
    )


def test_qualifier_needs_a_cue_in_its_clause(parse_markup):
    career = parse_markup("=== example\nNo <skill denied>Java</>, but I know <skill denied>SQL</>.\n")
    assert career.qualifiers == ((3, 7, "denied"),)


def test_date_in_a_description_does_not_extend_a_whole_range(parse_markup):
    markup = "<title 1>Chef</>\n<dates 1 2001/2003>2001</>\nto\n<dates 1 2001/2003>2003</>\n"
    markup += "Ran an inn that opened in <dates 1 1967/1967>1967</>."
    assert parse_markup(f"=== example\n{markup}\n").positions[0].get_period() == ("2001-01", "2003-12")


@pytest.mark.parametrize(
    "sentence",
    [
        "I have never missed a {} deadline.",
        "Never worked without {}.",
        "Trained clerks who had not used {}.",
        "I had never used {} before joining.",
    ],
)
def test_negation_that_claims_a_skill_is_no_denial(parse_markup, sentence):
    assert parse_markup(f"=== example\n{sentence.format('<skill denied>Sage</>')}\n").qualifiers == ()


def test_education_fragments_on_one_line_are_merged(parse_markup):
    career = parse_markup(
        "=== example\n<degree 1 completed>BS</>\t<school 2>Yale</>, <degree 2 completed>BS</> in "
        "<field 2>Physics</>; <degree 3 completed>MBA</>\n<school 4>Duke</>\n"
    )
    assert [(item.degree, item.field, item.school) for item in career.educations] == [
        ("BS", "Physics", "Yale"),
        ("MBA", None, None),
        (None, None, "Duke"),
    ]


def test_location_in_the_gazetteer_is_preferred(parse_markup):
    unknown = "=== example\n<name>Ana</>\n<location>Papadopoulou</>\n"
    assert parse_markup(unknown).location == "Papadopoulou"
    assert parse_markup(f"{unknown}Home: <location>Porto</>\n").location == "Porto"


@pytest.mark.parametrize(
    ("remark", "expected"),
    [
        ("held since 2018", "held"),
        ("first issued 2012, current", "held"),
        ("held since 2012 but suspended", "expired"),
        ("no longer active", "expired"),
        ("inactive", "expired"),
        ("in good standing for fifteen years, voluntarily surrendered to the board in April 2026", "expired"),
    ],
)
def test_stated_validity_overrides_a_credentials_status(parse_markup, remark, expected):
    career = parse_markup(f"=== example\n<credential expired>Gas Safe registration</>, {remark}\n")
    assert career.credentials[0].status == expected


@pytest.mark.parametrize(("end", "expected"), [("February 2026", "expired"), ("2027", "held")])
def test_credential_that_was_valid_to_a_past_date_is_expired(parse_markup, end, expected):
    career = parse_markup(f"=== example\n<credential held>First aid certificate</>, valid to {end}\n")
    assert career.credentials[0].status == expected


@pytest.mark.parametrize(
    ("sentence", "is_third_party"),
    [
        ("I modelled the objects of our <skill third_party>Salesforce</> org.", False),
        ("I read reports and code them in <skill third_party>CPT</>.", False),
        ("Our developers write the <skill third_party>Salesforce</> code.", True),
    ],
)
def test_third_party_needs_another_person(parse_markup, sentence, is_third_party):
    assert bool(parse_markup(f"=== example\n{sentence}\n").qualifiers) == is_third_party


@pytest.mark.parametrize("title", ["Unemployed", "Parental leave", "Career Break"])
def test_career_break_is_not_a_position(parse_markup, title):
    career = parse_markup(
        "=== example\n<title 1>Fitter</>, <employer 1>Acme</>, <dates 1 2015/2019>2015-2019</>\n"
        f"<title 2>{title}</>, <dates 2 2013/2015>2013-2015</>\n"
    )
    assert [position.title for position in career.positions] == ["Fitter"]


def test_position_in_a_summary_and_in_detail_is_one(parse_markup):
    entry = "<title {0}>Nurse</>, <employer {0}>Acme</>, <dates {0} {1}/2022>{1}-2022</>\n"
    career = parse_markup(
        f"=== example\n{entry.format(1, 2017)}{entry.format(2, 2021)}{entry.format(3, 2017)}Triage."
    )
    assert [position.start for position in career.positions] == ["2021-01", "2017-01"]


def test_date_range_that_the_model_missed_is_read_from_the_header(parse_markup):
    career = parse_markup(
        "=== example\n<title 1>Cook</> (Feb 2016 - Oct 2017)\n<title 2>Porter</>\nOpen 1990-2000."
    )
    assert [item.get_period() for item in career.positions] == [("2016-02", "2017-10"), ("", "")]


def test_header_has_no_academic_title_and_no_address_separator(parse_markup):
    career = parse_markup(
        "=== example\n<name>Dipl.-Ing. Jan Roth</>\n<location>Savassi - Belo Horizonte/MG</>\n"
    )
    assert (career.name, career.location) == ("Jan Roth", "Savassi, Belo Horizonte, MG")


@pytest.mark.parametrize(
    ("markup", "location"),
    [
        ("<section other>Contact</>\nChur\nreto@example.com", "Chur"),
        ("reto@example.com | Aarhus | 0101 234", "Aarhus"),
        ("<name>Florence</>\nflo@example.com\nSwitzerland", None),
        ("Name\nflo@example.com", None),
        ("<section references>Referees</>\nChur\nreto@example.com", None),
    ],
)
def test_town_that_the_model_missed_is_found_beside_the_email_address(parse_markup, markup, location):
    assert parse_markup(f"=== example\n{markup}\n").location == location


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (
            "<dates 1 2015/2015>2015</>\t<title 1>Clerk</>\n<dates 2 2017/2017>2017</>\t<employer 2>Acme</>",
            [("Clerk", "Acme", "2015", "2017")],
        ),
        (
            "<employer 1>Acme</>\tPresent\n<title 2>Clerk</>\t<dates 2 2015/2015>2015</>",
            [("Clerk", "Acme", "2015", None)],
        ),
        (
            "06/2017\t<title 1>Clerk</>, <employer 1>Acme</>\n01/2015\t• Posted invoices.",
            [("Clerk", "Acme", "2015-01", "2017-06")],
        ),
        (
            "<dates 1 2015/2015>2015</>\t<title 1>Clerk</>\n<dates 2 2017/2017>2017</>\t<title 2>Cook</>",
            [("Clerk", None, "2015", "2015"), ("Cook", None, "2017", "2017")],
        ),
    ],
    ids=["split group", "open end", "unlabelled dates", "two positions"],
)
def test_stacked_dates_are_one_range_of_one_position(parse_markup, lines, expected):
    positions = parse_markup(f"=== example\n{lines}\n").positions
    assert [(item.title, item.employer, item.dates.start, item.dates.end) for item in positions] == expected
