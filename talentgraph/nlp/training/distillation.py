"""Selects the unlabelled passages on which a student tagger learns from a teacher."""

import json
import random
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from more_itertools import chunked, sliding_window

from talentgraph.errors import InputError
from talentgraph.nlp.encoders.phrase import tokenize_phrase
from talentgraph.nlp.tagging.tagger import Tagger
from talentgraph.nlp.training.corpus_writer import to_span_row
from talentgraph.nlp.training.examples import Example
from talentgraph.progress import Progress
from talentgraph.records import Document
from talentgraph.text.sentences import find_sentence_spans

MIN_PASSAGE_WORDS = 120
OVERLAP_NGRAM_WORDS = 10
BATCH_SIZE = 64


def extract_passages(documents: Iterable[Document], held_out: Sequence[Example]) -> Iterator[str]:
    """Yield passages of whole sentences, without repeated sentences or text from `held_out`.

    Ads copy each other, so excluding the held-out documents is not enough: a passage is also dropped if it
    shares `OVERLAP_NGRAM_WORDS` consecutive words with one.
    """
    held_out_ids = {str(example.row["id"]) for example in held_out if "id" in example.row}
    held_out_ngrams = {ngram for example in held_out for ngram in _extract_word_ngrams(example.text)}
    seen_hashes: set[int] = set()
    for document in documents:
        if document.fields.get("record_id") in held_out_ids:
            continue
        passage, word_count, last_end = "", 0, 0
        for start, end in find_sentence_spans(document.text):
            words = tokenize_phrase(document.text[start:end])
            sentence_hash = hash(tuple(words))
            # Short lines are headings and list items, which recur without being boilerplate.
            if len(words) < 6 or sentence_hash not in seen_hashes:
                seen_hashes.add(sentence_hash)
                passage += document.text[last_end:end]
                word_count += len(words)
            last_end = end
            if word_count >= MIN_PASSAGE_WORDS or (
                end >= len(document.text.rstrip()) and word_count >= MIN_PASSAGE_WORDS / 4
            ):
                if held_out_ngrams.isdisjoint(_extract_word_ngrams(passage)):
                    yield passage.strip()
                passage, word_count = "", 0


def sample_sentences(texts: Iterable[str], sample_rate: float, rng: random.Random) -> Iterator[str]:
    """Yield the sentences of a random `sample_rate` of `texts`, half of them without commas.

    A student that is trained only on passages fails on a one-line ad, or on a list without punctuation.
    """
    for text in texts:
        if rng.random() < sample_rate:
            for start, end in find_sentence_spans(text):
                sentence = " ".join(text[start:end].split())
                yield sentence.replace(",", "") if rng.random() < 0.5 else sentence


def label_passages(
    teacher: Tagger, texts: list[str], output_path: Path, limit: int, progress: Progress
) -> int:
    """Write up to `limit` random `texts` with the spans of `teacher`, resuming an interrupted run."""
    random.Random(0).shuffle(texts)
    sample = texts[:limit]
    *complete_lines, partial_line = output_path.read_bytes().split(b"\n") if output_path.exists() else [b""]
    expected_prefixes = (json.dumps({"tagger": teacher.id, "text": text})[:-1].encode() for text in texts)
    if not all(
        prefix.startswith(line[: len(prefix)])
        for line, prefix in zip([*complete_lines, partial_line], expected_prefixes, strict=False)
    ):
        raise InputError(
            "passage_file_mismatch",
            "{path} was not written from these passages by this model. Name another file, or delete it.",
            path=output_path,
        )
    with (
        output_path.open("a", encoding="utf-8", newline="") as file,
        progress("Labelling", len(sample)) as advance,
    ):
        file.truncate(sum(len(line) + 1 for line in complete_lines))
        advance(len(complete_lines))
        for batch in chunked(sample[len(complete_lines) :], BATCH_SIZE):
            for text, spans in zip(batch, teacher.tag(batch), strict=True):
                print(json.dumps(to_span_row(Example(text, tuple(spans), {"tagger": teacher.id}))), file=file)
            advance(len(batch))
    return max(len(sample), len(complete_lines))


def _extract_word_ngrams(text: str) -> Iterator[tuple[str, ...]]:
    return sliding_window(tokenize_phrase(text), OVERLAP_NGRAM_WORDS)
