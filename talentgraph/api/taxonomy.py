"""Linking the graph to ESCO."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from talentgraph.api.context import AppContext
from talentgraph.graph.taxonomy import read_taxonomy_counts, remove_taxonomy
from talentgraph.taxonomy import Pillar


@dataclass(frozen=True, slots=True)
class TaxonomyCoverage:
    pillar: Pillar
    concepts: int
    linked: int
    """How many entities map to one of those concepts."""


class TaxonomyManager:
    def __init__(self, context: AppContext) -> None:
        self._context = context

    def load(self, directory: str | PathLike[str], encoder: str | None = None) -> list[TaxonomyCoverage]:
        """Load an ESCO download and link the graph's skills and titles to it. `embed` links later ones.

        `encoder` is a sentence encoder's name on the Hugging Face hub, or its directory.
        """
        from talentgraph.ingest.esco import read_esco
        from talentgraph.pipeline.taxonomy import load_taxonomy, map_new_entities_to_concepts

        context = self._context
        # Read first, so that a wrong directory is reported without starting a server.
        concepts = read_esco(Path(directory).expanduser())
        load_taxonomy(context.store, concepts, encoder, context.progress)
        map_new_entities_to_concepts(context.store, context.encoder, context.progress)
        return self.status()

    def status(self) -> list[TaxonomyCoverage]:
        rows = read_taxonomy_counts(self._context.store)
        return [TaxonomyCoverage(Pillar(row["pillar"]), row["concepts"], row["linked"]) for row in rows]

    def remove(self) -> None:
        """Remove the concepts and the links to them. Entities and documents stay."""
        remove_taxonomy(self._context.store)
