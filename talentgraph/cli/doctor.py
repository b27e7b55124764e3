"""`doctor`."""

from collections import Counter
from dataclasses import asdict

import typer

from talentgraph.cli.options import JsonOption, ModelOption
from talentgraph.cli.output import format_for_terminal, print_json
from talentgraph.cli.remedies import REMEDIES

app = typer.Typer()

_FINDING_REMEDIES = REMEDIES | {
    "documents_parked": "`talentgraph queue status` says why.",
    "embeddings_outdated": "Run `talentgraph embed`.",
    "extractions_stale": "Run `talentgraph retag`.",
    "gpu_available": "Ask for it with --device cuda or auto.",
    "neo4j_stopped": "`talentgraph db start` starts it.",
    "no_worker": "Run `talentgraph worker` with the same settings.",
    "rebuild_due": "Run `talentgraph db rebuild`.",
    "redis_stopped": "`talentgraph up` starts it.",
    "restore_unfinished": "Unless it still runs, repeat `talentgraph restore`.",
    "sync_due": "Run `talentgraph up`, or `talentgraph sources sync`.",
    "sync_failed": "`talentgraph sources list` says why.",
}


@app.command("doctor")
def run_doctor_checks(model: ModelOption = None, as_json: JsonOption = False) -> None:
    """Check the set-up, and say how to fix each problem."""
    from talentgraph.api.doctor import Severity, examine

    counts: Counter[Severity] = Counter()
    for finding in examine(remedies=_FINDING_REMEDIES, model=model):
        counts[finding.status] += 1
        if as_json:
            print_json(asdict(finding))
        else:
            print(f"{finding.status:<9}{finding.check:<13}{format_for_terminal(finding.message)}", flush=True)
    if not as_json:
        print(f"\nFaults: {counts[Severity.FAULT]}. Warnings: {counts[Severity.WARNING]}.")
    raise typer.Exit(bool(counts[Severity.FAULT]))
