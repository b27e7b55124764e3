"""Runs a structure network on ONNX Runtime or on a GPU."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from onnxruntime import InferenceSession
from tokenizers import Tokenizer

from talentgraph.nlp.gpu import GpuScorer
from talentgraph.nlp.structure.features import IndexArray, compute_token_features, pad_tokens
from talentgraph.nlp.tagging.decoding import ScoreMatrix
from talentgraph.nlp.tagging.tagger import DEFAULT_MODEL_DIRECTORY, TOKENIZER_FILE, create_onnx_session
from talentgraph.nlp.tagging.windows import TokenizedText, TokenWindow

STRUCTURE_MODEL_DIRECTORY = Path(__file__).parents[1] / "models" / "structure"
# A longer text is read in overlapping windows, which bounds the model's memory.
_WINDOW_TOKENS, _CONTEXT_TOKENS = 4096, 1024


@cache
def load_tokenizer() -> Tokenizer:
    """Return the packaged tagger's tokenizer, which both structure models share."""
    return Tokenizer.from_file(str(DEFAULT_MODEL_DIRECTORY / TOKENIZER_FILE))


class StructureModel:
    """Threads can share an instance."""

    def __init__(self, weights_path: Path, gpu: GpuScorer | None = None) -> None:
        self._weights_path, self._gpu = weights_path, gpu

    @cached_property
    def _session(self) -> InferenceSession:
        return create_onnx_session(self._weights_path)

    def compute_logits(
        self, texts: Sequence[str], current_year: int
    ) -> list[tuple[TokenizedText, ScoreMatrix]]:
        """Return the tokenization of each text, and a row of logits for each sub-word."""
        features = [compute_token_features(load_tokenizer(), text, current_year) for text in texts]
        windows = [tokens[rows] for _, tokens in features for rows, _ in _split_windows(len(tokens))]
        outputs = iter(
            self._gpu.score_structure_windows(self._weights_path, windows)
            if self._gpu
            else map(self._score_window, windows)
        )
        return [
            (tokenized, np.concatenate([next(outputs)[rows] for _, rows in _split_windows(len(tokens))]))
            for tokenized, tokens in features
        ]

    def _score_window(self, window: IndexArray) -> ScoreMatrix:
        padded_tokens, line_starts = pad_tokens([window])
        (output,) = self._session.run(None, {"tokens": padded_tokens, "line_starts": line_starts})
        return np.asarray(output)[0, : len(window)]


def _split_windows(length: int) -> Iterator[TokenWindow]:
    for start in range(0, max(length, 1), _WINDOW_TOKENS):
        context_length = min(start, _CONTEXT_TOKENS)
        yield TokenWindow(
            slice(start - context_length, start + _WINDOW_TOKENS + _CONTEXT_TOKENS),
            slice(context_length, context_length + _WINDOW_TOKENS),
        )
