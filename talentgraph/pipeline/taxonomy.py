"""Loads ESCO into the graph, and links skills and titles to its concepts."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from more_itertools import chunked

from talentgraph.graph.store import Store
from talentgraph.graph.taxonomy import (
    TaxonomyState,
    read_concepts,
    read_taxonomy_state,
    read_unmapped_entities,
    replace_taxonomy,
    write_concept_mappings,
)
from talentgraph.nlp.linking.concepts import ConceptIndex, TextEncoder, encode_concepts
from talentgraph.progress import Progress, ignore_progress
from talentgraph.records import Label
from talentgraph.taxonomy import Concept, Pillar
from talentgraph.vectors import normalize_vectors

_LABELS_BY_PILLAR = {
    Pillar.SKILL: (Label.TECHNICAL_SKILL, Label.SOFT_SKILL, Label.LANGUAGE),
    Pillar.OCCUPATION: (Label.TITLE,),
}
_CONCEPT_BATCH_SIZE = 1_000
_ENTITY_BATCH_SIZE = 10_000


def load_taxonomy(
    store: Store, concepts: Sequence[Concept], encoder_name: str | None, progress: Progress = ignore_progress
) -> None:
    """Replace the graph's taxonomy, unless it is this one already."""
    if encoder_name and Path(encoder_name).is_dir():
        # Later runs, which link new entities, may have another working directory.
        encoder_name = str(Path(encoder_name).absolute())
    digest = hashlib.sha256(repr((concepts, encoder_name)).encode()).hexdigest()
    state = TaxonomyState(digest, encoder_name)
    if read_taxonomy_state(store) == state:
        return
    # The shipped encoder is fast enough to need no stored vectors, which a new release would outdate.
    vectors = (
        _embed_and_quantize_concepts(concepts, encoder_name, progress)
        if encoder_name
        else [None] * len(concepts)
    )
    with progress("Writing concepts", 1) as advance:
        replace_taxonomy(store, state, concepts, vectors)
        advance(1)


def map_new_entities_to_concepts(
    store: Store, phrase_encoder: TextEncoder, progress: Progress = ignore_progress
) -> None:
    """Look up the entities that have not been looked up in the graph's taxonomy, if it has one."""
    state = read_taxonomy_state(store)
    if state is None:
        return
    for pillar, labels in _LABELS_BY_PILLAR.items():
        entities = [entity for label in labels for entity in read_unmapped_entities(store, label)]
        concepts, vectors = read_concepts(store, pillar) if entities else ([], [])
        if not concepts:
            continue
        with progress(f"Linking to {pillar}s", len(entities)) as advance:
            sentences = (
                (_load_sentence_encoder(state.encoder), normalize_vectors(np.array(vectors, np.float32)))
                if state.encoder
                else None
            )
            index = ConceptIndex(concepts, phrase_encoder, sentences)
            for batch in chunked(entities, _ENTITY_BATCH_SIZE):
                write_concept_mappings(store, state, batch, list(index.link_entities(batch)))
                advance(len(batch))


def _load_sentence_encoder(name: str) -> TextEncoder:
    from talentgraph.nlp.encoders.sentence import SentenceEncoder

    return SentenceEncoder(name)


def _embed_and_quantize_concepts(
    concepts: Sequence[Concept], encoder_name: str, progress: Progress
) -> Sequence[list[int] | None]:
    """Return vectors quantized to 8-bit integers, which Neo4j stores in a fraction of the space."""
    encoder, rows = _load_sentence_encoder(encoder_name), []
    with progress("Encoding concepts", len(concepts)) as advance:
        for batch in chunked(concepts, _CONCEPT_BATCH_SIZE):
            vectors = encode_concepts(batch, encoder)
            rows += np.round(127 * vectors / np.abs(vectors).max(axis=1, keepdims=True)).astype(int).tolist()
            advance(len(vectors))
    return rows
