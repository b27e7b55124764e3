"""Writes a model directory: weights, tokenizer and a model card."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import torch
import transformers

from talentgraph.nlp.tagging.tagger import CARD_FILE, MODEL_FORMAT, TOKENIZER_FILE, WEIGHTS_FILE, Tagger
from talentgraph.nlp.training.embedding_manipulation import ManipulatedHead
from talentgraph.nlp.training.evaluation import evaluate_corpus
from talentgraph.nlp.training.examples import Corpus
from talentgraph.nlp.training.export import export_int8_onnx
from talentgraph.nlp.training.metrics import LabelMetrics
from talentgraph.nlp.training.model import TrainableTagger
from talentgraph.progress import Progress, ignore_progress


def export_and_evaluate_model(
    tagger: TrainableTagger,
    output_directory: Path,
    provenance: Mapping[str, object],
    dev: Sequence[Corpus],
    progress: Progress = ignore_progress,
) -> list[LabelMetrics]:
    """Export `tagger`, and return the exported model's metrics on `dev`."""
    model, scheme = tagger.cpu().model, tagger.to_span_model().scheme
    if isinstance(model.classifier, ManipulatedHead):
        model.classifier = model.classifier.to_linear()
    output_directory.mkdir(parents=True, exist_ok=True)
    with progress("Exporting"):
        export_int8_onnx(model, output_directory / WEIGHTS_FILE)
    tagger.tokenizer.save(str(output_directory / TOKENIZER_FILE), pretty=False)
    if isinstance(model, transformers.PreTrainedModel):
        model.config.save_pretrained(output_directory)
    card = {
        "format": MODEL_FORMAT,
        "id": _hash_file(output_directory / WEIGHTS_FILE)[:12],
        "labels": scheme.heads[0],
        "other_heads": scheme.heads[1:],
        "pooling": scheme.pooling,
        "transitions": scheme.transitions,
        "least_confidence": scheme.least_confidence,
        **provenance,
        "libraries": {"torch": torch.__version__, "transformers": transformers.__version__},
    }
    _write_model_card(output_directory, card)
    scores = [score for corpus in dev for score in evaluate_corpus(Tagger(output_directory), corpus)]
    _write_model_card(output_directory, {**card, "dev_scores": scores})
    return scores


def describe_corpora(corpora: Iterable[Corpus]) -> list[dict[str, str | int]]:
    return [
        {"file": corpus.path.name, "examples": len(corpus.examples), "sha256": _hash_file(corpus.path)}
        for corpus in corpora
    ]


def _hash_file(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _write_model_card(output_directory: Path, card: Mapping[str, object]) -> None:
    (output_directory / CARD_FILE).write_text(json.dumps(card, indent=2) + "\n", encoding="utf-8")
