import pytest

from talentgraph.nlp.parsing.clause_bounds import align_to_phrases, trim_clause


@pytest.mark.parametrize(
    ("text", "wordings", "expected"),
    [
        (
            "Deliver a premium customer experience, daily.",
            ["Deliver a premium"],
            ["Deliver a premium customer experience"],
        ),
        ("Proficiency with Excel is needed.", ["Proficiency with"], ["Proficiency with Excel"]),
        ("A numerate degree required.", ["A", "numerate degree"], ["numerate degree"]),
        ("You have 2+ years running a bar.", ["running a bar"], ["2+ years running a bar"]),
        ("5+ years of experience.", ["5+ years of experience"], ["5+ years of experience"]),
        ("A proven track record.", ["proven track record"], []),
        ("Deep expertise, ideally.", ["Deep expertise"], []),
    ],
)
def test_spans_are_aligned_to_phrases(text, wordings, expected):
    spans = [(text.index(wording), text.index(wording) + len(wording)) for wording in wordings]
    aligned = align_to_phrases(text, (0, len(text)), spans)
    assert [trim_clause(text[start:end]) for start, end in aligned] == expected


@pytest.mark.parametrize(
    "wording",
    [
        "RN licence 2)",
        "RN licence is required.",
        "RN licence (current",
        "RN licence)",
        "RN licence issued by",
    ],
)
def test_a_clause_is_trimmed(wording):
    assert trim_clause(wording) == "RN licence"
