"""MELM (Zhou and others, ACL 2022): a language model learns to fill in entities from their labels."""

import random
from collections.abc import Collection, Iterator, Sequence

import numpy as np
import torch

from talentgraph.nlp.training.augmentation.sampling import get_word_labels, sample_words_to_edit
from talentgraph.nlp.training.augmentation.substitution import MaskedLanguageModel, select_replacements
from talentgraph.nlp.training.batching import PackedSequences
from talentgraph.nlp.training.config import Recipe
from talentgraph.nlp.training.examples import Example
from talentgraph.nlp.training.loop import run_training_loop

TRAINING_MASK_RATE, GENERATION_MASK_RATE = 0.7, 0.5
RECIPE = Recipe(epochs=5, learning_rate=2e-5, batch_size=16)


class _MaskedEntityLoss(torch.nn.Module):
    def __init__(self, model: MaskedLanguageModel) -> None:
        super().__init__()
        self.model, self.mask_id = model.model, model.tokenizer.mask_token_id

    def forward(self, mask: torch.Tensor, ids: torch.Tensor, in_entity: torch.Tensor) -> torch.Tensor:
        is_masked = in_entity & (torch.rand(ids.shape, device=ids.device) < TRAINING_MASK_RATE)
        logits = self.model(input_ids=ids.masked_fill(is_masked, self.mask_id), attention_mask=mask).logits
        targets = ids.masked_fill(~is_masked, -100).flatten()
        return torch.nn.functional.cross_entropy(logits.flatten(0, 1), targets, reduction="sum")


def generate_melm_examples(
    examples: Sequence[Example], model: MaskedLanguageModel, variant_count: int, rng: random.Random
) -> Iterator[Example]:
    mask = model.tokenizer.mask_token
    examples = [example for example in examples if example.spans and mask not in example.text]
    if not examples:
        return
    markers = _add_label_tokens(model, sorted({span.label for example in examples for span in example.spans}))

    def linearize_example(example: Example, masked: Collection[int] = ()) -> list[int]:
        """Return the token ids of `example`, with each entity word between two markers of its label."""
        changes = {
            index: f"<{label}> {mask if index in masked else example.text[start:end]}<{label}>"
            for index, (label, (start, end)) in enumerate(
                zip(get_word_labels(example), example.words, strict=True)
            )
            if label
        }
        return model.tokenize_with_replacements(example, changes)

    def build_row(example: Example) -> list[np.ndarray]:
        ids = np.array(linearize_example(example))
        is_marker = np.isin(ids, markers)
        return [ids, (is_marker.cumsum() % 2 == 1) & ~is_marker]

    sequences = PackedSequences.from_rows(map(build_row, examples))
    run_training_loop(_MaskedEntityLoss(model), sequences, RECIPE, progress=model.progress)
    masked = [
        (example, sample_words_to_edit(example, rng, inside=True, rate=GENERATION_MASK_RATE))
        for example in examples
        for _ in range(variant_count)
    ]
    inputs = [linearize_example(example, words) for example, words in masked]
    for (example, words), predictions in zip(masked, model.predict_mask_candidates(inputs), strict=True):
        pairs = zip(words, predictions, strict=False)
        yield example.replace_words(
            {index: rng.choice(select_replacements(words[index], candidates)) for index, candidates in pairs}
        )


@torch.no_grad()
def _add_label_tokens(model: MaskedLanguageModel, labels: Sequence[str]) -> list[int]:
    """Add a token per label, initialized with the embedding of the label's name, and return their ids."""
    names = model.tokenizer(
        [f" {label.replace('_', ' ').lower()}" for label in labels], add_special_tokens=False
    )
    model.tokenizer.add_tokens([f"<{label}>" for label in labels], special_tokens=True)
    vectors = model.model.resize_token_embeddings(len(model.tokenizer), mean_resizing=False).weight
    markers = [model.tokenizer.get_added_vocab()[f"<{label}>"] for label in labels]
    for marker, ids in zip(markers, names["input_ids"], strict=True):
        vectors[marker] = vectors[ids].mean(0)
    return markers
