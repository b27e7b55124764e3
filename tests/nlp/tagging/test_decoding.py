import re
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from talentgraph.nlp.tagging.decoding import TagScheme, decode_spans, encode_bio_tags
from talentgraph.nlp.tagging.span_model import SpanModel
from talentgraph.nlp.tagging.tagger import Tagger
from talentgraph.nlp.tagging.windows import MAX_WINDOW_TOKENS, group_subwords, split_windows
from talentgraph.records import Span
from talentgraph.text.blocks import find_list_item_starts, split_paragraphs

LABELS = ("skill", "title")


def decode_logits(text, offsets, logits, pooling="first"):
    _, word_starts, words = group_subwords(text, [0] * len(offsets), offsets)
    return list(
        decode_spans(
            text, words, TagScheme((LABELS,), pooling).compute_word_scores(logits, word_starts, 0), LABELS
        )
    )


def test_spans_survive_encoding_and_decoding():
    text = "Nurse Java Kubernetes and C++"
    words = [(0, 5), (6, 10), (11, 21), (22, 25), (26, 27), (27, 28), (28, 29)]
    spans = [Span(0, 5, "title"), Span(6, 10, "skill"), Span(11, 21, "skill"), Span(26, 29, "skill")]
    tags = encode_bio_tags(spans, words, LABELS)
    assert tags == [3, 1, 1, 0, 1, 2, 2]
    assert decode_logits(text, words, 20 * np.eye(5, dtype=np.float32)[tags]) == spans


@pytest.mark.parametrize(("pooling", "label"), [("first", "skill"), ("mean", "skill"), ("max", "title")])
def test_a_word_gets_one_tag_from_its_sub_words(pooling, label):
    logits = np.array([[0, 9, 0, 0, 0], [0, 8, 0, 12, 0]], np.float32)
    assert decode_logits("Kubernetes", [(0, 4), (4, 10)], logits, pooling) == [Span(0, 10, label)]


@pytest.mark.parametrize(("min_confidence", "span_count"), [(0.3, 1), (0.5, 0)])
def test_span_below_min_confidence_is_dropped(min_confidence, span_count):
    logits = np.log(np.array([[0.3, 0.4, 0.001, 0.298, 0.001]] * 3, np.float32))
    model = SpanModel(
        Tagger().tokenizer, TagScheme((LABELS,), least_confidence=min_confidence), lambda _: [logits]
    )
    assert len(model.tag(["Word"])[0]) == span_count


@pytest.mark.parametrize(
    ("text", "span_count"),
    [
        ("Excel\nWord", 2),
        ("Excel\tWord", 2),
        ("Head of\nSales", 1),
        ("a line that fills the width of its page with project\nmanagement", 1),
        ("a line that fills the width of its page with project\n\nManagement", 2),
    ],
)
def test_span_crosses_a_wrapped_line_but_not_an_item_boundary(text, span_count):
    words = [word.span() for word in re.finditer(r"\w+", text)]
    logits = 20 * np.eye(5, dtype=np.float32)[[1] + [2] * (len(words) - 1)]
    assert (
        len(decode_logits(text, words, logits))
        == len(decode_logits(text.upper(), words, logits))
        == span_count
    )


@pytest.mark.parametrize(
    "text", ["Vendor\nmanagement", "a line that fills the width of its page\nproblem\nsolver"]
)
def test_short_line_continues_into_lower_case(text):
    assert find_list_item_starts(text) == []
    assert find_list_item_starts("excel\nword") == [6]


@pytest.mark.parametrize("seed", range(30))
def test_decoding_finds_the_best_valid_path(seed):
    logits = np.random.default_rng(seed).normal(size=(5, 5)).astype(np.float32)
    offsets = [(2 * index, 2 * index + 1) for index in range(5)]

    def is_valid(path):
        steps = zip((0, *path), path, strict=False)
        return all(tag == 0 or tag % 2 or previous_tag in (tag - 1, tag) for previous_tag, tag in steps)

    best = max(filter(is_valid, product(range(5), repeat=5)), key=lambda path: logits[range(5), path].sum())
    assert encode_bio_tags(decode_logits("a b c d e", offsets, logits), offsets, LABELS) == list(best)


@settings(derandomize=True, deadline=None)
@given(st.integers(0, 5000))
def test_windows_keep_each_sub_word_once(length):
    output_tokens = []
    for window in split_windows(length):
        input_tokens = list(range(length))[window.input_slice]
        assert len(input_tokens) <= MAX_WINDOW_TOKENS
        output_tokens += ["open", *input_tokens, "close"][window.output_slice]
    assert output_tokens == list(range(length))


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(["word " * 70, "word " * 20, "Heading", "\n\n", "\n", " \n \n "]), max_size=30)
)
def test_paragraphs_preserve_word_offsets(blocks):
    text, rebuilt = "".join(blocks), ""
    for offset, part in split_paragraphs(text):
        rebuilt = rebuilt.ljust(offset) + part
    assert rebuilt.replace("\n", " ").rstrip() == text.replace("\n", " ").rstrip()
