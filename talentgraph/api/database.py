"""The local Neo4j."""

from pathlib import Path

from talentgraph.api.context import AppContext
from talentgraph.errors import InputError
from talentgraph.graph.local import LocalServer, ServerAddress


class LocalDatabase:
    def __init__(self, context: AppContext) -> None:
        self._context = context

    def start(self) -> ServerAddress:
        """Start the local Neo4j if it is not running. Every method that needs it does so too."""
        self._require_local()
        return self._server.start()

    def repair(self) -> Path | None:
        """Open a store whose transaction log is corrupt, and return the directory of the copy made first.

        Return `None` if the store needs no repair.
        """
        self._require_local()
        self._context.close()
        return self._server.repair_store()

    def stop(self) -> bool:
        """Stop the local Neo4j, and return whether it was running."""
        self._context.close()
        return self._server.stop()

    def status(self) -> ServerAddress | None:
        """Return the address of the local Neo4j, if it is running."""
        return self._server.find_address()

    def browser(self) -> str:
        """Start the local Neo4j, and return a link to its Browser with all but the password filled in."""
        address = self.start()
        return f"{address.browser}?dbms={address.uri.replace('://', f'://{address.user}@')}"

    def _require_local(self) -> None:
        if not self._context.is_local:
            raise InputError(
                "database_not_local",
                "TALENTGRAPH_NEO4J_URI names another Neo4j; unset it to use the local one.",
            )

    @property
    def _server(self) -> LocalServer:
        return self._context.local_server
