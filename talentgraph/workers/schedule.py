"""The periodic jobs. Each holds a lease in the graph, so that two runs never overlap."""

import time

from talentgraph.api import TalentGraph
from talentgraph.graph.leases import hold_lease
from talentgraph.pipeline.loading import MAX_BATCH_DOCUMENTS
from talentgraph.workers.logs import log_and_suppress_errors, logger


def list_due_sources(graph: TalentGraph, *, boards: bool) -> list[str]:
    with log_and_suppress_errors(graph):
        return [
            source.name
            for source in graph.sources.list()
            if source.is_board == boards and source.due_at <= time.time()
        ]
    return []


def sync_source(graph: TalentGraph, name: str) -> None:
    with log_and_suppress_errors(graph):
        [result] = graph.sources.sync([name], queue=True, if_due=True)
        if result.error:
            # The error can name a file, and so a person.
            logger.warning(
                "Synced %s: %s; `talentgraph sources list` has the error.", name, result.source.result
            )
        elif any(result.counts.values()):
            logger.info("Synced %s: %s.", name, result.source.result)


def run_maintenance(graph: TalentGraph) -> None:
    with log_and_suppress_errors(graph), hold_lease(graph.context.store, "upkeep") as is_acquired:
        if is_acquired:
            for job in (graph.sources.close_expired, graph.expire):
                with log_and_suppress_errors():
                    job()
    with log_and_suppress_errors(graph):
        if _is_queue_idle(graph) and graph.embed_if_stale():
            logger.info("Embedded.")
    with log_and_suppress_errors(graph):
        if error := graph.alerts.check(create=_is_queue_idle(graph)).error:
            logger.warning("%s The alerts will be sent again.", error)


def _is_queue_idle(graph: TalentGraph) -> bool:
    """During a large load, an embedding or a check for alerts would slow it and be outdated at once."""
    return graph.queue.status().waiting <= MAX_BATCH_DOCUMENTS
