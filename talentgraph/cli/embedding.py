"""`embed`."""

from dataclasses import asdict
from typing import Annotated

import typer

from talentgraph.cli.options import JsonOption
from talentgraph.cli.output import print_text_or_json
from talentgraph.cli.session import open_graph
from talentgraph.graph.embeddings.node2vec.options import Node2VecOptions

app = typer.Typer()

_DEFAULTS = Node2VecOptions()


@app.command("embed")
def embed_graph(
    p: Annotated[float, typer.Option("--p", help="A step back is weighted by 1/p.")] = _DEFAULTS.p,
    q: Annotated[float, typer.Option("--q", help="A step outwards is weighted by 1/q.")] = _DEFAULTS.q,
    walks: Annotated[int, typer.Option(help="Walks that start at each node.")] = _DEFAULTS.walks,
    length: Annotated[int, typer.Option(help="Nodes in a walk.")] = _DEFAULTS.length,
    window: Annotated[int, typer.Option(help="Steps on each side that count as context.")] = _DEFAULTS.window,
    seed: Annotated[
        int, typer.Option(help="The same seed and graph give the same vectors.")
    ] = _DEFAULTS.seed,
    retrain: Annotated[
        bool, typer.Option("--retrain", help="Replace all vectors, even if few documents have changed.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Train Node2Vec on the graph and write the vectors back."""
    options = Node2VecOptions(p=p, q=q, walks=walks, length=length, window=window, seed=seed)
    with open_graph() as graph:
        report = graph.embed(options, retrain=retrain)
    message = (
        f"Embedded {report.ads:,} ads, {report.candidates:,} candidates and "
        f"{report.entities:,} entities, {report.common_entities:,} of them common."
    )
    empty_message = "The graph has nothing to embed yet; load ads or CVs with `talentgraph ingest`."
    print_text_or_json(message if report.entities else empty_message, asdict(report), as_json)
