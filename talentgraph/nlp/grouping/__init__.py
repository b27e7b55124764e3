"""Entity normalization: maps all wordings of a concept to one entity, favouring precision over recall."""

from talentgraph.nlp.grouping.entities import entity_for, list_candidate_keys
from talentgraph.nlp.grouping.mentions import group_spans

__all__ = ["entity_for", "group_spans", "list_candidate_keys"]
