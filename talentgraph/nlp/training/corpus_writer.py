"""Writes examples in the format that they were read from, and tagged documents for Prodigy."""

import gzip
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from statistics import fmean
from typing import Any

from talentgraph.errors import InputError
from talentgraph.nlp.tagging.decoding import HeadLabels, find_overlapping_words
from talentgraph.nlp.training.corpus_reader import LAYER_PREFIX
from talentgraph.nlp.training.examples import Corpus, Example
from talentgraph.records import Extraction, Span


def check_output_path(output_path: Path, input_path: Path) -> None:
    """Raise an error if `output_path` is unwritable or is `input_path`, so that a long run fails early."""
    if output_path.is_dir() or not output_path.parent.is_dir():
        raise InputError(
            "corpus_output_invalid",
            "{path} cannot be written. Name a file in an existing directory.",
            path=output_path,
        )
    if output_path.exists() and output_path.samefile(input_path):
        raise InputError(
            "corpus_output_is_input",
            "That would overwrite the labels in {path}. Name another file.",
            path=input_path,
        )


def write_examples(output_path: Path, corpus: Corpus, examples: Iterable[Example]) -> None:
    def restore_spelling(label: str) -> str:
        return corpus.label_spellings.get(label, label)

    layers = {name: tuple(map(restore_spelling, labels)) for name, labels in corpus.layers.items()}
    examples = [
        replace(
            example, spans=tuple(replace(span, label=restore_spelling(span.label)) for span in example.spans)
        )
        for example in examples
    ]
    if len(layers) == 1 and corpus.format == "conll":
        # A model may predict labels that the file does not use.
        layers = dict.fromkeys(layers, tuple({span.label for example in examples for span in example.spans}))
    if corpus.format == "conll":
        lines = list(_to_conll_lines(examples, layers))
    elif corpus.format == "skillspan":
        lines = [json.dumps(_to_skillspan_row(example, layers)) for example in examples]
    else:
        lines = [json.dumps(to_span_row(example)) for example in examples]
    content = "".join(f"{line}\n" for line in lines).encode()
    output_path.write_bytes(gzip.compress(content) if output_path.suffix == ".gz" else content)


def to_span_row(example: Example) -> dict[str, Any]:
    text, tokens = example.text, example.tokens
    spans: list[dict[str, Any]] = [
        {"start": span.start, "end": span.end, "label": span.label} for span in example.spans
    ]
    row = {**example.row, "text": text, "spans": spans}
    if tokens:
        row["tokens"] = [
            {
                "text": text[start:end],
                "start": start,
                "end": end,
                "id": index,
                "ws": text[end : end + 1].isspace(),
            }
            for index, (start, end) in enumerate(tokens)
        ]
        for span_row, span in zip(spans, example.spans, strict=True):
            token_indexes = find_overlapping_words(tokens, span)
            span_row |= {"token_start": token_indexes.start, "token_end": token_indexes.stop - 1}
    return row


def to_prodigy_tasks(extractions: Iterable[Extraction]) -> Iterator[dict[str, Any]]:
    """Yield one task per document, in order of increasing confidence."""
    examples = []
    for extraction in extractions:
        spans: list[Span] = []
        for mention in sorted(extraction.mentions, key=lambda mention: (mention.start, -mention.end)):
            if not spans or spans[-1].end <= mention.start:
                spans.append(Span(mention.start, mention.end, mention.entity.label, mention.confidence))
        meta = {
            "id": extraction.document.id,
            "score": round(fmean([span.confidence for span in spans] or [0]), 4),
        }
        examples.append(Example(extraction.document.text, tuple(spans), {"meta": meta}))
    for example in sorted(examples, key=lambda example: example.row["meta"]["score"]):
        # Prodigy rejects a span that does not start and end at token boundaries.
        boundaries = {offset for word in example.words for offset in word}
        boundaries |= {offset for span in example.spans for offset in (span.start, span.end)}
        tokens = [
            (start, end) for start, end in pairwise(sorted(boundaries)) if example.text[start:end].strip()
        ]
        yield to_span_row(Example(example.text, example.spans, example.row, tokens))


def _to_skillspan_row(example: Example, layers: Mapping[str, HeadLabels]) -> Mapping[str, Any]:
    row = {**example.row, "tokens": _get_tokens(example)}
    for name, labels in layers.items():
        is_unlabelled = [label.casefold() for label in labels] == [name.casefold()]
        row[LAYER_PREFIX + name] = [tag[0] if is_unlabelled else tag for tag in example.to_bio_tags(labels)]
    return row


def _to_conll_lines(examples: Iterable[Example], layers: Mapping[str, HeadLabels]) -> Iterator[str]:
    for index, example in enumerate(examples):
        # An augmented example has no source lines.
        lines = example.row.get("lines") or [token + "\tO" * len(layers) for token in _get_tokens(example)]
        yield from example.row.get("between", [""] if index else [])
        for line, *tags in zip(lines, *map(example.to_bio_tags, layers.values()), strict=True):
            separator = "\t" if "\t" in line.strip(" \t") else " "
            untagged_line = re.sub(f"(?:{separator}+[^{separator}]+){{{len(tags)}}}$", "", line.rstrip())
            yield separator.join([untagged_line, *tags])
    yield ""


def _get_tokens(example: Example) -> Sequence[str]:
    return [example.text[start:end] for start, end in example.words]
