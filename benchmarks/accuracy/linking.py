"""Scores the ranking behind `taxonomy load` on public benchmarks.

    python -m benchmarks.accuracy.linking DATA validation|test [ENCODER ...]

DATA holds taxonomy/esco and linking/{esco_skill_benchmark,jobbert_titles}. The shipped encoder is scored
alone, then blended with each named sentence encoder.
"""

import csv
import gzip
import sys
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from more_itertools import chunked

from talentgraph.ingest.esco import read_esco
from talentgraph.nlp.encoders.phrase import PhraseEncoder
from talentgraph.nlp.encoders.sentence import SentenceEncoder
from talentgraph.nlp.grouping import entity_for, group_spans
from talentgraph.nlp.linking.concepts import ConceptIndex, encode_concepts
from talentgraph.nlp.tagging.tagger import Tagger
from talentgraph.records import Label
from talentgraph.taxonomy import Pillar

NO_LABEL = ("LABEL NOT PRESENT", "UNDERSPECIFIED")


@dataclass
class LabelledSentence:
    spans: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """The labels of each gold span. TECHWOLF marks no spans."""
    labels: set[str] = field(default_factory=set)
    tagged: list[str] = field(default_factory=list)


def read_sentences(path: Path, tagger: Tagger) -> dict[str, LabelledSentence]:
    sentences: dict[str, LabelledSentence] = defaultdict(LabelledSentence)
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            sentence = sentences[row["sentence"]]
            if span := row.get("sub_span") or row.get("span"):
                sentence.spans[span].add(row["label"])
            if row["label"] not in NO_LABEL:
                sentence.labels.add(row["label"])
    for (text, sentence), spans in zip(sentences.items(), tagger.tag(list(sentences)), strict=True):
        entities = (mention.entity for mention in group_spans(text, spans))
        sentence.tagged = [entity.name for entity in entities if entity.label is not Label.EDUCATION_LEVEL]
    return sentences


def merge_scores(scores: np.ndarray) -> np.ndarray:
    """Merge the rankings of several phrases, so that one's runners-up do not outrank another's best."""
    return (scores - scores.max(axis=1, keepdims=True) / 2).max(axis=0)


def compute_rp_at_5(index: ConceptIndex, sentences: dict[str, LabelledSentence]) -> dict[str, float]:
    """Return RP@5 for four kinds of input, over the labelled sentences as in the published figures."""
    precisions = defaultdict(list)
    for text, sentence in sentences.items():
        if sentence.labels:
            scores = index.score_phrases([text, *sentence.tagged])
            rankings = {
                "whole sentence": scores[0],
                "tagger spans": merge_scores(scores[1:] if sentence.tagged else scores),
                "both": merge_scores(scores) + scores[0] / 2,
            }
            if sentence.spans:
                rankings["gold spans"] = merge_scores(index.score_phrases(list(sentence.spans)))
            for source, ranking in rankings.items():
                best = {index.concepts[position].name for position in np.argpartition(-ranking, 5)[:5]}
                precisions[source].append(len(best & sentence.labels) / min(5, len(sentence.labels)))
    return {source: round(100 * float(np.mean(values)), 1) for source, values in precisions.items()}


def summarize_link_precision(index: ConceptIndex, label: Label, gold: list[tuple[str, set[str]]]) -> str:
    """Describe how many phrases get a link, and how many of those links match `gold`."""
    links = index.link_entities([entity_for(label, phrase) for phrase, _ in gold])
    is_correct = [
        bool({link[0].name, link[0].uri} & labels)
        for link, (_, labels) in zip(links, gold, strict=True)
        if link
    ]
    return f"linked {len(is_correct)} of {len(gold)}, {np.mean(is_correct):.0%} as labelled"


def compute_mrr(index: ConceptIndex, titles: list[tuple[str, str]]) -> float:
    """Return the mean reciprocal rank. A title whose occupation is not in `index` counts as zero."""
    indexes = {concept.uri: position for position, concept in enumerate(index.concepts)}
    total = 0.0
    for block in chunked(titles, 1000):
        for (_, uri), row in zip(block, index.score_phrases([title for title, _ in block]), strict=True):
            total += 1 / np.count_nonzero(row >= row[indexes[uri]]) if uri in indexes else 0
    return total / len(titles)


def main(data_directory: Path, split: str, names: list[str]) -> None:
    tagger = Tagger()
    paths = sorted((data_directory / "linking/esco_skill_benchmark").glob(f"*_{split}_annotations.csv"))
    datasets = {path.name.partition("_")[0].upper(): read_sentences(path, tagger) for path in paths}
    path = (
        data_directory
        / "linking/jobbert_titles"
        / ("titles.test.csv.gz" if split == "test" else "titles.csv.gz")
    )
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        titles = [(row["vacancyTitle"], row["conceptUri"]) for row in csv.DictReader(file)]
    concepts = read_esco(data_directory / "taxonomy/esco")
    pillars = [[concept for concept in concepts if concept.pillar is pillar] for pillar in Pillar]
    for name, encoder in ({"shipped": None} | {name: SentenceEncoder(name) for name in names}).items():
        skills, occupations = (
            ConceptIndex(
                pillar_concepts,
                PhraseEncoder.load(),
                (encoder, encode_concepts(pillar_concepts, encoder)) if encoder else None,
            )
            for pillar_concepts in pillars
        )
        for title, sentences in datasets.items():
            print(name, title, "RP@5", compute_rp_at_5(skills, sentences))
        spans = [
            pair
            for dataset in datasets.values()
            for sentence in dataset.values()
            for pair in sentence.spans.items()
        ]
        print(name, "gold spans:", summarize_link_precision(skills, Label.TECHNICAL_SKILL, spans))
        print(name, f"titles MRR {compute_mrr(occupations, titles):.3f}")
        print(
            name,
            "titles:",
            summarize_link_precision(occupations, Label.TITLE, [(title, {uri}) for title, uri in titles]),
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], sys.argv[3:])
