import random

import pytest

from talentgraph.text.sentences import MAX_SENTENCE_CHARACTERS, find_enclosing_sentence, find_sentence_spans

WRAPPED = (
    "The successful candidate will teach undergraduate courses in the\n"
    "department and will hold a doctorate in Physics or in Computer\n"
    "Science by the start of the autumn term, together with a record\n"
    "of research."
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Python or R. Go is a plus! Why? Because.", ["Python or R.", "Go is a plus!", "Why?", "Because."]),
        (
            "A B.S. Physics, e.g. Optics. We use Node.js. Go too.",
            ["A B.S. Physics, e.g. Optics.", "We use Node.js.", "Go too."],
        ),
        ("Needs a Ph.D. Experience helps.", ["Needs a Ph.D.", "Experience helps."]),
        ("Skills:\r\n- Python\r\n* SQL\r\n1. Go\r\nRust", ["Skills:", "Python", "SQL", "Go", "Rust"]),
        ("python\nsql\ndocker", ["python", "sql", "docker"]),
        (
            "Duties: • Filing • Typing   Skills: 1. Excel; 2. Word",
            ["Duties:", "Filing", "Typing", "Skills:", "Excel;", "Word"],
        ),
        (f"{WRAPPED}\nTravel\nDriving", [WRAPPED, "Travel", "Driving"]),
        ("Experience with\nJava", ["Experience with\nJava"]),
        (" \n\n", []),
    ],
)
def test_sentences_and_list_items(text, expected):
    assert [text[start:end] for start, end in find_sentence_spans(text)] == expected


def test_enclosing_sentence_in_a_long_text():
    text = "Filler words here. " * 500 + "Built pipelines in Python daily. " + "More words. " * 500
    offset = text.index("Python")
    start, end = find_enclosing_sentence(text, offset, offset + 6)
    assert text[start:end] == "Built pipelines in Python daily."


def test_spans_are_ordered_bounded_and_complete():
    rng = random.Random(0)
    pieces = ["word", "Word", " ", "  ", "\n", ". ", "•", "- ", "1. ", ":", "e.g.", "x" * 900]
    for _ in range(300):
        text = "".join(rng.choices(pieces, k=30))
        spans = find_sentence_spans(text)
        boundaries = [boundary for sentence in spans for boundary in sentence]
        assert boundaries == sorted(boundaries)
        assert all(0 < end - start <= MAX_SENTENCE_CHARACTERS for start, end in spans)
        assert sum(text[start:end].count("x") for start, end in spans) == text.count("x")
        offset = rng.randrange(len(text))
        start, end = find_enclosing_sentence(text, offset, offset + 1)
        assert start <= offset < end
