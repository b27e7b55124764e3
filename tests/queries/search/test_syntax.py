import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from talentgraph.errors import InputError
from talentgraph.queries.search.syntax import And, Not, Or, Term, parse_search_query

A, B, C = Term("ada"), Term("bash"), Term("c")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ada OR bash AND c", Or((A, And((B, C))))),
        ("(ada or bash) and c", And((Or((A, B)), C))),
        ("NOT ada AND bash", And((Not(A), B))),
        ("ada NOT bash", And((A, Not(B)))),
        ("ada -bash", And((A, Not(B)))),
        ("ada && (bash||c)", And((A, Or((B, C))))),
        ("ada bash", Or((Term("ada bash"), And((A, B))))),
        ('"ada  AND bash"', Term("ada AND bash")),
        ("“ada bash”\u00a0OR\n'c'", Or((Term("ada bash"), C))),
        ("\ufeffﬁnanc*", Term("financ", is_prefix=True)),
        ('Employer:"ada bash" c', And((Term("ada bash", field="employer"), C))),
        ("title:(ada OR -c)", Or((Term("ada", field="title"), Not(Term("c", field="title"))))),
        ("subtitle:ada", Term("subtitle:ada")),
        *[(name, Term(name)) for name in ["C++", "C#", ".NET", "R&D", "CI/CD", "e-commerce", "bachelor's"]],
    ],
)
def test_grammar(text, expected):
    assert parse_search_query(text) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("python AND", r"character 11 \(the end\): a term is missing"),
        ("python AND OR java", r"character 12 \('OR'\): a term is missing"),
        ("sql AND (python OR r", "character 9 .*bracket is never closed"),
        ("python) AND sql", "character 7 .*never opened"),
        ('sql "data science', "character 5 .*quote is never closed"),
        ("()", "character 2 .*a term is missing"),
        ('sql OR ""', "character 8 .*needs a letter"),
        ("school:", r"character 8 \(the end\): a term is missing"),
        ("title:" * 500 + "a", "nest"),
        ("py*hon", "may only end"),
        ("  ", "empty"),
        ("(" * 500 + "a", "nest"),
        ("NOT " * 500 + "a", "nest"),
        ("a " * 3000, "4000 characters"),
    ],
    ids=lambda value: value[:24],
)
def test_a_syntax_error_states_its_position(text, message):
    with pytest.raises(InputError, match=message):
        parse_search_query(text)


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from([*"()\"'-*,|&é ", "AND ", "OR ", "NOT ", "java", "C#", "title:"])).map("".join)
)
def test_any_text_is_parsed_or_rejected(text):
    try:
        assert isinstance(parse_search_query(text), Term | Not | And | Or)
    except InputError as error:
        assert str(error).startswith("The search")
