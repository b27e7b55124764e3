"""The key of a document: its kind and its id, as in `cv:ana-ruiz`."""

from talentgraph.records import DocumentKind


def make_document_key(kind: DocumentKind, id: str) -> str:
    """An ad and a CV can share an id, but never a key."""
    return f"{kind}:{id}"


def parse_document_kind(key: str) -> DocumentKind:
    return DocumentKind(key.partition(":")[0])


def parse_document_id(key: str) -> str:
    return key.partition(":")[2]
