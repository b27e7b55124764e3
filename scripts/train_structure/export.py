"""Writes the structure network as int8 ONNX."""

from pathlib import Path

import torch
from tokenizers import Tokenizer

from scripts.train_structure.corpus import LABEL_YEAR
from talentgraph.nlp.structure.features import compute_token_features, pad_tokens
from talentgraph.nlp.training.export import write_quantized_model
from talentgraph.nlp.training.structure_network import StructureNetwork, WordEmbedding


def export_network(network: StructureNetwork, tokenizer: Tokenizer, path: Path) -> None:
    assert isinstance(network.embedding, WordEmbedding), "A teacher is never exported."
    network.eval()
    network.embedding.fold_projection()
    inputs = pad_tokens([compute_token_features(tokenizer, "Example text\n" * 80, LABEL_YEAR).tokens])

    def write_float_model(float_model_path: Path) -> None:
        # The tracing exporter keeps each LSTM as one operator with a dynamic length.
        torch.onnx.export(
            network,
            tuple(map(torch.from_numpy, inputs)),
            float_model_path,
            input_names=["tokens", "line_starts"],
            output_names=["logits"],
            dynamic_axes={"tokens": {1: "length"}, "line_starts": {1: "line_count"}, "logits": {1: "length"}},
            dynamo=False,
        )

    write_quantized_model(write_float_model, path)
