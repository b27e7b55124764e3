"""Where this machine keeps the key of the graph's private records. It is never written to the graph."""

import secrets
from dataclasses import dataclass, field
from pathlib import Path

from talentgraph.system.atomic_write import write_private_file


@dataclass(frozen=True, slots=True)
class SecretKey:
    path: Path
    configured_value: str | None = field(default=None, repr=False)
    """`TALENTGRAPH_SECRET_KEY`, which overrides the file at `path`."""

    @property
    def origin(self) -> str:
        return "TALENTGRAPH_SECRET_KEY" if self.configured_value else str(self.path)

    def read_value(self) -> str:
        """Return the key, or an empty string if this machine has none."""
        if self.configured_value or not self.path.exists():
            return self.configured_value or ""
        return self.path.read_text(encoding="utf-8", errors="replace").strip()

    def read_or_create_value(self) -> str:
        """Return the key. Hold the graph's write lock, so that processes that share `path` create one key."""
        if not self.read_value():
            write_private_file(self.path, secrets.token_hex(32))
        return self.read_value()
