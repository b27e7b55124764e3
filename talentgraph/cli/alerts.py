"""`alerts`."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from talentgraph.cli.options import JsonOption
from talentgraph.cli.output import format_timestamp, print_rows, print_to_stderr
from talentgraph.cli.session import open_graph

if TYPE_CHECKING:
    from talentgraph.api import TalentGraph

app = typer.Typer()


@app.command("alerts")
def check_and_list_alerts(
    ad: Annotated[str | None, typer.Argument(metavar="[AD]", help="Only those for this ad.")] = None,
    dismiss: Annotated[bool, typer.Option("--dismiss", help="Do not list these again.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Check for new strong matches, send them to the webhook, and list them."""
    with open_graph() as graph:
        check_alerts(graph)
        alerts = graph.alerts.list_pending(ad)
        rows = [asdict(alert) | {"created_at": format_timestamp(alert.created_at)} for alert in alerts]
        if not as_json:
            rows = [
                {name: row[name] for name in ("kind", "ad", "candidate", "name", "score")} for row in rows
            ]
        print_rows(rows, as_json, empty="There are no new matches.")
        if dismiss:
            graph.alerts.dismiss([alert.id for alert in alerts])


def check_alerts(graph: "TalentGraph") -> None:
    with graph.context.progress("Checking for alerts"):
        if error := graph.alerts.check().error:
            print_to_stderr(f"Warning: {error} `talentgraph alerts` and `talentgraph up` try again.")
