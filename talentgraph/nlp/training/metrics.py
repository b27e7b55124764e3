"""Span metrics: exact match, and the thesis's three relaxed measures."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TypedDict

from talentgraph.nlp.tagging.decoding import find_overlapping_words
from talentgraph.nlp.tagging.windows import Offsets
from talentgraph.nlp.training.examples import Example
from talentgraph.records import Span

MICRO = "micro"


class LabelMetrics(TypedDict):
    """Percentages. `precision`, `recall` and `f1` are of exact spans; the rest are relaxed F1 scores."""

    label: str
    precision: float
    recall: float
    f1: float
    token: float
    """Word-level F1."""
    half_span: float
    """A span counts if the other side gives half of its words the same label."""
    one_token: float
    """A span counts if the other side gives one of its words the same label."""
    spans: int


MatchCounts = Counter[tuple[str, str]]
"""Counts keyed by label and kind of match."""


def compute_metrics(gold: Sequence[Example], predicted: Sequence[Sequence[Span]]) -> list[LabelMetrics]:
    """Return the metrics of each label, followed by their micro average."""
    gold_counts: MatchCounts = Counter()
    predicted_counts: MatchCounts = Counter()
    for example, spans in zip(gold, predicted, strict=True):
        words = example.words
        gold_counts.update(_enumerate_match_types(example.spans, spans, words))
        predicted_counts.update(_enumerate_match_types(spans, example.spans, words))
    labels = sorted({label for label, _ in gold_counts + predicted_counts})
    return [
        _compute_label_metrics(name, scored_labels, gold_counts, predicted_counts)
        for name, scored_labels in [*((label, [label]) for label in labels), (MICRO, labels)]
    ]


def _enumerate_match_types(
    spans: Sequence[Span], reference_spans: Sequence[Span], words: Offsets
) -> Iterator[tuple[str, str]]:
    reference_words = {
        (index, span.label) for span in reference_spans for index in find_overlapping_words(words, span)
    }
    for span in spans:
        word_matches = [
            (index, span.label) in reference_words for index in find_overlapping_words(words, span)
        ]
        counts = {
            "spans": 1,
            "exact": span in reference_spans,
            "words": len(word_matches),
            "token": sum(word_matches),
            "half": any(word_matches) and 2 * sum(word_matches) >= len(word_matches),
            "one": any(word_matches),
        }
        yield from ((span.label, name) for name, count in counts.items() for _ in range(count))


def _compute_label_metrics(
    name: str, labels: Sequence[str], gold_counts: MatchCounts, predicted_counts: MatchCounts
) -> LabelMetrics:
    def compute_percentage(counts: MatchCounts, numerator: str, denominator: str) -> float:
        return (
            100
            * sum(counts[label, numerator] for label in labels)
            / max(1, sum(counts[label, denominator] for label in labels))
        )

    def compute_f1(numerator: str, denominator: str = "spans") -> float:
        precision, recall = (
            compute_percentage(predicted_counts, numerator, denominator),
            compute_percentage(gold_counts, numerator, denominator),
        )
        return round(2 * precision * recall / (precision + recall or 1), 2)

    return LabelMetrics(
        label=name,
        precision=round(compute_percentage(predicted_counts, "exact", "spans"), 2),
        recall=round(compute_percentage(gold_counts, "exact", "spans"), 2),
        f1=compute_f1("exact"),
        token=compute_f1("token", "words"),
        half_span=compute_f1("half"),
        one_token=compute_f1("one"),
        spans=sum(gold_counts[label, "spans"] for label in labels),
    )
