"""Baseline taggers. Prints, as JSON, the seconds that the texts took and the spans of the samples.

taggers.py roberta|phrases JOB.json, where the job has texts, samples, and phrases by label
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path

ENCODER = "FacebookAI/roberta-base"
TagFunction = Callable[[list[str]], list[list[tuple[int, int, str]]]]


def load_roberta_tagger() -> TagFunction:
    """Use an untrained head that always predicts O: it costs as much as a trained one, without spans."""
    from transformers import AutoModelForTokenClassification, pipeline

    model = AutoModelForTokenClassification.from_pretrained(ENCODER, id2label={0: "O", 1: "B-X", 2: "I-X"})
    model.classifier.bias.data[0] = 100
    tagger = pipeline("ner", model=model, tokenizer=ENCODER, aggregation_strategy="simple", stride=32)
    return lambda texts: tagger(texts, batch_size=16) if texts else []


def build_phrase_matcher(phrases: dict[str, list[str]]) -> TagFunction:
    import spacy
    from spacy.matcher import PhraseMatcher

    english = spacy.blank("en")
    matcher = PhraseMatcher(english.vocab, attr="LOWER")
    for label, label_phrases in phrases.items():
        matcher.add(label, list(english.pipe(label_phrases)))
    return lambda texts: [
        [
            (span.start_char, span.end_char, span.label_)
            for span in spacy.util.filter_spans(matcher(text, as_spans=True))
        ]
        for text in english.pipe(texts)
    ]


if __name__ == "__main__":
    job = json.loads(Path(sys.argv[2]).read_text())
    tag = load_roberta_tagger() if sys.argv[1] == "roberta" else build_phrase_matcher(job["phrases"])
    started = time.perf_counter()
    tag(job["texts"])
    print(json.dumps({"seconds": time.perf_counter() - started, "spans": tag(job["samples"])}))
