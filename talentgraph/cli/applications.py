"""`stage`, `note`, `board` and `history`."""

from dataclasses import asdict
from typing import Annotated

import typer

from talentgraph.cli.options import AdIdArgument, DocumentArgument, JsonOption, KindOption
from talentgraph.cli.output import format_timestamp, print_rows, print_text_or_json
from talentgraph.cli.session import get_user_name, open_graph
from talentgraph.records import DocumentKind

app = typer.Typer()


@app.command("stage")
def move_candidates(
    ad: AdIdArgument,
    candidates: Annotated[list[str], typer.Argument(metavar="CANDIDATE...", help="Candidates' ids.")],
    stage: Annotated[
        str, typer.Argument(help="By default new, screening, interview, offer, hired or rejected.")
    ],
    note: Annotated[str, typer.Option(help="A note, or the reason for a rejection.")] = "",
    as_json: JsonOption = False,
) -> None:
    """Move candidates to a stage of an ad's board."""
    with open_graph() as graph:
        ad_id = graph.applications.move(ad, candidates, stage, note, by=get_user_name())
    for candidate in candidates:
        row = {"ad": ad_id, "candidate": candidate, "stage": stage.lower(), "note": note}
        print_text_or_json(f"Moved {candidate} to {row['stage']}.", row, as_json)


@app.command("note")
def add_note(
    ad: AdIdArgument,
    candidate: Annotated[str, typer.Argument(help="A candidate's id.")],
    text: str,
    as_json: JsonOption = False,
) -> None:
    """Add a note on a candidate to an ad's history."""
    from talentgraph.api.matching import Stored

    with open_graph() as graph:
        ad_id = graph.add_note(Stored(ad), candidate, text, by=get_user_name())
    print_text_or_json("Added the note.", {"ad": ad_id, "candidate": candidate, "note": text}, as_json)


@app.command("board")
def show_board(ad: AdIdArgument, as_json: JsonOption = False) -> None:
    """List an ad's candidates by stage."""
    with open_graph() as graph:
        applications = [item for items in graph.applications.get_board(ad).stages.values() for item in items]
        summaries = graph.browsing.get_summaries(DocumentKind.CV, [item.candidate for item in applications])
    rows = (
        {
            "stage": item.stage,
            "candidate": item.candidate,
            "name": summaries[item.candidate].name,
            "applied": item.applied,
            "since": format_timestamp(item.decided_at),
            "note": item.note,
        }
        for item in applications
        if item.candidate in summaries
    )
    print_rows(rows, as_json, empty="Nobody has applied to this ad or been saved for it.")


@app.command("history")
def show_history(id: DocumentArgument, kind: KindOption = None, as_json: JsonOption = False) -> None:
    """List the applications, moves and notes of an ad or a candidate, oldest first."""
    with open_graph() as graph:
        events = graph.list_history(DocumentKind(kind.singular) if kind else None, id)
    rows = (asdict(event) | {"recorded_at": format_timestamp(event.recorded_at)} for event in events)
    print_rows(rows, as_json, empty="Nothing is on record.")
