"""`bias rankings` and `bias report`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from talentgraph.cli.options import JsonOption
from talentgraph.cli.output import format_timestamp, print_rows, print_to_stderr
from talentgraph.cli.session import open_graph

app = typer.Typer()
commands = typer.Typer(help="Evidence for a bias audit.", no_args_is_help=True)
app.add_typer(commands, name="bias")

AdOption = Annotated[str | None, typer.Option("--ad", metavar="AD", help="Only this ad.")]


@commands.command("rankings")
def list_rankings(
    ad: AdOption = None,
    limit: Annotated[int, typer.Option(min=1, max=10**9, help="How many of the latest.")] = 100,
    as_json: JsonOption = False,
) -> None:
    """List the rankings that were shown, to whom, and with which settings."""
    with open_graph() as graph:
        rankings = graph.bias.list_rankings(ad, limit=limit).items
    rows = [asdict(ranking) | {"shown_at": format_timestamp(ranking.shown_at)} for ranking in rankings]
    if not as_json:
        rows = [
            {name: row[name] for name in ("shown_at", "by", "ad", "settings")}
            | {"listed": len(row["scores"])}
            for row in rows
        ]
    print_rows(rows, as_json, empty="No ranking is on record.")


@commands.command("report")
def print_report(
    groups: Annotated[
        Path, typer.Argument(help="A CSV file of candidates' ids and groups. It is not stored.")
    ],
    ad: AdOption = None,
    as_json: JsonOption = False,
) -> None:
    """Print each group's selection rate and impact ratio by stage."""
    with open_graph() as graph:
        report = graph.bias.build_report(groups, ad)
    rows = (asdict(rate) | ({} if as_json else {"group": rate.group or "(unknown)"}) for rate in report.rates)
    print_rows(rows, as_json, empty="No ranking or application is on record.")
    print_to_stderr(
        f"Applications: {report.application_count:,}. Rankings: {report.ranking_count:,}. "
        f"Rows that name no stored candidate: {report.unmatched_row_count:,}."
    )
