"""Runs the application in Uvicorn."""

import gc
import socket
import sys
from collections.abc import Callable, Collection
from contextlib import suppress

import uvicorn

from talentgraph.api import TalentGraph
from talentgraph.api.access import generate_secret
from talentgraph.api.matching import Pasted, Stored
from talentgraph.errors import InputError, NotFoundError
from talentgraph.progress import ignore_progress
from talentgraph.records import DocumentKind
from talentgraph.web.alert_polling import poll_for_alerts
from talentgraph.web.app import create_app

_WILDCARD_HOSTS = ("0.0.0.0", "::", "")


def run_server(
    graph: TalentGraph,
    host: str,
    port: int,
    allowed_hosts: Collection[str],
    on_ready: Callable[[str, str], None],
) -> None:
    """Serve until interrupted. Call `on_ready` with the URL and the owner's token after the warm-up."""
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise InputError(
            "cannot_listen",
            "Cannot listen on {host}, port {port}: {cause}.",
            host=host,
            port=port,
            cause=error.strerror,
        ) from None
    with listener, suppress(KeyboardInterrupt):
        # Without this, a response's body waits 40 ms for the acknowledgement of its headers.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with graph.context.progress("Warming up"):
            warm_up_caches(graph)
        graph.context.progress = ignore_progress
        # A shortlist makes many short-lived objects, and every GC pass would traverse the loaded tables too.
        gc.freeze()
        gc.set_threshold(50_000)
        # After each of its queries, a request waits this long for a busy thread to release the GIL.
        sys.setswitchinterval(0.001)
        secret, hostname = generate_secret(), "127.0.0.1" if host in _WILDCARD_HOSTS else host
        app = create_app(graph, secret, [hostname, *allowed_hosts])
        # An access log would hold tokens, and the names that people search for.
        config = uvicorn.Config(app, log_level="warning", access_log=False, server_header=False, ws="none")
        url_host = f"[{hostname}]" if ":" in hostname else hostname
        on_ready(f"http://{url_host}:{listener.getsockname()[1]}", secret)
        with poll_for_alerts(graph):
            uvicorn.Server(config).run([listener])


def warm_up_caches(graph: TalentGraph) -> None:
    """Load the tagger, and have Neo4j plan the pages' queries, before the first request.

    Nothing here may scan the whole graph, which takes minutes in a large one.
    """
    graph.shortlist(Pasted("Data Engineer\nYou need Python, SQL and fluent English."))
    for kind in DocumentKind:
        graph.browse(kind, "python AND NOT java")
        for summary in graph.browse(kind, limit=1).items:
            graph.browsing.get_document(kind, summary.id)
            graph.browsing.get_neighbourhood(f"{kind}:{summary.id}")
            with suppress(InputError, NotFoundError):  # The document has no entities to match.
                (graph.shortlist if kind is DocumentKind.AD else graph.jobs)(Stored(summary.id))
