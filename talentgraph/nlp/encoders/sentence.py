"""A pretrained ONNX sentence encoder, from a directory or the Hugging Face hub."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from more_itertools import chunked, map_reduce
from tokenizers import Tokenizer

from talentgraph.errors import InputError, UnavailableError
from talentgraph.nlp.encoders.phrase import Vectors
from talentgraph.vectors import normalize_vectors

_WEIGHTS_FILES = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_MAX_PHRASE_TOKENS = 48
_BATCH_TOKENS = 1024


class SentenceEncoder:
    """Mean-pools the last hidden states, as Sentence Transformers models do."""

    def __init__(self, name: str) -> None:
        tokenizer_path, weights_path = (
            _fetch_model_file(name, ("tokenizer.json",)),
            _fetch_model_file(name, _WEIGHTS_FILES),
        )
        try:
            self._tokenizer = Tokenizer.from_file(tokenizer_path)
            onnxruntime.disable_telemetry_events()
            self._session = onnxruntime.InferenceSession(weights_path, providers=["CPUExecutionProvider"])
            self._tokenizer.no_padding()
            self._tokenizer.enable_truncation(_MAX_PHRASE_TOKENS)
            self.encode(["payroll"])
        # Neither library raises a narrower exception class.
        except Exception as error:
            raise InputError(
                "encoder_not_runnable",
                "{name} cannot be run as a sentence encoder. Choose another model.",
                name=name,
            ) from error

    def encode(self, phrases: Sequence[str]) -> Vectors:
        ids = [encoding.ids for encoding in self._tokenizer.encode_batch(list(phrases))]
        vectors: dict[int, Vectors] = {}
        # Phrases of one length need no padding.
        for length, indexes in map_reduce(range(len(ids)), lambda index: len(ids[index])).items():
            for batch in chunked(indexes, _BATCH_TOKENS // length):
                means = self._embed_and_mean_pool(np.array([ids[index] for index in batch]))
                vectors.update(zip(batch, means, strict=True))
        return normalize_vectors(np.array([vectors[index] for index in range(len(ids))], np.float32))

    def _embed_and_mean_pool(self, ids: np.typing.NDArray[np.int64]) -> Vectors:
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states = self._session.run(
            None, {model_input.name: inputs[model_input.name] for model_input in self._session.get_inputs()}
        )[0]
        means: Vectors = np.mean(np.asarray(states), axis=1)
        return means


def _fetch_model_file(name: str, file_names: Sequence[str]) -> str:
    """Return the local path of the first of `file_names` that the model has."""
    from huggingface_hub import errors, hf_hub_download

    for file_name in file_names:
        if Path(name).is_dir():
            if (path := Path(name, file_name)).is_file():
                return str(path)
            continue
        try:
            return hf_hub_download(name, file_name)
        except errors.LocalEntryNotFoundError:
            raise UnavailableError(
                "encoder_download_failed",
                "Cannot download the encoder {name}. Check its name and the network.",
                name=name,
            ) from None
        except errors.EntryNotFoundError:
            continue
        except (errors.HfHubHTTPError, errors.HFValidationError):
            raise InputError(
                "encoder_not_found",
                "{name} is neither a directory nor a public model on the Hugging Face hub.",
                name=name,
            ) from None
    raise InputError(
        "encoder_file_missing",
        "The encoder {name} has no {file_name}. Choose a model that was exported to ONNX.",
        name=name,
        file_name=file_names[-1],
    )
