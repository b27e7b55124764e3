"""A self-hosted talent graph: job ads and CVs in, explained shortlists out."""

from typing import TYPE_CHECKING, Any

from talentgraph.errors import TalentGraphError

if TYPE_CHECKING:
    from talentgraph.api import TalentGraph

__all__ = ["TalentGraph", "TalentGraphError"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `talentgraph --help` stays quick.
    if name == "TalentGraph":
        from talentgraph.api import TalentGraph

        return TalentGraph
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
