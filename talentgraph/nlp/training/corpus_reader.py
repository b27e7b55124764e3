"""Reads labelled files: JSON Lines of spans (Prodigy's too), SkillSpan JSON and CoNLL."""

import gzip
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any

from talentgraph.errors import InputError
from talentgraph.nlp.training.examples import Corpus, Example, build_example_from_tokens
from talentgraph.records import Span

MAX_REPORTED_ERRORS = 10
LAYER_PREFIX = "tags_"
DEFAULT_LAYER = "spans"

_TAG = re.compile(r"O|([BIESLU])(?:[-_](\S.*))?", re.IGNORECASE)


def read_corpus(path: Path, known_labels: Iterable[str] = ()) -> Corpus:
    """Return the examples in `path`, or raise an error that lists its invalid lines.

    Labels that differ only in case are merged, and spelled as in `known_labels` or as they first occur.
    """
    try:
        content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        text = content.decode(json.detect_encoding(content))
    except FileNotFoundError:
        raise InputError("corpus_not_found", "{path} does not exist.", path=path) from None
    except (OSError, EOFError, UnicodeError) as error:
        raise InputError(
            "corpus_unreadable",
            "{path} cannot be read: {reason}. Save it as UTF-8 text.",
            path=path,
            reason=str(error),
        ) from None
    parser = _CorpusParser(known_labels)
    # Not `splitlines`, which also splits at characters that a token may contain.
    lines = re.split(r"\r\n?|\n", text)
    if re.match(r"\s*\[\s*\{\s*\"", text):
        examples = list(parser.parse_json_array(text))
    elif re.search(r'^\s*\{\s*"', text, re.MULTILINE):
        examples = list(parser.parse_json_lines(lines))
    else:
        examples = list(parser.parse_conll(lines))
    if parser.errors:
        details = "\n".join(f"{path}:{message}" for message in parser.errors[:MAX_REPORTED_ERRORS])
        raise InputError(
            "corpus_invalid",
            "Correct {count} invalid line(s) and try again:\n{details}",
            count=len(parser.errors),
            details=details,
        )
    if not examples:
        raise InputError("corpus_empty", "{path} holds no examples.", path=path)
    layers = {name: tuple(sorted(labels)) for name, labels in parser.layers.items()}
    if parser.format == "skillspan":
        layers = {name: labels or (name,) for name, labels in layers.items()}
    return Corpus(
        path, parser.format, layers, _deduplicate_prodigy_annotations(examples), parser.label_spellings
    )


class _CorpusParser:
    def __init__(self, known_labels: Iterable[str]) -> None:
        self.format = ""
        self.layers: defaultdict[str, set[str]] = defaultdict(set)
        self.errors: list[str] = []
        self.label_spellings: dict[str, str] = {}
        self._canonical_labels = {label.casefold(): label for label in known_labels}

    def parse_json_array(self, text: str) -> Iterator[Example]:
        try:
            rows = json.loads(text)
        except json.JSONDecodeError as error:
            self.errors.append(f"{error.lineno}: {error.msg}")
        else:
            yield from self.parse_json_lines(map(json.dumps, rows), prefix="item ")

    def parse_json_lines(self, lines: Iterable[str], prefix: str = "") -> Iterator[Example]:
        for line_number, line in enumerate(lines, 1):
            location = f"{prefix}{line_number}"
            try:
                if line.strip() and (row := json.loads(line)).get("answer", "accept") == "accept":
                    is_layered = any(key.startswith(LAYER_PREFIX) for key in row)
                    row_format = "skillspan" if is_layered else "spans"
                    self.format = self.format or row_format
                    if row_format != self.format:
                        raise ValueError("the format differs from that of the first line")
                    yield self._parse_skillspan_row(row) if is_layered else self._parse_span_row(row)
            except json.JSONDecodeError:
                self.errors.append(f"{location}: expected one JSON object per line")
            except UnicodeError:
                self.errors.append(f"{location}: the text holds an unpaired surrogate")
            except (KeyError, TypeError, AttributeError):
                self.errors.append(
                    f"{location}: expected text and spans (start, end, label), or tokens and tags_NAME"
                )
            except ValueError as error:
                self.errors.append(f"{location}: {error}")

    def parse_conll(self, lines: list[str]) -> Iterator[Example]:
        self.format = "conll"
        table = [_split_conll_columns(line) for line in lines]
        # Several columns are layers only if all are tags; otherwise they hold parts of speech or chunks.
        layer_counts = {len(row) - 1 if all(map(_TAG.fullmatch, row[1:])) else 1 for row in table if row[1:]}
        layer_names = [
            DEFAULT_LAYER,
            *(f"layer{line_number}" for line_number in range(2, min(layer_counts, default=1) + 1)),
        ]
        self.layers.update({name: set() for name in layer_names})
        separator_lines: list[str] = []
        sentence: list[list[str]] = []
        for line_number, (line, columns) in enumerate(zip([*lines, ""], [*table, []], strict=True), 1):
            if not columns:
                if sentence:
                    sentence_lines, words, *layers = zip(*sentence, strict=True)
                    yield build_example_from_tokens(
                        words, layers, {"between": separator_lines, "lines": sentence_lines}
                    )
                    separator_lines, sentence = [], []
                separator_lines.append(line)
            elif len(columns) > 1 and _TAG.fullmatch(columns[-1]):
                sentence.append(
                    [line, columns[0], *map(self._normalize_tag, columns[-len(layer_names) :], layer_names)]
                )
            else:
                self.errors.append(
                    f"{line_number}: expected a word, a tab or space, and a tag such as O or B-name"
                )

    def _parse_skillspan_row(self, row: Mapping[str, Any]) -> Example:
        tokens, layers = row["tokens"], []
        if isinstance(tokens, str):
            raise TypeError
        for key in filter(lambda key: key.startswith(LAYER_PREFIX), row):
            name = key.removeprefix(LAYER_PREFIX)
            if len(row[key]) != len(tokens):
                raise ValueError(f"{key} has {len(row[key])} tags for {len(tokens)} tokens")
            self.layers.setdefault(name, set())
            layers.append([self._normalize_tag(tag, name) for tag in row[key]])
        "".join(tokens).encode()
        return build_example_from_tokens(tokens, layers, row)

    def _parse_span_row(self, row: Mapping[str, Any]) -> Example:
        # Prodigy leaves the key out of an accepted text that has no spans.
        text, span_rows = row["text"], row.get("spans", ()) if "answer" in row else row["spans"]
        self.layers.setdefault(DEFAULT_LAYER, set())
        spans = [
            Span(item["start"], item["end"], self._register_canonical_label(item["label"], DEFAULT_LAYER))
            for item in span_rows
        ]
        spans.sort(key=lambda span: span.start)
        text.encode()  # Half of an emoji is valid JSON, but no tokenizer takes it.
        for span in spans:
            if not 0 <= span.start < span.end <= len(text) or text[span.start : span.end].isspace():
                raise ValueError(f"the span {span.start}-{span.end} covers no word of the text")
        for first, second in pairwise(spans):
            if second.start < first.end:
                raise ValueError(f"the spans at {first.start} and {second.start} overlap")
        tokens = [(item["start"], item["end"]) for item in row.get("tokens", ()) if isinstance(item, dict)]
        return Example(text, tuple(spans), row, tokens)

    def _normalize_tag(self, tag: str, layer: str) -> str:
        """Return `tag` as `O` or `B-label`. A bare `B` takes `layer` as its label."""
        if not (match := _TAG.fullmatch(str(tag))):
            raise ValueError(f"{tag} is not a tag; expected O, B, I, or one such as B-name")
        return (
            f"{match[1].upper()}-{self._register_canonical_label(match[2] or layer, layer)}"
            if match[1]
            else "O"
        )

    def _register_canonical_label(self, spelling: str, layer: str) -> str:
        if not spelling.strip():
            raise ValueError("a span has an empty label")
        label = self._canonical_labels.setdefault(spelling.strip().casefold(), spelling.strip())
        self.layers[layer].add(label)
        self.label_spellings.setdefault(label, spelling.strip())
        return label


def _split_conll_columns(line: str) -> list[str]:
    """Return the columns of `line`, or none for a blank line, a comment or a document marker."""
    stripped = line.strip(" \t")
    columns = (
        [cell.strip(" ") for cell in stripped.split("\t")]
        if "\t" in stripped
        else re.findall(r"[^ ]+", stripped)
    )
    is_comment = stripped.startswith("#") and not _TAG.fullmatch(columns[-1])
    return [] if is_comment or not stripped.strip() or stripped.startswith("-DOCSTART-") else columns


def _deduplicate_prodigy_annotations(examples: list[Example]) -> list[Example]:
    """Keep one of Prodigy's annotations per text: the one with the most spans, and on a tie the last."""
    best_examples: dict[object, Example] = {}
    for index, example in enumerate(examples):
        key = example.text if "answer" in example.row else index
        if key not in best_examples or len(example.spans) >= len(best_examples[key].spans):
            best_examples[key] = example
    return list(best_examples.values())
