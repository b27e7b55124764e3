import re

import numpy as np
import pytest

from talentgraph.nlp.structure.decoding import assign_spans_to_entries, decode_and_extend_spans
from talentgraph.nlp.structure.labels import LABELS

TAGS = ["O", *(f"{prefix}-{label}" for label in LABELS for prefix in "BI")]


@pytest.mark.parametrize(
    ("text", "tags", "expected"),
    [
        ("Ana Silva", ["B-name", "O I-name"], ["Ana Silva"]),
        ("Acme Foods", ["B-employer", "B-job_location I-employer"], ["Acme Foods"]),
        ("Acme Leeds", ["B-employer", "B-job_location"], ["Acme", "Leeds"]),
        ("Acme foods", ["B-employer", "O I-employer"], ["Acme"]),
        ("Acme\tFoods", ["B-employer", "O I-employer"], ["Acme"]),
        ("ESB – Reutlingen", ["B-school", "O", "B-school"], ["ESB – Reutlingen"]),
        ("Yale, Duke", ["B-school", "O", "B-school"], ["Yale", "Duke"]),
        ("Soho, London", ["B-location", "O", "B-location"], ["Soho, London"]),
        ("Acme logo", ["B-employer", "I-employer"], ["Acme"]),
        ("(Civil)", ["O", "B-field", "I-field"], ["Civil"]),
        ("[", ["B-name"], []),
        ("", [], []),
    ],
)
def test_spans_cover_whole_values(text, tags, expected):
    """Each item of `tags` has a word's most probable tag, and optionally the second."""
    words = [match.span() for match in re.finditer(r"\w+|\S", text)]
    probabilities = np.full((len(words), len(TAGS)), 1e-4, np.float32)
    for row, ranked_tags in zip(probabilities, tags, strict=True):
        for tag, probability in zip(ranked_tags.split(), (0.8, 0.2), strict=False):
            row[TAGS.index(tag)] = probability
    spans = decode_and_extend_spans(text, words, np.log(probabilities))
    assert [text[span.start : span.end] for span in spans] == expected


def test_repeated_title_starts_a_group_despite_negative_odds():
    labels = ["title", "dates", "title", "dates"]
    assert assign_spans_to_entries(labels, [5.0, -5.0, -1.0, -5.0]) == [1, 1, 2, 2]
    assert assign_spans_to_entries([], []) == []
