"""`demo`, `match`, `jobs` and `why`."""

import signal
import sys
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any
from urllib.parse import urlencode

import typer

from talentgraph.cli.options import JsonOption, ModelOption, PortOption
from talentgraph.cli.output import print_json, print_to_stderr, show_progress
from talentgraph.cli.preferences import PlaceOption, add_preference_options
from talentgraph.cli.serving import serve_graph
from talentgraph.cli.session import get_user_name, open_graph

if TYPE_CHECKING:
    from talentgraph.api.matching import DocumentReference
    from talentgraph.queries.matching.results import Match

app = typer.Typer()

AdArgument = Annotated[str, typer.Argument(help="An ad's id, file or text; - reads it from standard input.")]
CandidateArgument = Annotated[str, typer.Argument(help="A candidate's id, or a CV's file or text.")]
LimitOption = Annotated[int, typer.Option("--limit", "-n", metavar="N", help="How many to list.")]


@app.command("demo")
def run_demo(
    serve: Annotated[
        bool, typer.Option("--serve", help="Open the sample in the web UI, until Ctrl+C removes it.")
    ] = False,
    port: PortOption = 0,
    as_json: JsonOption = False,
) -> None:
    """Load a fictional sample and print a shortlist."""
    from talentgraph.api.demo import DEMO_AD, open_sample_graph

    # SIGTERM must stop the demo's server too, as SIGINT does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with open_sample_graph(show_progress) as graph:
        if serve:
            serve_graph(graph, port, as_json, browser_query=urlencode({"ad": DEMO_AD}))
            return
        matches = graph.match(DEMO_AD, limit=5)
    print_to_stderr(f"The best five of the sample's candidates for its ad {DEMO_AD}:\n")
    _print_matches(matches, as_json)
    print_to_stderr(
        "Next, with your own files: `talentgraph ingest cvs FOLDER`, then `talentgraph match AD.pdf`."
    )


@app.command("match")
@add_preference_options
def rank_candidates(
    ad: AdArgument,
    limit: LimitOption = 10,
    save: Annotated[
        bool, typer.Option("--save", help="Keep these marks and filters with the ad, in place of any others.")
    ] = False,
    model: ModelOption = None,
    as_json: JsonOption = False,
    **preferences: Any,
) -> None:
    """List the best candidates for an ad, with reasons."""
    saved = preferences.pop("saved")
    with open_graph(model=model) as graph:
        from talentgraph.api.matching import Stored

        reference = graph.ads.resolve_reference(_parse_document_reference(ad))
        if save:
            reference = Stored(graph.ads.save_preferences(reference, **preferences))
        elif saved and isinstance(reference, Stored) and (names := graph.ads.get_preferences(reference.id)):
            print_to_stderr(f"Saved with this ad: {', '.join(names)}. --no-saved ranks without them.")
        matches = graph.match(reference, limit, saved=saved, **preferences)
        graph.bias.record_ranking(reference, matches, by=get_user_name(), saved=saved, **preferences)
        unscored = graph.list_unscored(reference, limit=limit, saved=saved, **preferences)
    _print_matches(
        matches, as_json, "No candidate is listed: load CVs with `ingest cvs`, or loosen the filters."
    )
    if unscored.total:
        print_to_stderr(f"Not scored: {unscored.total:,}")
        for candidate in unscored.items:
            print_to_stderr(f"  {candidate.id}: {candidate.reason}")
        if unscored.next_offset:
            print_to_stderr("  Raise --limit to list more.")


@app.command("jobs")
def rank_ads(
    candidate: CandidateArgument,
    limit: LimitOption = 10,
    place: PlaceOption = None,
    model: ModelOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the open ads that a candidate fits best."""
    with open_graph(model=model) as graph:
        matches = graph.jobs(_parse_document_reference(candidate), limit, place=place or ())
    _print_matches(
        matches, as_json, "No open ad is listed: load ads with `ingest ads`, or loosen the filters."
    )


@app.command("why")
@add_preference_options
def explain_match(
    ad: AdArgument,
    candidate: CandidateArgument,
    model: ModelOption = None,
    as_json: JsonOption = False,
    **preferences: Any,
) -> None:
    """Explain one candidate's score for an ad in full."""
    from talentgraph.cli.match_output import print_explanation

    with open_graph(model=model) as graph:
        result = graph.why(_parse_document_reference(ad), _parse_document_reference(candidate), **preferences)
    if as_json:
        print_json(asdict(result))
    else:
        print_explanation(result)


def _parse_document_reference(argument: str) -> "DocumentReference":
    if argument != "-":
        return argument
    from talentgraph.api.matching import Pasted
    from talentgraph.ingest.decoding import decode_text

    return Pasted(decode_text(sys.stdin.buffer.read()))


def _print_matches(matches: "list[Match]", as_json: bool, empty: str = "") -> None:
    from talentgraph.cli.match_output import print_shortlist

    if not matches:
        print_to_stderr(empty)
    elif as_json:
        for result in matches:
            print_json(asdict(result))
    else:
        print_shortlist(matches)
