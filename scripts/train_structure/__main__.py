"""Trains a shipped structure model: `python -m scripts.train_structure cv|ad DATA OUTPUT`."""

import argparse
import logging
import zlib
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import cast

import numpy as np
import torch
from torch.utils.data import DataLoader
from transformers import AutoModel, AutoTokenizer

from scripts.train_structure.batches import BatchStream, Task, TrainingData
from scripts.train_structure.corpus import LABEL_DATE, LabelledText
from scripts.train_structure.export import export_network
from scripts.train_structure.optimization import fit_network
from scripts.train_structure.scoring import compute_field_f1
from scripts.train_structure.sources import read_ad_data, read_cv_data
from scripts.train_structure.tasks import AdTask, CvTask
from talentgraph.nlp.devices import resolve_device
from talentgraph.nlp.structure.model import load_tokenizer
from talentgraph.nlp.structure.parser import StructureParser
from talentgraph.nlp.tagging.cuda import get_torch_device, load_torch_model
from talentgraph.nlp.tagging.tagger import DEFAULT_MODEL_DIRECTORY, WEIGHTS_FILE
from talentgraph.nlp.training.structure_network import StructureNetwork, TransformerEmbedding, WordEmbedding

DATASET_DIRECTORY = Path(__file__).parents[2] / "datasets"
EMBEDDING_SIZES = {"cv": 128, "ad": 96}
TEACHER_BATCH_TOKENS, TEACHER_LEARNING_RATE = 6144, 1.2e-3
STUDENT_BATCH_TOKENS, STUDENT_LEARNING_RATE = 10_240, 3e-3
VALIDATION_PERCENT, UNLABELLED_SHARE = 10, {"cv": 0.1, "ad": 0.55}


def is_validation(document: LabelledText) -> bool:
    return zlib.crc32(document.id.encode()) % 100 < VALIDATION_PERCENT


def build_schedule(step_count: int, learning_rate: float) -> Iterable[float]:
    return map(float, np.interp(np.linspace(0, 1, step_count), (0, 0.05, 1), (0, learning_rate, 0)))


def build_teacher_embedding(encoder_name: str) -> TransformerEmbedding:
    vocabulary, encoder_tokenizer = load_tokenizer().get_vocab(), AutoTokenizer.from_pretrained(encoder_name)
    subwords = sorted(vocabulary, key=vocabulary.__getitem__)
    encoder_ids = cast(list[int], encoder_tokenizer.convert_tokens_to_ids(subwords))
    return TransformerEmbedding(AutoModel.from_pretrained(encoder_name), encoder_ids)


def build_student_embedding(size: int) -> WordEmbedding:
    encoder = load_torch_model(DEFAULT_MODEL_DIRECTORY / WEIGHTS_FILE).base_model
    return WordEmbedding(encoder.get_parameter("embeddings.word_embeddings.weight").detach().clone(), size)


def train_network(
    embedding: WordEmbedding | TransformerEmbedding,
    stream: BatchStream,
    schedule: Iterable[float],
    teacher: StructureNetwork | None = None,
) -> StructureNetwork:
    device, heads = get_torch_device(resolve_device("auto")), stream.task_type.heads
    network = StructureNetwork(embedding, min(2 * embedding.size, 256), heads[-1].columns.stop).to(device)
    # On a GPU, augmentation is the bottleneck.
    batches = DataLoader(stream, batch_size=None, num_workers=7 if device.type == "cuda" else 0)
    fit_network(network, batches, heads, schedule, teacher)
    return network


def train_model(kind: str, data: TrainingData, step_count: int, encoder_name: str | None) -> StructureNetwork:
    """Without `encoder_name` there is no teacher, and the model learns from the labels alone."""
    torch.manual_seed(0)
    task_type: type[Task] = CvTask if kind == "cv" else AdTask
    training = replace(data, labelled=[document for document in data.labelled if not is_validation(document)])
    stream, teacher = BatchStream(load_tokenizer(), task_type, training, TEACHER_BATCH_TOKENS), None
    if encoder_name:
        schedule = build_schedule(step_count // 3, TEACHER_LEARNING_RATE)
        teacher = train_network(build_teacher_embedding(encoder_name), stream, schedule)
        stream = replace(
            stream, tokens_per_batch=STUDENT_BATCH_TOKENS, unlabelled_share=UNLABELLED_SHARE[kind]
        )
    schedule = build_schedule(step_count, STUDENT_LEARNING_RATE)
    return train_network(build_student_embedding(EMBEDDING_SIZES[kind]), stream, schedule, teacher)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["cv", "ad"])
    parser.add_argument("data", type=Path, help="has spans/, matching/, cvs/, ads/ and taxonomy/")
    parser.add_argument("output", type=Path, help="a directory")
    parser.add_argument("--steps", type=int, default=5000)
    parser.add_argument("--teacher", help="a WordPiece encoder to fine-tune and distil; it needs a GPU")
    options = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    data = (read_cv_data if options.kind == "cv" else read_ad_data)(options.data, DATASET_DIRECTORY)
    student = train_model(options.kind, data, options.steps, options.teacher)
    options.output.mkdir(parents=True, exist_ok=True)
    export_network(student.cpu(), load_tokenizer(), weights_path := options.output / f"{options.kind}.onnx")
    if options.kind == "cv":
        model, cvs = StructureParser(weights_path), list(filter(is_validation, data.labelled))
        print(compute_field_f1(cvs, (model.predict_spans(cv.text, LABEL_DATE) for cv in cvs)))


if __name__ == "__main__":
    main()
