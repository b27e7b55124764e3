"""The packaged model on inputs that extractors commonly get wrong."""

import textwrap

import pytest

from talentgraph.ingest.documents import make_document
from talentgraph.nlp.encoders.phrase import PhraseEncoder
from talentgraph.nlp.extraction import Extractor
from talentgraph.nlp.tagging.tagger import Tagger
from talentgraph.records import Document, DocumentKind

CV = """\
Ines Marlowe
Data Engineer

Summary
Data engineer with eight years of experience in data modelling and project management, known for attention \
to detail and clear communication with people who do not write code.

Experience
Senior Data Engineer, Harrow Freight, 2019 - present
- Built pipelines in Python and Apache Airflow that load orders into Snowflake every hour, and set up CI/CD \
with Jenkins.
- Led the move from Microsoft SQL Server to Amazon Web Services, with infrastructure written in Terraform.

Education
BSc Computer Science, University of Leeds, 2015

Languages
Fluent English and Spanish, basic German

Skills
Machine learning
Data visualisation
Power BI
Docker
Problem solving
"""
FILLER = "The office was near the station, and there was a garden where lunch was served on warm days.\n"


@pytest.fixture(scope="module")
def extractor():
    return Extractor(Tagger(), PhraseEncoder.load())


@pytest.fixture
def extract_wordings(extractor):
    def extract(text, label, kind=DocumentKind.AD):
        [extraction] = extractor.extract([make_document(kind, "x", text)])
        text = extraction.document.text
        return [
            text[mention.start : mention.end]
            for mention in extraction.mentions
            if mention.entity.label == label
        ]

    return extract


@pytest.mark.parametrize("template", ["{}", "You have experience with {}.", "Skills: {}"])
@pytest.mark.parametrize(
    ("wording", "skills"),
    [
        ("C++, C# and .NET", ["C++", "C#", ".NET"]),
        ("F#, ASP.NET and Node.js", ["F#", "ASP.NET", "Node.js"]),
        ("IDS/IPS", ["IDS", "IPS"]),
        ("Java/Kotlin", ["Java", "Kotlin"]),
        ("C/C++", ["C", "C++"]),
        ("DNS/DHCP", ["DNS", "DHCP"]),
        ("CI/CD", ["CI/CD"]),
        ("TCP/IP", ["TCP/IP"]),
        ("PL/SQL", ["PL/SQL"]),
    ],
)
def test_punctuation_splits_lists_but_not_names(extract_wordings, template, wording, skills):
    assert extract_wordings(template.format(wording), "technical_skill") == skills


@pytest.mark.parametrize(
    "text",
    [
        "R&D budget",
        "Plan C",
        "go to market",
        "John R. Smith",
        "You will own the R&D budget and report to John R. Smith.",
        "If that fails, we have a Plan C.",
        "We go to market in spring.",
        "We have just closed our Series C.",
        "Interviews are held in Block C by Anna C. Reyes.",
        "You will go far with us.",
    ],
)
def test_letters_and_common_words_are_no_programming_language(extract_wordings, text):
    assert not {wording.lower() for wording in extract_wordings(text, "technical_skill")} & {
        "r",
        "c",
        "d",
        "go",
    }


@pytest.mark.parametrize(
    ("text", "skills"),
    [
        ("models in R and Go", {"R", "Go"}),
        ("You will build models in R and Go.", {"R", "Go"}),
        ("Our firmware is written in C and Rust.", {"C", "Rust"}),
    ],
)
def test_the_same_words_are_programming_languages_in_context(extract_wordings, text, skills):
    assert skills <= set(extract_wordings(text, "technical_skill"))


@pytest.mark.parametrize("text", ["lift 50lbs", "Must lift 50lbs, 23.5kg or 5'10\" ½ ×2 ™ \u200b İ ﬁ 𝔘."])
def test_units_and_unusual_characters_do_not_shift_offsets(extract_wordings, text):
    assert extract_wordings(f"{text}\n\nYou have experience with Excel.", "technical_skill")[-1] == "Excel"


@pytest.mark.parametrize("template", ["{} {}", "You hold a {} {}.", "Education\n{} {}, 2014"])
@pytest.mark.parametrize(
    ("level", "field"),
    [("BSc", "Computer Science"), ("MSc", "Marine Biology"), ("BA", "History"), ("PhD", "Chemistry")],
)
def test_education_level_and_field_are_separate_mentions(extract_wordings, template, level, field):
    text = template.format(level, field)
    assert (extract_wordings(text, "education_level"), extract_wordings(text, "field_of_study")) == (
        [level],
        [field],
    )


@pytest.mark.parametrize(
    "text",
    [
        "MS Office",
        "Scrum Master",
        "You know MS Office and MS Dynamics.",
        "We need a certified Scrum Master.",
        "You work with a high degree of care.",
        "Our office is in Cambridge, MA.",
    ],
)
def test_degree_homonym_is_not_an_education_level(extract_wordings, text):
    assert extract_wordings(text, "education_level") == []


@pytest.mark.parametrize(
    ("text", "languages"),
    [
        ("the German market", []),
        ("polish the UI", []),
        ("You will grow the German market and polish the UI.", []),
        ("We are a Swedish company with Japanese owners.", []),
        ("You serve the French market, so you speak French.", ["French"]),
        ("You speak Polish and German.", ["Polish", "German"]),
    ],
)
def test_nationality_adjective_is_not_a_language(extract_wordings, text, languages):
    assert extract_wordings(text, "language") == languages


@pytest.mark.parametrize("tool", ["Quorvex", "Blipstack", "zentrafy", "KVX-9", "Marrow Studio", "Fennel"])
def test_unknown_tool_is_a_skill(extract_wordings, tool):
    assert extract_wordings(f"You have experience with {tool}.", "technical_skill") == [tool]


@pytest.mark.parametrize("skill", ["U.S. GAAP", "U.K. payroll"])
def test_dotted_abbreviation_does_not_hide_a_skill(extract_wordings, skill):
    [wording] = extract_wordings(f"You have a strong knowledge of {skill}.", "technical_skill")
    assert wording.endswith(skill.split()[-1])


@pytest.mark.parametrize("template", ["We need someone who knows {}.", "Working knowledge of {}"])
@pytest.mark.parametrize("wording", ["U.K. GDPR", "UK GDPR", "EU GDPR"])
def test_a_regulation_is_one_entity_with_or_without_its_jurisdiction(extractor, template, wording):
    [ad] = extractor.extract([Document(DocumentKind.AD, "a", f"Clerk\n\n{template.format(wording)}")])
    assert [edge.entity.name for edge in ad.edges if edge.entity.label == "technical_skill"] == ["GDPR"]


def wrap_lines(text, width):
    return "\n".join(textwrap.fill(line, width) for line in text.splitlines())


@pytest.mark.parametrize(
    "text",
    [
        CV.upper(),
        wrap_lines(CV, 72),
        wrap_lines(CV, 40),
        wrap_lines(CV.upper(), 60),
        CV.replace("Education", FILLER * 400 + "Education"),
    ],
    ids=["capitals", "wrapped", "narrow", "both", "on its tenth page"],
)
def test_case_wrapping_and_length_do_not_change_the_entities(extractor, text):
    expected, actual = (
        {edge.entity.key for edge in item.edges}
        for item in extractor.extract([make_document(DocumentKind.CV, "x", item) for item in (CV, text)])
    )
    assert len(expected) > 20
    assert actual == expected


def test_one_skill_per_line_gives_separate_mentions(extract_wordings):
    assert extract_wordings(CV, "technical_skill", DocumentKind.CV)[-4:] == [
        "Machine learning",
        "Data visualisation",
        "Power BI",
        "Docker",
    ]


@pytest.mark.parametrize("case", [str, str.upper])
def test_dehyphenation_keeps_a_suspended_hyphen(case):
    text = make_document(
        DocumentKind.CV, "x", case("Project man-\nagement, pre-\nand post-operative care")
    ).text
    assert text == case("Project management, pre-\nand post-operative care")
