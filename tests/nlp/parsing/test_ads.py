import pytest

from tests.nlp.parsing.markup import assert_needs, parse_marked_ad, read_marked_sentences


@pytest.mark.parametrize("marked", read_marked_sentences("ad_wordings.txt"))
def test_wording_gives_the_need(marked):
    assert_needs(*parse_marked_ad(marked))


@pytest.mark.parametrize("style", ["{}", "{}:", "## {}", "**{}**", "🚀 {}"])
@pytest.mark.parametrize("case", [str, str.upper, str.lower])
@pytest.mark.parametrize(
    ("heading", "mark"),
    [
        ("Nice to have", "p"),
        ("Preferred Qualifications", "p"),
        ("Desirable", "p"),
        ("Bonus points", "p"),
        ("Not required, but a plus", "p"),
        ("What would make you stand out", "p"),
        ("What we offer", "n"),
        ("Benefits", "n"),
        ("About Acme", "n"),
        ("How to apply", "n"),
        ("What you don't need", "n"),
    ],
)
def test_a_heading_governs_its_section(heading, mark, case, style):
    heading = style.format(case(heading))
    text = f"Requirements\n- [Python]\n\n{heading}\n- [Go|{mark}]\n- [Rust|{mark}]\n\nWhat you'll do\n- [SQL]"
    assert_needs(*parse_marked_ad(text))


@pytest.mark.parametrize(
    "marked",
    [
        "Nice to have: [Go|p]\nYou will write [Python].",
        "Benefits: [l:German|n] classes, a gym.\n[Python] and [SQL] every day.",
        "About us: we sell [Java|n] tools. Requirements: [Python]. Nice to have: [Go|p]. Benefits: [yoga|n].",
        "About us\nWe have deep expertise in [Java|n]. Our ability to use [SAP|n] is famous.",
        "Benefits\n\nGym\n\nAbility to take [l:Spanish|n] lessons\n\nYou must know [Python].",
        "Requirements\n[Python]\nBonus (But Not Required)\n[Go|p]\nWe Prefer If You Have:\n[Zig|p]",
        "About Acme\nWe sell [Java|n].\n✅ WHAT YOU’LL DO\n - Write [SQL]",
        "Requirements\n- [e:GED] required\n- Tutoring, or 2 years of other experience",
        "Duties\nRuns [outreach] and reviews affirmative action plans.",
        "Preferred:\nEducation:\n[e:MSc|p]\nSkills:\n[Go|p]",
        "Nice to have\n- [Go|p]\n\nSkills\n- [Python]",
        "Nice to have\n- [Go|p]\n- [Python] is required",
        "Requirements\n- [Python]\n- [Go|p] is a plus\n- [SQL]\n- Bonus: [Zig|p]\n- [Git]",
        "Requirements\n- [Benefits administration]\n- [Compensation]\n- [Python]",
        "Requirements\n- [Python]\nGo preferred\n- [SQL]",
        "Requirements\n[Python]\nHelpful attitude\n[SQL]",
        "About us\nOur product runs [payroll|n].\nWe are looking for someone with [SQL].\n[Python] too.",
        "Benefits\n- You will learn [l:Spanish|n]\n\nSKILLS YOU SHOULD HODL\n- [Python]",
        "DUTIES:  • Run [payroll]  PREFERRED SKILLS:  • [Go|p]  • [Zig|p]  TO APPLY:  Write in [Word|n]",
        "Applicants who have used a wide range of tools such as\n"
        "[Terraform|p] in production over several years are\npreferred.",
        "This position is open to recent graduates, and no\n[Java|n] is needed.",
    ],
)
def test_section_boundaries_limit_the_need(marked):
    assert_needs(*parse_marked_ad(marked))


def test_the_ads_own_title_is_required_whatever_it_looks_like():
    title = "Benefits Manager, Compensation"
    assert_needs(*parse_marked_ad("[t:Benefits Manager], [Compensation]\n[Excel] every day.", title=title))


@pytest.mark.parametrize(
    "marked",
    [
        "[Python|a] or [R|a]",
        "Either [Python|a] or [R|a], and [SQL].",
        "[SQL] and [Python|a] or [R|a].",
        "[Python|a] or [R|a], [SQL], [Excel]",
        "[Python|a], [Java|a], or [Go|a]",
        "[Python|a] and/or [R|a]",
        "[Python|a], Untagged or [R|a]",
        "[Python], [SQL] and [Excel]",
        "[HTML]/[CSS]",
        "[e:BSc|a]/[e:MSc|a] in [f:Physics|b] or [f:Maths|b]",
        "A [e:BSc|a] or an [e:MSc|a] degree in [f:Physics|b], [f:Maths|b] or a related field",
        "A [e:BSc] in [f:Physics|a], [f:Maths|a], or a related field",
        "A [e:BSc|a] and four years; or\nan [e:MSc|a] and two.",
        "Tools such as [Airflow|a], [Dagster|a] or [Prefect|a].",
        "[BI tools|a] (e.g. [Tableau|a], [Looker|a]) and [SQL].",
        "At least one of [Java|a], [Go|a], [Rust|a].",
        "[Amazon Web Services|a] ([AWS|a]) or [Azure|a]",
        "[Python|a] (preferred) or [Java|a]",
        "Experience with [Python|a] or with [R|a].\n[AWS|b] or [Azure|b].",
        "One of the following:\n- [Java|a]\n- [Go|a]\n\nAlso [SQL].",
        "[Python] for two or more years and [SQL]",
        "No [Java] or [Scala] needed.",
    ],
)
def test_alternatives_share_a_choice(marked):
    extraction, expected = parse_marked_ad(marked)
    letters = {None: None, 0: "a", 1: "b"}
    assert [letters[mention.choice] for mention in extraction.mentions] == expected
