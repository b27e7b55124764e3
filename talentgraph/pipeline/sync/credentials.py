"""The passwords and keys in sources' addresses stay in the data directory, out of the graph and backups."""

import hashlib
from pathlib import Path

from talentgraph.graph.sources import Source
from talentgraph.system.atomic_write import write_private_file
from talentgraph.text.url_masking import MASK


def save_credentials(home: Path, source: Source, address: str) -> None:
    """Store the unmasked `address`, if the address of `source` is masked."""
    if address != source.address:
        write_private_file(_get_credentials_path(home, source), address)


def load_unmasked_url(home: Path, source: Source) -> str | None:
    """Return the unmasked address, or `None` if `source` was added on another machine."""
    if MASK not in source.address:
        return source.address
    path = _get_credentials_path(home, source)
    return path.read_text(encoding="utf-8") if path.exists() else None


def delete_credentials(home: Path, source: Source) -> None:
    _get_credentials_path(home, source).unlink(missing_ok=True)


def _get_credentials_path(home: Path, source: Source) -> Path:
    return home / "passwords" / hashlib.sha256(ascii((source.name, source.address)).encode()).hexdigest()[:32]
