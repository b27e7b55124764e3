"""The general entities that a specific one implies, as PostgreSQL implies SQL."""

from collections.abc import Iterable
from functools import cache

from more_itertools import map_reduce

from talentgraph.nlp.grouping.entities import entity_for
from talentgraph.nlp.grouping.normalization import read_data_rows
from talentgraph.records import Entity, Label


def list_implied_entities(entities: Iterable[Entity]) -> list[Entity]:
    return [general for entity in entities for general in _load_general_entities().get(entity.key, ())]


@cache
def _load_general_entities() -> dict[str, list[Entity]]:
    pairs = (
        (entity_for(Label(label), specific).key, entity_for(Label(label), general))
        for label, (general, *specifics) in read_data_rows("specializations")
        for specific in specifics
    )
    return dict(map_reduce(pairs, lambda pair: pair[0], lambda pair: pair[1]))
