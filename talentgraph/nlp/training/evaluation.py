"""Evaluates a model on a labelled file."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from more_itertools import chunked

from talentgraph.errors import InputError
from talentgraph.nlp.tagging.span_model import SpanModel
from talentgraph.nlp.training.corpus_reader import read_corpus
from talentgraph.nlp.training.corpus_writer import check_output_path, write_examples
from talentgraph.nlp.training.examples import Corpus, Example, parse_tag_sequence
from talentgraph.nlp.training.metrics import LabelMetrics, compute_metrics
from talentgraph.progress import Progress, ignore_progress
from talentgraph.records import Span

BATCH_SIZE = 1024


def evaluate_file(
    model: SpanModel, path: Path, predictions_path: Path | None = None, progress: Progress = ignore_progress
) -> list[LabelMetrics]:
    corpus = read_test_corpus(path, model.scheme.labels)
    if predictions_path:
        check_output_path(predictions_path, path)
    predicted = predict_spans(model, corpus, progress)
    if predictions_path:
        tagged = (
            replace(example, spans=tuple(spans))
            for example, spans in zip(corpus.examples, predicted, strict=True)
        )
        write_examples(predictions_path, corpus, tagged)
    return compute_metrics(corpus.examples, predicted)


def evaluate_corpus(model: SpanModel, corpus: Corpus) -> list[LabelMetrics]:
    return compute_metrics(corpus.examples, predict_spans(model, corpus))


def read_test_corpus(path: Path, model_labels: Iterable[str]) -> Corpus:
    known_labels = set(model_labels)
    corpus = read_corpus(path, known_labels)
    if any("augmented" in example.row for example in corpus.examples):
        raise InputError(
            "augmented_test_corpus",
            "{path} holds augmented examples, which are for training only. Evaluate on original examples.",
            path=path,
        )
    if corpus.labels and not corpus.labels & known_labels:
        raise InputError(
            "no_shared_labels",
            "The model has none of the labels in {path} ({corpus_labels}). Its labels are {model_labels}.",
            path=path,
            corpus_labels=", ".join(sorted(corpus.labels)),
            model_labels=", ".join(sorted(known_labels)),
        )
    return corpus


def predict_spans(model: SpanModel, corpus: Corpus, progress: Progress = ignore_progress) -> list[list[Span]]:
    """Return the spans of each example, from the heads that have the labels of `corpus`."""
    heads = model.scheme.select_heads_with_labels(corpus.labels)
    predicted: list[list[Span]] = [[] for _ in corpus.examples]
    with progress("Tagging", len(predicted) * len(heads)) as advance:
        for head in heads:
            for batch in chunked(zip(corpus.examples, predicted, strict=True), BATCH_SIZE):
                tagged = model.stream_spans([example.text for example, _ in batch], head)
                for (example, example_spans), spans in zip(batch, tagged, strict=True):
                    example_spans.extend(_align_to_tokens(example, spans))
                    advance(1)
    return predicted


def _align_to_tokens(example: Example, spans: list[Span]) -> list[Span]:
    """Expand `spans` to whole tokens if the file has its own tokenization."""
    if not example.tokens or not spans:
        return spans
    tags = replace(example, spans=tuple(spans)).to_bio_tags(tuple({span.label for span in spans}))
    return parse_tag_sequence(tags, example.tokens)
