import pytest

from talentgraph.records import PROFICIENCY_LEVELS
from tests.nlp.parsing.markup import assert_needs, parse_marked_ad, parse_marked_cv, read_marked_sentences


@pytest.mark.parametrize("marked", read_marked_sentences("cv_wordings.txt"))
def test_only_a_denied_mention_is_not_needed(marked):
    assert_needs(*parse_marked_cv(marked))


@pytest.mark.parametrize(
    ("marked", "years"),
    [("[t:Chef] with eight years of experience.", 8), ("A 34 years old [t:Chef] with experience.", None)],
)
def test_stated_years_of_experience(marked, years):
    assert parse_marked_cv(marked)[0].facts.years == years


@pytest.mark.parametrize("parse", [parse_marked_ad, parse_marked_cv])
@pytest.mark.parametrize(
    "marked",
    [
        "[l:English|native] (native), [l:German|advanced] (B2), [l:French]",
        "Fluent in [l:German|fluent] and [l:French|fluent], basic [l:Thai|basic]",
        "Native [l:English|native] fluent [l:German|fluent]",
        "[l:English|native] native, [l:German|basic] basic",
        "[l:English|native] - mother tongue\n[l:Dutch|intermediate]: conversational",
        "[l:English|native]\nNative\n[l:German|basic]\nA2",
        "Native [l:English|native]\nBasic [l:German|basic]",
        "[l:English|fluent] and [l:Polish|fluent] (fluent)",
        "[l:German|fluent] at C1 level or above",
        "[l:German|fluent]: advanced (C1)",
        "Excellent written and spoken [l:English|fluent]",
        "A native speaker of [l:Urdu|native] who speaks [l:Hindi|fluent] fluently",
        "[l:Spanish|intermediate] (limited working proficiency)",
        "Speaks [l:Spanish] and good with people",
        "Advanced [Excel], [l:Spanish]",
        "[l:Spanish]\nProfessional Experience",
    ],
)
def test_a_language_keeps_its_stated_proficiency(parse, marked):
    extraction, expected = parse(marked)
    assert [mention.proficiency for mention in extraction.mentions] == expected
    assert set(expected) <= {*PROFICIENCY_LEVELS, None}
