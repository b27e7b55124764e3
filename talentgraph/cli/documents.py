"""`extract`, `parse` and `ingest`."""

import json
import sys
from collections import Counter
from dataclasses import asdict
from typing import Annotated, Any

import typer

from talentgraph.cli.alerts import check_alerts
from talentgraph.cli.options import (
    AppliedToOption,
    DeviceOption,
    JsonOption,
    ModelOption,
    PluralKind,
    QueueOption,
    parse_assignments,
)
from talentgraph.cli.output import (
    format_for_terminal,
    format_reason_with_remedy,
    print_ingest_result,
    print_json,
    print_rows,
    print_to_stderr,
)
from talentgraph.cli.session import open_graph
from talentgraph.nlp.structure.facts import get_candidate_name
from talentgraph.records import Extraction, IngestResult, IngestStatus

app = typer.Typer()

KindArgument = Annotated[
    PluralKind, typer.Argument(metavar="ads|cvs", case_sensitive=False, help="What the documents are.")
]
PathsArgument = Annotated[list[str], typer.Argument(metavar="PATH...", help="Files or directories.")]
SourceOption = Annotated[
    str | None, typer.Option("--source", metavar="NAME", help="Where they come from; ids become NAME:ID.")
]
EncodingOption = Annotated[
    str | None,
    typer.Option("--encoding", metavar="NAME", help="The encoding of text files that are not Unicode."),
]
ProcessesOption = Annotated[
    int | None, typer.Option("--processes", min=1, help="Processes that tag; by default, one per core.")
]
ColumnOption = Annotated[
    list[str] | None,
    typer.Option("--column", metavar="FIELD=COLUMN", help="An export's column for a field, as in text=Body."),
]


@app.command("extract")
def extract_documents(
    kind: KindArgument,
    paths: PathsArgument,
    source: SourceOption = None,
    column: ColumnOption = None,
    encoding: EncodingOption = None,
    model: ModelOption = None,
    device: DeviceOption = "cpu",
    processes: ProcessesOption = None,
    prodigy: Annotated[
        bool, typer.Option("--prodigy", help="Print Prodigy JSON Lines, the least certain document first.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Tag ads or CVs without a database."""
    has_failure, extractions = False, []
    with open_graph(model=model, device=device, processes=processes) as graph:
        for result in graph.extract(
            paths, kind.singular, source=source, columns=parse_assignments(column), encoding=encoding
        ):
            if isinstance(result, IngestResult):
                has_failure |= result.status is IngestStatus.FAILED
                print_ingest_result(result)
            elif prodigy:
                extractions.append(result)
            elif as_json:
                print_json(_serialize_extraction(result))
            else:
                print(f"\n{format_for_terminal(result.document.id)}")
                print_rows(_group_entities_by_type(result), as_json=False, empty="No entities.")
                for note in result.document.notes:
                    print_to_stderr(f"{'note':<10}{result.document.id}: {note}")
    if prodigy:
        from talentgraph.nlp.training.corpus_writer import to_prodigy_tasks

        print_rows(to_prodigy_tasks(extractions), as_json=True)
    raise typer.Exit(has_failure)


@app.command("parse")
def parse_cvs(
    paths: PathsArgument,
    source: SourceOption = None,
    column: ColumnOption = None,
    encoding: EncodingOption = None,
    as_json: JsonOption = False,
) -> None:
    """Print CVs as JSON Resume, without a database. Exits with 1 if any failed."""
    has_failure = False
    with open_graph(processes=None) as graph:
        for result in graph.parse(paths, source=source, columns=parse_assignments(column), encoding=encoding):
            if isinstance(result, IngestResult):
                has_failure |= result.status is IngestStatus.FAILED
                print_ingest_result(result)
                continue
            if as_json:
                print_json(result)
            else:
                print(format_for_terminal(json.dumps(result, indent=2, ensure_ascii=False)))
            for note in result["meta"].get("notes", ()):
                print_to_stderr(f"{'note':<10}{result['meta']['id']}: {note}")
    raise typer.Exit(has_failure)


@app.command("ingest")
def ingest_documents(
    kind: KindArgument,
    inputs: Annotated[
        list[str], typer.Argument(metavar="SOURCE...", help="Files, directories or board addresses.")
    ],
    source: SourceOption = None,
    column: ColumnOption = None,
    encoding: EncodingOption = None,
    applied_to: AppliedToOption = None,
    queue: QueueOption = False,
    model: ModelOption = None,
    device: DeviceOption = "cpu",
    processes: ProcessesOption = None,
    as_json: JsonOption = False,
) -> None:
    """Load ads or CVs into the graph. Exits with 1 if any failed; the others still load."""
    counts: Counter[IngestStatus] = Counter()
    with open_graph(model=model, device=device, processes=processes) as graph:
        for result in graph.stream_ingest(
            inputs,
            kind.singular,
            source=source,
            columns=parse_assignments(column),
            encoding=encoding,
            queue=queue,
            applied_to=applied_to,
        ):
            counts[result.status] += 1
            if as_json:
                print_json(asdict(result) | {"reason": format_reason_with_remedy(result)})
            elif result.reason:
                print_ingest_result(result)
            else:
                print(format_for_terminal(f"{result.status:<10}{result.id}"))
            if as_json and result.status is IngestStatus.FAILED:
                print_ingest_result(result)
        if graph.context.settings.webhook_url and (
            counts[IngestStatus.ADDED] or counts[IngestStatus.UPDATED]
        ):
            check_alerts(graph)
    if counts.total() > 1:
        sys.stdout.flush()
        print_to_stderr(
            ", ".join(f"{counts[status]:,} {status}" for status in IngestStatus if counts[status]) + "."
        )
    raise typer.Exit(IngestStatus.FAILED in counts)


def _serialize_extraction(extraction: Extraction) -> dict[str, Any]:
    document = extraction.document
    mentions = [
        {
            "start": mention.start,
            "end": mention.end,
            "label": mention.entity.label,
            "entity": mention.entity.key,
            "name": mention.entity.name,
            "need": mention.need,
            "choice": mention.choice,
            "proficiency": mention.proficiency,
            "last_used": mention.last_used,
            "confidence": round(mention.confidence, 3),
        }
        for mention in extraction.mentions
    ]
    return {
        "id": document.id,
        "title": document.title,
        "name": get_candidate_name(extraction),
        "text": document.text,
        "mentions": mentions,
        "facts": extraction.facts.to_properties(),
        "notes": document.notes,
    }


def _group_entities_by_type(extraction: Extraction) -> list[dict[str, Any]]:
    names: dict[tuple[str, str], list[str]] = {}
    for edge in extraction.edges:
        need = edge.need if extraction.document.kind == "ad" else "has"
        names.setdefault((edge.entity.label, need), []).append(edge.entity.name)
    return [{"type": label, "need": need, "entities": names[label, need]} for label, need in sorted(names)]
