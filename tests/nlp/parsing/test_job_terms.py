import pytest

from tests.nlp.parsing.markup import parse_marked_ad


def extract_facts(marked, title="Clerk", **fields):
    return parse_marked_ad(f"{title}\n{marked}", title=title, fields=fields)[0].facts.to_properties()


def test_an_ad_that_states_nothing_has_no_facts():
    assert extract_facts("You will file papers for senior managers and review contracts.") == {}


@pytest.mark.parametrize(
    ("title", "seniority"),
    [
        ("Sr. Data Analyst", "senior"),
        ("Junior Accountant", "junior"),
        ("Graduate Engineer", "junior"),
        ("Mid-level Developer", "mid"),
        ("Staff Software Engineer", "lead"),
        ("Marketing Intern", "intern"),
        ("Head of Sales", "executive"),
        ("Working Student Accounting", "intern"),
        ("Senior Finance Manager", "senior"),
        ("Assistant Manager", "lead"),
        ("Finance Manager", None),
        ("Staff Nurse", None),
        ("Lead Generation Specialist", None),
        ("Internal Auditor", None),
        ("Executive Assistant to the CEO", None),
    ],
)
def test_seniority_comes_from_the_title(title, seniority):
    assert extract_facts("", title).get("seniority") == seniority


@pytest.mark.parametrize(
    ("marked", "name", "value"),
    [
        ("This is an entry-level position.", "seniority", "junior"),
        ("Seniority: Senior", "seniority", "senior"),
        ("5+ years of experience", "years", 5),
        ("At least three (3) years' relevant work experience.", "years", 3),
        ("3–5 yrs in [payroll]", "years", 3),
        ("Minimum 2 years [Python].", "years", 2),
        ("Experience: 4 years", "years", 4),
        ("You have been a [t:Nurse] for at least 2 years.", "years", 2),
        ("18 months of experience", "years", 1.5),
        ("2 years of [SQL].\n6 years of experience overall.", "years", 6),
        ("5 years of experience, including 2 years of [SQL].", "years", 5),
        ("3 years of experience required, 5 years preferred.", "years", 3),
        ("2 years of experience.\nNice to have:\n8 years of experience", "years", 2),
        ("1. A [e:BSc] and two years of experience; or\n2. Six years of experience.", "years", 2),
        ("We have 20 years of experience.", "years", None),
        ("You must be 18 years of age.", "years", None),
        ("A four-year degree and experience.", "years", None),
        ("This is a full-time position.", "contract", "full_time"),
        ("Part time, 20 hours a week", "contract", "part_time"),
        ("A 12-month fixed-term contract.", "contract", "temporary"),
        ("This is a 6 month contract role.", "contract", "contract"),
        ("Job type: Permanent", "contract", "full_time"),
        ("Two years of full-time experience.", "contract", None),
        ("Negotiate each contract.", "contract", None),
        ("This role is fully remote.", "remote", "remote"),
        ("Location: Remote (UK)", "remote", "remote"),
        ("Hybrid, Leeds", "remote", "hybrid"),
        ("You will be in the office three days a week.", "remote", "hybrid"),
        ("This is not a remote position.", "remote", "onsite"),
        ("The job is on-site in Leeds.", "remote", "onsite"),
        ("Build hybrid cloud systems for remote sensing.", "remote", None),
        ("You will teach online, hybrid and in-person courses.", "remote", None),
        ("3+ years of [writing] experience, ideally for doctors.", "years", 3),
        ("We have on-site parking.", "remote", None),
        ("You assemble furniture.\nPerks\nWork from anywhere for three weeks a year.", "remote", None),
        ("Drawing on 15 years of experience in retail, our firm runs nine shops.", "years", None),
        ("Salary: £32,000 - £38,500 per year", "pay", "£32,000 - £38,500 per year"),
        ("Benefits\n- Salary CHF 90,000 - 110,000 per year", "pay", "CHF 90,000 - 110,000 per year"),
        ("Salary: CHF 90'000 - 110'000", "pay", "CHF 90'000 - 110'000"),
        ("PLN 18 000 - 24 000 per month", "pay", "PLN 18 000 - 24 000 per month"),
        ("Benefits\n- CHF 900 per year for courses", "pay", None),
        ("We have raised $30 million.", "pay", None),
        ("Location: Austin, TX", "place", "Austin, TX"),
        ("The role is based in Milton Keynes.", "place", "Milton Keynes"),
        ("Acme | Berlin, Germany | Full-time", "place", "Berlin, Germany"),
        ("Location: Remote", "place", None),
    ],
)
def test_facts_come_from_the_text(marked, name, value):
    assert extract_facts(marked).get(name) == value


def test_source_fields_override_the_text():
    text = "Location: Leeds\nThis is a full-time position, on-site."
    actual = extract_facts(text, location="York", employment_type="PartTime", remote=True)
    assert actual == {"place": "York", "contract": "part_time", "remote": "remote"}
