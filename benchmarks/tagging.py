"""Compares the `extract` process with a RoBERTa-base pipeline and spaCy's `PhraseMatcher` over ESCO.

RoBERTa takes many minutes, so it tags some of the ads and its time is scaled up by words. The peers' start-up
is not timed. F1 is on the six types' dev set; a trained RoBERTa's comes from `benchmarks.ablation`.
"""

import json
import sys
from pathlib import Path
from typing import Any

from benchmarks import corpus
from benchmarks.context import BenchmarkContext
from benchmarks.measurement import Measurement, measure_command, print_table_row
from talentgraph.ingest.esco import read_esco
from talentgraph.nlp.tagging.tagger import Tagger
from talentgraph.nlp.training.corpus_reader import read_corpus
from talentgraph.nlp.training.evaluation import evaluate_corpus
from talentgraph.nlp.training.metrics import compute_metrics
from talentgraph.records import DocumentKind, Label, Span
from talentgraph.taxonomy import Pillar

_LABELS = {Pillar.SKILL: Label.TECHNICAL_SKILL, Pillar.OCCUPATION: Label.TITLE}


def benchmark_tagging(context: BenchmarkContext) -> None:
    ad_count, roberta_count = (20, 2) if context.quick else (600, 48)
    ads = corpus.read_records(context.data_directory, DocumentKind.AD)[-ad_count:]
    texts, dev = [ad["text"] for ad in ads], read_corpus(context.data_directory / "spans/six-types/dev.jsonl")

    def count_words(sample_texts: list[str]) -> int:
        return sum(len(text.split()) for text in sample_texts)

    def format_throughput(measurement: Measurement) -> str:
        return f"{count_words(texts) / measurement.seconds:,.0f} words a second"

    def measure_peer(name: str, **job: Any) -> tuple[Measurement, list[list[Span]]]:
        (file := context.work_directory / "job.json").write_text(json.dumps(job))
        process_measurement, output = measure_command(
            [context.peer_python, Path(__file__).parent / "peers/taggers.py", name, file]
        )
        result = json.loads(output.splitlines()[-1])
        measurement = Measurement(
            [result["seconds"] * count_words(texts) / count_words(job["texts"])], process_measurement.peak_mb
        )
        return measurement, [[Span(*span) for span in spans] for spans in result["spans"]]

    file = corpus.write_jsonl(context.work_directory / "ads.jsonl", ads)
    baseline, _ = measure_command([sys.executable, "-m", "talentgraph", "extract", "ads", file, "--json"])
    print_table_row(
        f"`extract`, {ad_count} ads",
        baseline,
        note=f"{format_throughput(baseline)}; F1 {evaluate_corpus(Tagger(), dev)[-1]['f1']:.1f}",
    )

    measurement, _ = measure_peer("roberta", texts=texts[:roberta_count], samples=[])
    print_table_row(
        "RoBERTa-base pipeline",
        measurement,
        ("ours", baseline),
        f"{format_throughput(measurement)}; scaled from {roberta_count} ads",
    )

    concepts = read_esco(context.data_directory / "taxonomy/esco")
    phrases = {
        label: [name for concept in concepts if concept.pillar is pillar for name in concept.labels]
        for pillar, label in _LABELS.items()
    }
    measurement, spans = measure_peer(
        "phrases", texts=texts, samples=[example.text for example in dev.examples], phrases=phrases
    )
    print_table_row(
        "`PhraseMatcher`",
        measurement,
        ("ours", baseline),
        f"{format_throughput(measurement)}; F1 {compute_metrics(dev.examples, spans)[-1]['f1']:.1f}",
    )
