"""A Neo4j Community server that needs no setup: downloaded once, and run on loopback per data directory."""

from talentgraph.graph.local.instance import ServerAddress
from talentgraph.graph.local.server import LocalServer

__all__ = ["LocalServer", "ServerAddress"]
