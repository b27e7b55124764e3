"""`worker`, `scheduler`, `up`, and `queue status`, `retry` and `discard`."""

from typing import Annotated

import typer

from talentgraph.cli.options import DEFAULT_PORT, DeviceOption, JsonOption, ModelOption, PortOption
from talentgraph.cli.output import print_json, print_rows
from talentgraph.cli.session import open_graph

app = typer.Typer()
commands = typer.Typer(help="Inspect the queue, and retry or discard failed documents.", no_args_is_help=True)
app.add_typer(commands, name="queue")

ProcessesOption = Annotated[
    int | None,
    typer.Option("--processes", "--concurrency", min=1, help="Tasks at once: 2, or one per core with a GPU."),
]
ThreadsOption = Annotated[
    int | None, typer.Option(min=1, help="Cores that a process tags with; by default, all.")
]


@app.command("worker")
def start_worker(
    device: DeviceOption = "cpu",
    processes: ProcessesOption = None,
    threads: ThreadsOption = None,
    model: ModelOption = None,
) -> None:
    """Load queued documents, and run scheduled jobs."""
    from talentgraph.workers.processes import run_worker

    raise typer.Exit(run_worker(open_graph(model=model, device=device, threads=threads), processes))


@app.command("scheduler")
def start_scheduler() -> None:
    """Keep sources synced and the graph embedded."""
    from talentgraph.workers.processes import run_scheduler

    run_scheduler(open_graph())


@app.command("up")
def start_services(
    processes: ProcessesOption = None,
    threads: ThreadsOption = None,
    model: ModelOption = None,
    port: PortOption = DEFAULT_PORT,
) -> None:
    """Run the web UI, a worker and the scheduler."""
    from talentgraph.workers.processes import supervise_commands

    values = {"--processes": processes, "--threads": threads, "--model": model}
    options = [f"{name}={value}" for name, value in values.items() if value]
    serve_command = ["serve", f"--port={port}", *([f"--model={model}"] if model else [])]
    raise typer.Exit(supervise_commands(open_graph(), [["worker", *options], ["scheduler"], serve_command]))


@commands.command("status")
def show_status(as_json: JsonOption = False) -> None:
    """Count the waiting documents, and list why each parked one failed."""
    with open_graph() as graph:
        state = graph.queue.status()
    parked = [
        {"id": document.id, "reason": document.reason, "origin": document.origin} for document in state.parked
    ]
    if as_json:
        counts = {"waiting": state.waiting, "running": state.running, "failed": state.failed}
        print_json({**counts, "workers": state.workers, "parked": parked})
    else:
        print(f"{state.waiting:,} waiting ({state.running:,} being loaded), {state.failed:,} failed.")
        print(
            f"Workers: {state.workers}." if state.workers else "No worker runs; `talentgraph up` starts one."
        )
        if parked:
            print_rows(parked, as_json=False)


@commands.command("retry")
def retry_parked(
    ids: Annotated[list[str] | None, typer.Argument(metavar="[ID]...", help="All, unless named.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Queue parked documents for three more attempts."""
    with open_graph() as graph:
        rows = [{"id": id, "status": "queued"} for id in graph.queue.retry(ids or ())]
    print_rows(rows, as_json, empty="No parked document is left to retry.")


@commands.command("discard")
def discard_parked(
    ids: Annotated[list[str], typer.Argument(metavar="ID...")], as_json: JsonOption = False
) -> None:
    """Delete parked documents from the queue."""
    with open_graph() as graph:
        print_rows([{"id": id, "status": "discarded"} for id in graph.queue.discard(ids)], as_json)
