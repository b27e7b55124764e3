"""Data augmentation that keeps the labels aligned with the text."""

import random
from collections.abc import Iterable
from dataclasses import replace

import torch

from talentgraph.nlp.training.augmentation import noise
from talentgraph.nlp.training.augmentation.daga import generate_daga_examples
from talentgraph.nlp.training.augmentation.melm import generate_melm_examples
from talentgraph.nlp.training.augmentation.substitution import (
    MaskedLanguageModel,
    generate_masked_lm_variants,
    generate_synonym_examples,
)
from talentgraph.nlp.training.config import Method, Recipe
from talentgraph.nlp.training.examples import Corpus, Example
from talentgraph.progress import Progress, ignore_progress

_NOISE_FUNCTIONS = {
    Method.DELETION: noise.sample_word_deletions,
    Method.SWAP: noise.sample_adjacent_swaps,
    Method.SPELLING: noise.sample_misspellings,
}


def augment_corpus(
    corpus: Corpus, recipe: Recipe, device: torch.device, progress: Progress = ignore_progress
) -> list[Example]:
    """Return up to `recipe.variants` new examples per example of `corpus`, by the method `recipe.augment`."""
    method, examples, variant_count = recipe.augment, corpus.examples, recipe.variants
    rng = random.Random(recipe.seed)
    torch.manual_seed(recipe.seed)
    variants: Iterable[Example]
    if method in _NOISE_FUNCTIONS:
        variants = (
            example.replace_words(_NOISE_FUNCTIONS[method](example, rng))
            for example in examples
            for _ in range(variant_count)
        )
    elif method == Method.DAGA:
        variants = generate_daga_examples(corpus, variant_count, recipe.seed, device, progress)
    else:
        model = MaskedLanguageModel(recipe.language_model, device, progress)
        if method == Method.SYNONYM:
            variants = generate_synonym_examples(examples, model, variant_count, rng)
        elif method == Method.MELM:
            variants = generate_melm_examples(examples, model, variant_count, rng)
        else:
            variants = generate_masked_lm_variants(
                examples, model, variant_count, rng, inside=method == Method.KEYWORD
            )
    originals = {example.text for example in examples}
    return [_mark_as_augmented(variant, str(method)) for variant in variants if variant.text not in originals]


def _mark_as_augmented(variant: Example, method: str) -> Example:
    """Flag `variant` so that evaluation rejects it, and drop the keys that describe the original text."""
    stale_keys = ("between", "lines", "tokens", "answer", "_input_hash", "_task_hash")
    row = {key: value for key, value in variant.row.items() if key not in stale_keys}
    return replace(variant, row={**row, "augmented": method})
