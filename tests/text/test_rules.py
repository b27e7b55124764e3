import pytest

from talentgraph.text.headings import CvSection, is_cv_heading, parse_cv_heading
from talentgraph.text.line_breaks import ends_mid_phrase
from talentgraph.text.workplace import parse_remote_field


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Clinical Experience", CvSection.WORK),
        ("## Education and training", CvSection.EDUCATION),
        ("Relevant skills: SQL", CvSection.SKILLS),
        ("Referees", CvSection.REFERENCES),
        ("TOOLS", CvSection.HIGHLIGHTS),
        ("development", None),
        ("Experience with SQL", None),
    ],
)
def test_parse_heading(line, expected):
    assert parse_cv_heading(line) is expected


def test_label_with_content_is_not_a_whole_heading():
    assert (is_cv_heading("Skills:"), is_cv_heading("Skills: SQL")) == (True, False)


@pytest.mark.parametrize("line", ["Python and", "SQL,", "HTML/", "cross-", "2019 –", "We need no"])
def test_line_ends_mid_phrase(line):
    assert ends_mid_phrase(line)


@pytest.mark.parametrize("line", ["Portland, OR", "Grade A", "example.org/ana/", "hands-on", "example.in"])
def test_line_is_complete(line):
    assert not ends_mid_phrase(line)


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("Y", True),
        ("TELECOMMUTE", True),
        ("Fully remote", True),
        ("Hybrid remote", "hybrid"),
        ("OnSite", "onsite"),
        ("Not remote", "onsite"),
        (False, False),
        ("unspecified", None),
    ],
)
def test_parse_remote_field(value, expected):
    assert parse_remote_field(value) == expected
