"""GPU inference: a structure network's int8 weights, dequantized and run by torch."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
import onnx
import torch
from torch.nn.utils import rnn

from talentgraph.nlp.structure.features import IndexArray, pad_tokens
from talentgraph.nlp.tagging.cuda import map_in_batches, move_to_gpu, read_dequantized_weights
from talentgraph.nlp.tagging.decoding import ScoreMatrix
from talentgraph.nlp.training.structure_network import StructureNetwork, WordEmbedding

# ONNX orders an LSTM's gates as input, output, forget and cell, and torch as input, forget, cell and output.
_GATE_ORDER = [0, 2, 3, 1]


class _PackedLineLstm(torch.nn.Module):
    """Ends each row at its entry of `line_counts`, so that the rest of a batch does not change its states."""

    def __init__(self, lstm: torch.nn.LSTM) -> None:
        super().__init__()
        self.lstm, self.line_counts = lstm, torch.empty(0)

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        packed = rnn.pack_padded_sequence(states, self.line_counts, batch_first=True, enforce_sorted=False)
        lines, _ = rnn.pad_packed_sequence(self.lstm(packed)[0], batch_first=True)
        # Padding tokens read the last line.
        lines[:, -1] = lines[torch.arange(len(lines)), self.line_counts - 1]
        return lines


@cache
def load_cuda_network(weights_path: Path) -> StructureNetwork:
    return move_to_gpu(load_torch_network(weights_path), torch.float32)


def load_torch_network(weights_path: Path) -> StructureNetwork:
    """Rebuild the torch network from an exported file."""
    graph = onnx.load(weights_path).graph
    weights = read_dequantized_weights(graph)
    # The exporter renames the matrices, but names each node after its module: /blocks/blocks.0/input/MatMul.
    for node in graph.node:
        scopes = node.name.split("/")[1:-1]
        module = ".".join(scopes[1:] if "." in "".join(scopes) else scopes)
        inputs = [name.removesuffix("_quantized") for name in node.input]
        if node.op_type == "MatMulInteger" and inputs[1].startswith("onnx::"):
            weights[f"{module}.weight"] = weights[inputs[1]].T
        elif node.op_type == "DynamicQuantizeLSTM":
            for direction, suffix in enumerate(("l0", "l0_reverse")):
                input_matrix, hidden_matrix, biases = (weights[name][direction] for name in inputs[1:4])
                arrays = input_matrix.T, hidden_matrix.T, *np.split(biases, 2)
                for name, array in zip(("weight_ih", "weight_hh", "bias_ih", "bias_hh"), arrays, strict=True):
                    gates = np.split(array, 4)
                    weights[f"{module}.{name}_{suffix}"] = np.concatenate([gates[n] for n in _GATE_ORDER])
    table = torch.from_numpy(weights["embedding.table.weight"])
    embedding = WordEmbedding(table, table.shape[1])
    embedding.projection = None
    network = StructureNetwork(embedding, len(weights["input.bias"]), len(weights["head.1.bias"]))
    network.load_state_dict({name: torch.from_numpy(weights[name]) for name in network.state_dict()})
    network.set_submodule("context.lstm", _PackedLineLstm(network.context.lstm.lstm))
    return network.eval()


@torch.no_grad()
def score_in_batches(network: StructureNetwork, windows: Sequence[IndexArray]) -> list[ScoreMatrix]:
    """Return the logits of each of `windows`, which are slices of `TextFeatures.tokens`."""
    device = next(network.parameters()).device

    def score_batch(batch: list[IndexArray]) -> list[ScoreMatrix]:
        network.context.lstm.line_counts = torch.tensor([pad_tokens([rows])[1].size for rows in batch])
        logits = network(*(torch.from_numpy(array).to(device) for array in pad_tokens(batch))).cpu().numpy()
        return [rows[: len(window)] for rows, window in zip(logits, batch, strict=True)]

    return map_in_batches(score_batch, windows, device)
