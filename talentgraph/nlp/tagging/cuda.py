"""GPU inference: the tagger's int8 weights, dequantized and run by torch in half precision."""

from collections.abc import Callable, Sequence, Sized
from functools import cache
from pathlib import Path
from typing import TypeVar

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from transformers import AutoConfig, AutoModelForTokenClassification, PreTrainedModel

from talentgraph.errors import InputError
from talentgraph.nlp.tagging.decoding import ScoreMatrix

InputT = TypeVar("InputT", bound=Sized)
ModuleT = TypeVar("ModuleT", bound=torch.nn.Module)
ResultT = TypeVar("ResultT")

# A CPU's caches hold far fewer tokens than it takes to saturate a GPU.
BATCH_TOKENS_BY_DEVICE = {"cpu": 2048, "cuda": 32_768}


def create_out_of_memory_error() -> InputError:
    return InputError("gpu_out_of_memory", "The GPU is out of memory. Stop other processes that use it.")


def get_torch_device(name: str) -> torch.device:
    if name == "cuda":
        if not torch.cuda.is_available():
            raise InputError("cuda_unavailable", "torch finds no CUDA device. Check the GPU driver.")
        # cuDNN replans attention for every batch shape, and length-sorted batches have many shapes.
        torch.backends.cuda.enable_cudnn_sdp(False)
    return torch.device(name)


def move_to_gpu(model: ModuleT, dtype: torch.dtype) -> ModuleT:
    try:
        return model.to(get_torch_device("cuda"), dtype)
    except torch.OutOfMemoryError:
        raise create_out_of_memory_error() from None


@cache
def load_cuda_tagger(weights_path: Path) -> torch.nn.Module:
    return move_to_gpu(load_torch_model(weights_path), torch.float16)


def read_dequantized_weights(graph: onnx.GraphProto) -> dict[str, np.ndarray]:
    """Return the initializers of `graph`, and each quantized one as floats under its original name."""
    arrays = {tensor.name: numpy_helper.to_array(tensor).copy() for tensor in graph.initializer}
    for name in [name.removesuffix("_quantized") for name in arrays if name.endswith("_quantized")]:
        zero_point, scale = (
            np.atleast_1d(arrays[name + part])[..., None, :] for part in ("_zero_point", "_scale")
        )
        arrays[name] = (arrays[f"{name}_quantized"].astype(np.float32) - zero_point) * scale
    return arrays


def load_torch_model(weights_path: Path) -> PreTrainedModel:
    """Rebuild the torch model from an exported file and the `config.json` beside it."""
    model: PreTrainedModel = AutoModelForTokenClassification.from_config(
        AutoConfig.from_pretrained(weights_path.parent)
    )
    weights = read_dequantized_weights(onnx.load(weights_path).graph)
    for name in [name for name in weights if name.endswith(".T")]:
        weights[name.removesuffix(".T")] = weights[name].T
    model.load_state_dict({name: torch.from_numpy(weights[name]) for name in model.state_dict()})
    model.eval()
    return model


@torch.no_grad()
def score_in_batches(model: torch.nn.Module, inputs: Sequence[list[int]]) -> list[ScoreMatrix]:
    """Return the logits of each window in `inputs`."""
    device = next(model.parameters()).device

    def score_batch(batch: list[list[int]]) -> list[ScoreMatrix]:
        lengths = np.array([len(window) for window in batch])
        mask = np.arange(lengths.max()) < lengths[:, None]
        input_ids = np.zeros(mask.shape, np.int64)
        input_ids[mask] = [token_id for window in batch for token_id in window]
        output = model(
            input_ids=torch.from_numpy(input_ids).to(device), attention_mask=torch.from_numpy(mask).to(device)
        )
        logits = output.logits.float().cpu().numpy()
        return [rows[:length] for rows, length in zip(logits, lengths, strict=True)]

    return map_in_batches(score_batch, inputs, device)


def map_in_batches(
    process_batch: Callable[[list[InputT]], list[ResultT]],
    inputs: Sequence[InputT],
    device: torch.device,
) -> list[ResultT]:
    """Return one result per input, batching by length. An out-of-memory error halves the batch size."""
    batch_tokens = BATCH_TOKENS_BY_DEVICE[device.type]
    pending = sorted(range(len(inputs)), key=lambda index: len(inputs[index]))
    results: dict[int, ResultT] = {}
    while pending:
        max_length = max(len(inputs[pending[-1]]), 1)
        batch = pending[-max(1, batch_tokens // max_length) :]
        try:
            results.update(zip(batch, process_batch([inputs[index] for index in batch]), strict=True))
        except torch.OutOfMemoryError:
            if len(batch) == 1:
                raise create_out_of_memory_error() from None
            batch_tokens = len(batch) * max_length // 2
        else:
            del pending[-len(batch) :]
    return [results[index] for index in range(len(inputs))]
