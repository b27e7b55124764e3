import random

import pytest
from seqeval.metrics import classification_report

from talentgraph.nlp.training.examples import build_example_from_tokens
from talentgraph.nlp.training.metrics import compute_metrics


def make_example(tags):
    return build_example_from_tokens(["word"] * len(tags), [tags], {})


def test_exact_scores_agree_with_seqeval():
    rng = random.Random(0)
    gold, predicted = (
        [rng.choices(["O", "B-A", "I-A", "B-Z", "I-Z"], k=6) for _ in range(200)] for _ in "ab"
    )
    expected = classification_report(gold, predicted, output_dict=True)
    actual = compute_metrics(list(map(make_example, gold)), [make_example(tags).spans for tags in predicted])
    for score, name in zip(actual, ["A", "Z", "micro avg"], strict=True):
        expected_values = [100 * expected[name][measure] for measure in ("precision", "recall", "f1-score")]
        assert [score["precision"], score["recall"], score["f1"]] == pytest.approx(expected_values, abs=0.01)
        assert score["spans"] == expected[name]["support"]


def test_relaxed_measures():
    # Of four spans, one is found exactly, one by half, one by one word of three, and one as another label.
    gold = make_example(["B-A", "O", "B-A", "I-A", "O", "B-A", "I-A", "I-A", "O", "B-A"])
    predicted = make_example(["B-A", "O", "B-A", "O", "O", "B-A", "O", "O", "O", "B-Z"])
    label_a, label_z, micro = compute_metrics([gold], [predicted.spans])
    measures = ("f1", "token", "half_span", "one_token")
    assert [label_a[name] for name in measures] == [28.57, 60, 66.67, 85.71]
    assert [label_z[name] for name in measures] == [0, 0, 0, 0]
    assert [micro[name] for name in measures] == [25, 54.55, 60, 75]
