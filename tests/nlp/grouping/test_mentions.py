import re

import pytest

from talentgraph.nlp.grouping import group_spans
from talentgraph.records import Span


def group_marked_spans(marked, label="technical_skill"):
    """Return the text, and the mentions of the spans that square brackets mark in it."""
    matches = list(re.finditer(r"\[(.*?)\]", marked, re.DOTALL))
    spans = [
        Span(match.start() - 2 * index, match.end() - 2 * index - 2, label)
        for index, match in enumerate(matches)
    ]
    text = re.sub(r"[\[\]]", "", marked)
    return text, group_spans(text, spans)


def list_entity_names(marked, label="technical_skill"):
    return [mention.entity.name for mention in group_marked_spans(marked, label)[1]]


@pytest.mark.parametrize(
    "marked",
    [
        "Own our [dock scheduling system] ([DSS]). You know the [DSS] well.",
        "[DSS] users wanted. The [DSS] ([Dock Scheduling System]) is ours.",
        "We built a dock scheduling\nsystem (DSS). Run the [DSS] and other [DSSs].",
        'A [dock scheduling system] ("DSS") books trucks; the [D.S.S.] is old.',
    ],
)
def test_an_abbreviation_means_what_the_document_defines(marked):
    assert set(list_entity_names(marked)) == {"Dock scheduling system"}


def test_a_definition_holds_in_its_own_document_only():
    assert (
        list_entity_names("An [automated weather station] ([AWS]). Service each [AWS].")
        == ["Automated weather station"] * 3
    )
    assert list_entity_names("Deploy to [AWS].") == ["AWS"]


def test_reworded_long_form_resolves_to_the_default_entity():
    assert (
        list_entity_names("[Standard Operational Procedures] ([SOP])")
        == ["Standard operating procedures"] * 2
    )


@pytest.mark.parametrize(
    "marked",
    ["[statistical analysis] ([SAS])", "[databases] ([SQL])", "[spreadsheets] ([Excel])", "[ERP] ([SAP])"],
)
def test_an_example_in_brackets_defines_nothing(marked):
    assert len(set(list_entity_names(marked))) == 2


@pytest.mark.parametrize(
    ("marked", "name"),
    [
        ("Cut [CPA] and raised ROAS.", "Cost per acquisition"),
        ("A [CPA] who knows GAAP.", "CPA"),
        ("Trials run to ICH and [GCP].", "Good Clinical Practice"),
        ("Terraform on [GCP].", "Google Cloud"),
        ("Posted [AR] to the ledger.", "Accounts receivable"),
        ("Built [AR] games in Unity.", "Augmented reality"),
        ("Knows [AR].", "AR"),
    ],
)
def test_the_document_picks_the_sense_of_an_ambiguous_abbreviation(marked, name):
    assert list_entity_names(marked) == [name]


def test_list_in_one_span_is_split_at_the_right_offsets():
    text, grouped = group_marked_spans(
        "Wrote [C/C++], [HTML, CSS and JS], [CI/CD] and [sales and marketing]."
    )
    wordings = [text[mention.start : mention.end] for mention in grouped]
    assert wordings == ["C", "C++", "HTML", "CSS", "JS", "CI/CD", "sales and marketing"]


def test_a_span_that_names_nothing_is_dropped():
    assert list_entity_names("[•] [and] [x] [12] [R] [1099]") == ["R", "1099"]
    assert list_entity_names("[High] [BSc]", "education_level") == ["Bachelor's degree"]
