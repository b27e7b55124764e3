"""Writes a trained model as int8 ONNX."""

import logging
import warnings
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic
from transformers import PreTrainedModel

from talentgraph.nlp.tagging.windows import MAX_WINDOW_TOKENS


class _SingleWindowModel(torch.nn.Module):
    """The tagger scores one unpadded window a call, so the graph needs no attention mask."""

    def __init__(self, model: torch.nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, input_ids: torch.Tensor) -> torch.Tensor:
        logits: torch.Tensor = self.model(input_ids=input_ids).logits
        return logits


def export_int8_onnx(model: torch.nn.Module, path: Path) -> None:
    # Plain attention exports to fewer and faster operators than the fused kind.
    if isinstance(model, PreTrainedModel):
        model.set_attn_implementation("eager")

    def write_float_model(float_model_path: Path) -> None:
        graph = _trace_to_onnx(model)
        _rename_initializers(graph, model)
        onnx.save(graph, float_model_path)

    write_quantized_model(write_float_model, path)


def write_quantized_model(write_float_model: Callable[[Path], object], path: Path) -> None:
    """Call `write_float_model` with a temporary path, and write that ONNX model to `path` as int8."""
    with warnings.catch_warnings(action="ignore"), TemporaryDirectory() as directory:
        # The exporter and the quantizer log many warnings that a user cannot act on.
        logging.disable(logging.WARNING)
        try:
            float_model_path = Path(directory) / "floats.onnx"
            write_float_model(float_model_path)
            # Seven-bit weights cannot overflow on processors without VNNI, so all machines agree.
            quantize_dynamic(
                float_model_path, path, per_channel=True, reduce_range=True, weight_type=QuantType.QInt8
            )
        finally:
            logging.disable(logging.NOTSET)


def _trace_to_onnx(model: torch.nn.Module) -> onnx.ModelProto:
    program = torch.onnx.export(
        _SingleWindowModel(model).eval(),
        (torch.full((1, 16), 5),),
        input_names=["input_ids"],
        output_names=["logits"],
        dynamic_shapes=({1: torch.export.Dim("length", min=2, max=MAX_WINDOW_TOKENS + 2)},),
        verbose=False,
    )
    assert program is not None
    graph: onnx.ModelProto = program.model_proto
    del graph.graph.value_info[:]
    for node in graph.graph.node:
        # Stack traces, with the paths of the machine that trained it.
        del node.metadata_props[:]
    return graph


def _rename_initializers(graph: onnx.ModelProto, model: torch.nn.Module) -> None:
    """Give each weight its torch name, plus `.T` if transposed, so that torch can load the file too."""
    unmatched = {name: value.detach().numpy() for name, value in model.named_parameters()}
    new_names = {}
    for initializer in graph.graph.initializer:
        array = numpy_helper.to_array(initializer)
        for name, value in unmatched.items():
            if np.array_equal(array, value) or np.array_equal(array, value.T):
                new_names[initializer.name] = name if np.array_equal(array, value) else f"{name}.T"
                initializer.name = new_names[initializer.name]
                del unmatched[name]
                break
    for node in graph.graph.node:
        node.input[:] = [new_names.get(name, name) for name in node.input]
