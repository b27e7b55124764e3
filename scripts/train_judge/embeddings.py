"""Chooses the judge's vocabulary, and initializes its embeddings from two pretrained encoders."""

import math
import re
from collections import Counter
from collections.abc import Sequence

import torch
from more_itertools import chunked
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

from talentgraph.nlp.encoders.phrase import PhraseEncoder, build_bigrams
from talentgraph.nlp.judging.vocabulary import split_words

DIMENSIONS = 208
MAX_WORDS, MAX_BIGRAMS = 22_000, 13_000
_LOWER_CASE_WORD = re.compile(r"\b[a-z]+\b")


def choose_terms(texts: Sequence[str], phrases: Sequence[str]) -> dict[str, float]:
    """Map each term to its inverse document frequency in `texts`, scaled to at most 1.

    A capitalized word counts only in `phrases`, which name skills. That keeps out people, places and
    employers, so that one which the parser missed still moves no score.
    """
    document_counts, counts, bigram_counts = Counter[str](), Counter[str](), Counter[str]()
    for text in texts:
        words = split_words(text)
        document_counts.update({*words, *build_bigrams(words)})
        counts.update(set(split_words(" ".join(_LOWER_CASE_WORD.findall(text)))))
    for words in map(split_words, phrases):
        counts.update(words)
        bigram_counts.update(build_bigrams(words))
    terms = [term for term, _ in (*counts.most_common(MAX_WORDS), *bigram_counts.most_common(MAX_BIGRAMS))]
    return {term: min(math.log(len(texts) / (document_counts[term] + 1)) / 6, 1) for term in sorted(terms)}


@torch.no_grad()
def initialize_embeddings(terms: Sequence[str], encoder_name: str, device: torch.device) -> torch.Tensor:
    """The sentence encoder knows synonyms, and the phrase vectors know which skills occur together."""
    tokenizer, model = (
        AutoTokenizer.from_pretrained(encoder_name),
        AutoModel.from_pretrained(encoder_name).to(device),
    )
    rows = {}
    for batch in chunked(sorted(terms, key=lambda term: len(tokenizer.tokenize(term))), 256):
        inputs = tokenizer(batch, padding=True, return_tensors="pt").to(device)
        states = model(**inputs).last_hidden_state * inputs["attention_mask"][..., None]
        rows.update(zip(batch, states.sum(1), strict=True))
    semantic = functional.normalize(torch.stack([rows[term] for term in terms]))
    topical = torch.from_numpy(PhraseEncoder.load().encode(terms)).to(device)
    vectors = torch.cat([functional.normalize(semantic - semantic.mean(0)), 0.6 * topical], dim=1)
    vectors -= vectors.mean(0)
    return functional.normalize(vectors @ torch.linalg.svd(vectors, full_matrices=False).Vh[:DIMENSIONS].T)
