"""A document's profile vector: the weighted mean of its entities' phrase vectors."""

import math
from collections.abc import Sequence

import numpy as np

from talentgraph.nlp.encoders.phrase import PhraseEncoder
from talentgraph.records import EntityEdge, Label
from talentgraph.vectors import normalize_vectors

# Soft skills, languages and education levels occur in every occupation, so they have no weight.
LABEL_WEIGHTS = {Label.TITLE: 3.0, Label.TECHNICAL_SKILL: 1.0, Label.FIELD_OF_STUDY: 0.7}
# The first title is the document's primary one. Other undated titles often name a colleague or an exam.
PRIMARY_TITLE_WEIGHT, UNDATED_TITLE_WEIGHT = 2.0, 0.5
# Entities of the latest job count double, and the weight decays with each earlier job.
LATEST_JOB_WEIGHT, JOB_RECENCY_DECAY = 2.0, 0.75


def compute_profile_vector(edges: Sequence[EntityEdge], encoder: PhraseEncoder) -> tuple[float, ...]:
    weighted_edges = sorted(
        (edge for edge in edges if edge.entity.label in LABEL_WEIGHTS), key=lambda edge: edge.entity.key
    )
    if not weighted_edges:
        return ()
    job_ends = sorted({edge.last_used for edge in edges if edge.last_used}, reverse=True)
    titles = (edge for edge in weighted_edges if edge.entity.label is Label.TITLE and any(edge.ends))
    primary_title = min(titles, key=lambda edge: edge.starts[0], default=None)

    def compute_weight(edge: EntityEdge) -> float:
        weight = LABEL_WEIGHTS[edge.entity.label] * (1 + math.log(len(edge.starts) or 1))
        if edge is primary_title:
            weight *= PRIMARY_TITLE_WEIGHT
        elif edge.entity.label is Label.TITLE and not edge.last_used:
            weight *= UNDATED_TITLE_WEIGHT
        return weight * (
            LATEST_JOB_WEIGHT * JOB_RECENCY_DECAY ** job_ends.index(edge.last_used) if edge.last_used else 1
        )

    vectors = encoder.encode([edge.entity.phrase for edge in weighted_edges])
    return tuple(
        normalize_vectors(np.array(list(map(compute_weight, weighted_edges)), np.float32) @ vectors).tolist()
    )
