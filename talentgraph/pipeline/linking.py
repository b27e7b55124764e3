"""Links entities to each other and to a taxonomy. The result depends only on the graph."""

from typing import NamedTuple

from talentgraph.graph.links import EntityLink, read_document_frequencies, replace_links
from talentgraph.graph.store import Store
from talentgraph.nlp.encoders.phrase import PhraseEncoder
from talentgraph.nlp.linking.hypernyms import find_hypernyms
from talentgraph.nlp.linking.neighbours import find_related_entity_pairs
from talentgraph.pipeline.taxonomy import map_new_entities_to_concepts
from talentgraph.progress import Progress, ignore_progress


class LinkingResult(NamedTuple):
    changed_count: int
    """The number of `KIND_OF` and `RELATED_TO` links that were added or removed."""
    frequencies: dict[str, int]
    """The number of documents of each entity key."""
    parents: dict[str, str]


def link_hypernyms_and_neighbours(
    store: Store, encoder: PhraseEncoder, progress: Progress = ignore_progress
) -> LinkingResult:
    with progress("Linking entities", 3) as advance:
        document_frequencies = read_document_frequencies(store)
        parents = find_hypernyms(document_frequencies, encoder)
        advance(1)
        neighbours = find_related_entity_pairs(document_frequencies, encoder)
        advance(1)
        links = [EntityLink("KIND_OF", child, parent) for child, parent in parents.items()]
        links += [EntityLink("RELATED_TO", *pair, similarity) for pair, similarity in neighbours.items()]
        changed_count = replace_links(store, links)
        advance(1)
    map_new_entities_to_concepts(store, encoder, progress)
    frequencies = {entity.key: count for entity, count in document_frequencies.items()}
    return LinkingResult(changed_count, frequencies, parents)
