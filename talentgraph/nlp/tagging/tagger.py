"""The trained transformer tagger, loaded from a model directory."""

import json
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from talentgraph.errors import InputError, UnavailableError
from talentgraph.nlp.devices import count_usable_cores, resolve_device
from talentgraph.nlp.gpu import GpuScorer
from talentgraph.nlp.tagging.decoding import ScoreMatrix, TagScheme
from talentgraph.nlp.tagging.span_model import SpanModel, WindowScorer

DEFAULT_MODEL_DIRECTORY = Path(__file__).parents[1] / "models" / "tagger"
CARD_FILE, WEIGHTS_FILE, TOKENIZER_FILE, CONFIG_FILE = (
    "tagger.json",
    "model.onnx",
    "tokenizer.json",
    "config.json",
)
MODEL_FORMAT = 2

_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")


class Tagger(SpanModel):
    """`model` is a directory or a Hugging Face name. The default is the packaged model.

    `gpu` overrides `device` with a GPU that another process runs.
    """

    def __init__(
        self,
        model: str | Path | None = None,
        device: str = "cpu",
        threads: int | None = None,
        gpu: GpuScorer | None = None,
    ) -> None:
        self.directory = directory = _resolve_model_directory(model)
        self.card = card = _read_model_card(directory)
        self.id: str = card["id"]
        self.thread_count = threads or count_usable_cores()
        # The BiLSTM baseline has no configuration that torch could rebuild it from.
        uses_gpu = (gpu or resolve_device(device) == "cuda") and (directory / CONFIG_FILE).exists()
        self.gpu = (gpu or GpuScorer()) if uses_gpu else None
        if self.gpu:
            score: WindowScorer = partial(self.gpu.score_tagger_windows, directory / WEIGHTS_FILE)
            score([])  # Loads the model, so that a missing GPU is reported now.
        else:
            score = _create_onnx_scorer(directory / WEIGHTS_FILE, self.thread_count)
        heads = tuple(map(tuple, [card["labels"], *card.get("other_heads", ())]))
        # Format 1 has only the labels.
        scheme_options = {
            name: card[name] for name in ("pooling", "transitions", "least_confidence") if name in card
        }
        super().__init__(
            Tokenizer.from_file(str(directory / TOKENIZER_FILE)), TagScheme(heads, **scheme_options), score
        )


def _resolve_model_directory(model: str | Path | None) -> Path:
    if not model:
        return DEFAULT_MODEL_DIRECTORY
    directory = Path(model).expanduser()
    if directory.parent.exists() or not _HUB_NAME.fullmatch(str(model)):
        return DEFAULT_MODEL_DIRECTORY if model == "shipped" and not directory.exists() else directory
    from huggingface_hub import errors, snapshot_download

    try:
        return Path(
            snapshot_download(
                str(model), allow_patterns=[CARD_FILE, WEIGHTS_FILE, TOKENIZER_FILE, CONFIG_FILE]
            )
        )
    except (OSError, errors.HFValidationError):
        raise UnavailableError(
            "model_download_failed",
            "{model} is not a directory, and cannot be downloaded from Hugging Face. "
            "Check the name and the network.",
            model=model,
        ) from None


def _read_model_card(directory: Path) -> dict[str, Any]:
    for name in (CARD_FILE, WEIGHTS_FILE, TOKENIZER_FILE):
        if not (directory / name).is_file():
            raise InputError(
                "model_file_missing", "{directory} has no {name}.", directory=directory, name=name
            )
    card: dict[str, Any] = json.loads((directory / CARD_FILE).read_text(encoding="utf-8"))
    if card["format"] > MODEL_FORMAT:
        raise InputError(
            "model_format_too_new",
            "The model in {directory} has a newer format. Upgrade talentgraph to use it.",
            directory=directory,
        )
    return card


def create_onnx_session(weights_path: Path) -> onnxruntime.InferenceSession:
    """Return a session in which each call uses one core."""
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    # The fused SkipLayerNorm kernel is several times slower than the two that it replaces.
    return onnxruntime.InferenceSession(
        weights_path, options, providers=["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )


def _create_onnx_scorer(weights_path: Path, thread_count: int) -> WindowScorer:
    session = create_onnx_session(weights_path)

    # int8 activations share one scale across a batch, so batching would let one document change another's
    # spans. Scoring one window per call, on one thread per core, also avoids padding.
    def score_window(ids: list[int]) -> ScoreMatrix:
        logits: ScoreMatrix = np.asarray(session.run(None, {"input_ids": np.array([ids], np.int64)})[0])[0]
        return logits

    def score_windows(inputs: Sequence[list[int]]) -> Iterator[ScoreMatrix]:
        with ThreadPoolExecutor(thread_count) as pool:
            yield from pool.map(score_window, inputs)

    return score_windows
