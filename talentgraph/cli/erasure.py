"""`forget`, `expire` and `readmit`."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from talentgraph.cli.options import JsonOption, YesOption
from talentgraph.cli.output import print_rows, print_text_or_json, print_to_stderr
from talentgraph.cli.prompts import ask_confirmation
from talentgraph.cli.session import open_graph
from talentgraph.errors import InputError

if TYPE_CHECKING:
    from talentgraph.api.erasure import ErasureReceipt

app = typer.Typer()


@app.command("forget")
def forget_candidates(
    candidates: Annotated[list[str], typer.Argument(metavar="CANDIDATE...", help="Candidates' ids.")],
    yes: YesOption = False,
    rebuild_later: Annotated[
        bool, typer.Option("--rebuild-later", help="Leave the store's files to `db rebuild`.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Erase people permanently, and print a receipt for each."""
    with open_graph() as graph:
        people = [graph.find_erasure_subject(candidate) for candidate in candidates]
        names = ", ".join(f"{person.name} ({person.id})" if person.name else person.id for person in people)
        if not (yes or ask_confirmation(f"Forget {names}? This cannot be undone.")):
            raise InputError("erasure_not_confirmed", "Nobody was forgotten; answer yes, or pass --yes.")
        receipts = graph.forget(*people, rebuild=not rebuild_later)
        is_rebuild_due = rebuild_later and graph.context.is_local
    for receipt in receipts:
        print_text_or_json(_format_receipt(receipt), asdict(receipt), as_json)
    if is_rebuild_due:
        print_to_stderr("Run `talentgraph db rebuild` to remove the deleted bytes from the store's files.")


@app.command("expire")
def expire_candidates(as_json: JsonOption = False) -> None:
    """Erase the candidates who are past the retention period."""
    with open_graph() as graph:
        if not graph.context.settings.retention_days:
            raise InputError(
                "retention_not_set", "No retention period is set; set TALENTGRAPH_RETENTION_DAYS first."
            )
        print_rows(
            [{"id": id} for id in graph.expire()], as_json, empty="Nobody is past the retention period."
        )


@app.command("readmit")
def readmit_candidate(
    receipt: Annotated[str, typer.Argument(help="The code on the erasure's receipt.")],
    as_json: JsonOption = False,
) -> None:
    """Let a forgotten person's CVs be loaded again."""
    with open_graph() as graph:
        graph.readmit(receipt)
    print_text_or_json(
        "This person's CVs can be loaded again.", {"receipt": receipt, "readmitted": True}, as_json
    )


def _format_receipt(receipt: "ErasureReceipt") -> str:
    lines = [
        f"Receipt {receipt.receipt}: {receipt.id} was forgotten on {receipt.date}.",
        f"Removed: CVs {receipt.cvs}, entities that nobody else has {receipt.entities}, "
        f"corrections {receipt.corrections}, queued copies {receipt.queued_copies}.",
        *(["The store was rebuilt, so its files no longer hold them."] if receipt.store_rebuilt else []),
        "Kept: one-way hashes, by which their CVs are refused.",
        *(f"Remains: {remainder}" for remainder in receipt.remains),
    ]
    return "\n".join(lines)
