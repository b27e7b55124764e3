"""Context and keyword augmentation: a masked language model replaces words one for one."""

import random
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property

import torch
from transformers import AutoModelForMaskedLM, AutoTokenizer

from talentgraph.errors import InputError
from talentgraph.nlp.tagging.cuda import map_in_batches
from talentgraph.nlp.training.augmentation.sampling import copy_case, sample_words_to_edit
from talentgraph.nlp.training.examples import Example
from talentgraph.nlp.training.initialization import translate_load_errors
from talentgraph.nlp.training.step import enable_autocast
from talentgraph.progress import Progress, ignore_progress

MAX_REPLACEMENTS = 5
MAX_INPUT_TOKENS = 512
_TOP_K = 24


class MaskedLanguageModel:
    def __init__(self, name: str, device: torch.device, progress: Progress = ignore_progress) -> None:
        with translate_load_errors(name):
            self.tokenizer = AutoTokenizer.from_pretrained(name)
            self.model, loading_info = AutoModelForMaskedLM.from_pretrained(name, output_loading_info=True)
        if loading_info["missing_keys"]:
            raise InputError(
                "not_masked_language_model",
                "{name} cannot predict masked words. Choose a model like FacebookAI/roberta-base.",
                name=name,
            )
        self.model.to(device)
        self.device, self.progress = device, progress

    @cached_property
    def words(self) -> dict[int, str]:
        """The tokens that are whole words."""
        texts = [
            decoded.strip()
            for decoded in self.tokenizer.batch_decode(
                [[token_id] for token_id in range(len(self.tokenizer))]
            )
        ]
        reencoded_ids = self.tokenizer([f" {text}" for text in texts], add_special_tokens=False)["input_ids"]
        return {
            token_id: text
            for token_id, text in enumerate(texts)
            if text.isalpha() and reencoded_ids[token_id] == [token_id]
        }

    @cached_property
    def subword_penalty(self) -> torch.Tensor:
        """Added to scores over the vocabulary, it rules out all but whole words."""
        penalty = torch.full((self.model.config.vocab_size,), -torch.inf, device=self.device)
        penalty[list(self.words)] = 0
        return penalty

    def tokenize_with_replacements(self, example: Example, changes: Mapping[int, str]) -> list[int]:
        text = example.replace_words(changes).text
        ids: list[int] = self.tokenizer(" ".join(text.split()), truncation=True, max_length=MAX_INPUT_TOKENS)[
            "input_ids"
        ]
        return ids

    def predict_mask_candidates(self, inputs: Sequence[list[int]]) -> list[list[list[str]]]:
        """Return the most probable words for each mask of each input."""
        with self.progress("Filling in words", len(inputs)) as advance:

            def fill_batch(batch: list[list[int]]) -> list[list[list[str]]]:
                predictions = iter(self._predict_masked_words(batch))
                advance(len(batch))
                return [
                    [next(predictions) for _ in range(ids.count(self.tokenizer.mask_token_id))]
                    for ids in batch
                ]

            return map_in_batches(fill_batch, inputs, self.device)

    @torch.no_grad()
    def _predict_masked_words(self, inputs: Sequence[list[int]]) -> list[list[str]]:
        batch = self.tokenizer.pad({"input_ids": list(inputs)}, return_tensors="pt").to(self.device)
        masks = batch["input_ids"] == self.tokenizer.mask_token_id
        # Scoring the whole vocabulary at every position would cost half as much again as the encoder.
        mask_filter = self.model.get_output_embeddings().register_forward_pre_hook(
            lambda _, arguments: arguments[0][masks]
        )
        with mask_filter, enable_autocast(self.device):
            logits = self.model(**batch).logits
        return self.select_top_words(logits)

    def select_top_words(self, scores: torch.Tensor) -> list[list[str]]:
        top = (scores + self.subword_penalty).topk(min(_TOP_K, len(self.words))).indices
        return [[self.words[token_id] for token_id in row] for row in top.tolist()]


def select_replacements(word: str, candidates: Sequence[str]) -> list[str]:
    """Return the top `candidates` that differ from `word` and from each other, ignoring case."""
    distinct = {word.casefold(): word}
    for candidate in candidates:
        distinct.setdefault(candidate.casefold(), candidate)
        if len(distinct) > MAX_REPLACEMENTS:
            break
    return [copy_case(word, candidate) for candidate in list(distinct.values())[1:]] or [word]


def generate_masked_lm_variants(
    examples: Sequence[Example],
    model: MaskedLanguageModel,
    variant_count: int,
    rng: random.Random,
    inside: bool,
) -> Iterator[Example]:
    """Mask words inside or outside the spans. Variant n takes the nth most probable word for each mask."""
    mask = model.tokenizer.mask_token
    masked = [
        (example, words)
        for example in examples
        if mask not in example.text and (words := sample_words_to_edit(example, rng, inside))
    ]
    inputs = [
        model.tokenize_with_replacements(example, dict.fromkeys(words, mask)) for example, words in masked
    ]
    for (example, words), predictions in zip(masked, model.predict_mask_candidates(inputs), strict=True):
        # Masks beyond `MAX_INPUT_TOKENS` get no prediction, so their words are unchanged.
        options = {
            index: select_replacements(words[index], candidates)
            for index, candidates in zip(words, predictions, strict=False)
        }
        for rank in range(variant_count):
            yield example.replace_words(
                {index: candidates[rank % len(candidates)] for index, candidates in options.items()}
            )


def generate_synonym_examples(
    examples: Sequence[Example], model: MaskedLanguageModel, variant_count: int, rng: random.Random
) -> Iterator[Example]:
    """Replace words by their nearest neighbours among the model's embeddings, ignoring context."""
    vectors = torch.nn.functional.normalize(model.model.get_input_embeddings().weight.detach())
    ids = {word: token_id for token_id, word in model.words.items()}

    @cache
    def find_synonyms(word: str) -> list[str]:
        if (token_id := ids.get(word.lower())) is None:
            return [word]
        [nearest] = model.select_top_words(vectors[token_id, None] @ vectors.T)
        # The nearest neighbours are inflections of the word itself.
        return select_replacements(
            word, [candidate for candidate in nearest if candidate[:4].lower() != word[:4].lower()]
        )

    for example in examples:
        for _ in range(variant_count):
            yield example.replace_words(
                {
                    index: rng.choice(find_synonyms(word))
                    for index, word in sample_words_to_edit(example, rng).items()
                }
            )
