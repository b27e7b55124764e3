"""The stable label under which a candidate appears in anonymous output, and which works as their id."""

import base64
import hashlib
import re
from collections.abc import Collection

from talentgraph.graph.document_keys import make_document_key, parse_document_id
from talentgraph.graph.store import Store, load_query
from talentgraph.records import DocumentKind

_PSEUDONYM = re.compile(r"Candidate [A-Z2-7]{7}", re.IGNORECASE)


def is_pseudonym(text: str) -> bool:
    return bool(_PSEUDONYM.fullmatch(text))


def read_pseudonyms(store: Store, ids: Collection[str]) -> dict[str, str]:
    """Return the pseudonym of each of the candidates `ids` that is still stored."""
    keys = [make_document_key(DocumentKind.CV, id) for id in ids]
    rows = store.read(load_query("read_pseudonyms"), keys=keys)
    return {parse_document_id(row["key"]): row["pseudonym"] for row in rows}


def normalize_pseudonym(text: str) -> str | None:
    """Return `text` in the case in which it is stored, or `None` if it is not a pseudonym."""
    return f"Candidate {text[-7:].upper()}" if is_pseudonym(text) else None


def compute_pseudonym(key: str, first_read_at: float) -> str:
    # An id can be guessed. The microsecond of the first read cannot, and a backup preserves it.
    digest = hashlib.sha256(f"{key} {first_read_at!r}".encode()).digest()
    return f"Candidate {base64.b32encode(digest)[:7].decode()}"
