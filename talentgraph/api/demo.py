"""Loads the fictional sample into a temporary graph."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from talentgraph.api import TalentGraph
from talentgraph.api.context import AppContext
from talentgraph.progress import Progress, ignore_progress
from talentgraph.settings import Settings

SAMPLE_DIRECTORY = Path(__file__).parents[1] / "sample"
DEMO_AD = "sample:data-engineer"


def ingest_and_embed_sample(graph: TalentGraph) -> None:
    graph.ingest(SAMPLE_DIRECTORY / "ads.jsonl", "ad", source="sample")
    graph.ingest(SAMPLE_DIRECTORY / "cvs.jsonl", "cv", source="sample")
    graph.embed()


@contextmanager
def open_sample_graph(progress: Progress = ignore_progress) -> Iterator[TalentGraph]:
    """Yield a graph with the sample. Its server and data are removed on exit."""
    # On Windows, a file that another program still has open cannot be deleted.
    with TemporaryDirectory(prefix="talentgraph-demo-", ignore_cleanup_errors=True) as home:
        settings = Settings.from_environment(home=home, neo4j_memory_mb=1024).model_copy(
            update={"neo4j_uri": None, "broker_url": None, "webhook_url": None}
        )
        graph = TalentGraph(AppContext(settings, progress))
        try:
            ingest_and_embed_sample(graph)
            yield graph
        finally:
            graph.db.stop()
