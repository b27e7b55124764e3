"""Writes, edits, closes, reopens and removes ads, and keeps their preferences."""

import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING, Any

from talentgraph.api import preferences
from talentgraph.api.applications import get_or_store_ad
from talentgraph.api.matching import DocumentReference, Matcher, Stored
from talentgraph.errors import InputError
from talentgraph.graph.document_keys import parse_document_id
from talentgraph.graph.lookup import resolve_document_key
from talentgraph.graph.store import Transaction
from talentgraph.pipeline import ads
from talentgraph.queries.matching.results import Preferences
from talentgraph.queries.pagination import ResultPage
from talentgraph.records import Document, DocumentKind, Extraction, PropertyValue

if TYPE_CHECKING:
    from talentgraph.queries.open_ads import OpenAd


@dataclass(frozen=True, slots=True)
class AdContent:
    """What `edit` can change. `text` does not repeat the title."""

    id: str
    title: str
    text: str
    fields: Mapping[str, PropertyValue]
    version: str


class AdManager:
    """`ad` is the id of a stored ad. Each method that changes one returns its full id."""

    def __init__(self, matcher: Matcher) -> None:
        self._matcher, self._context = matcher, matcher.context

    def add(self, text: str, *, title: str = "", fields: Mapping[str, str] | None = None) -> str:
        """Store a new ad. `fields` are such as `company`, `location`, `pay` and `expires`."""
        from talentgraph.pipeline.loading import write_batch

        record_id = secrets.token_hex(4)
        extraction = self._extract_ad(
            f"written:{record_id}", title, text, {**(fields or {}), "record_id": record_id}
        )
        return write_batch([extraction], self._context.store)[0].id

    def get_content(self, ad: str) -> AdContent:
        document = ads.read_ad_extraction(self._context.store.read, self._resolve_key(ad)).document
        text = document.text.removeprefix(f"{document.title}\n").lstrip("\n")
        return AdContent(document.id, document.title, text, document.fields, document.digest)

    def edit(
        self,
        ad: str,
        *,
        text: str | None = None,
        title: str | None = None,
        fields: Mapping[str, str] | None = None,
        version: str | None = None,
    ) -> str:
        """Change what is given; an empty field is removed. Raise if the ad no longer has `version`."""
        old = self.get_content(ad)
        title, text = old.title if title is None else title, old.text if text is None else text
        edited = self._extract_ad(old.id, title, text, {**old.fields, **(fields or {})})
        return self._change_ad(old.id, lambda tx, key: ads.edit_ad(tx, key, edited, version or old.version))

    def close(self, ad: str) -> str:
        """Close `ad` until `reopen`, whatever its source says. Its board and history stay."""
        return self._change_ad(ad, ads.close_ad)

    def reopen(self, ad: str) -> str:
        return self._change_ad(ad, ads.reopen_ad)

    def remove(self, ad: str) -> str:
        """Delete `ad` with its history and preferences. Its candidates stay."""
        return self._change_ad(ad, ads.remove_ad)

    def list_open(self, *, offset: int = 0, limit: int = 20) -> ResultPage["OpenAd"]:
        """Return the open ads with their counts by stage: those last worked on, then the newest."""
        from talentgraph.queries.open_ads import list_open_ads

        return list_open_ads(self._context.store, self._context.settings.stage_names, offset, limit)

    def resolve_reference(self, ad: DocumentReference) -> Stored | Document:
        """Read a file or look up an id once, for several calls."""
        resolved = self._matcher.resolve_ad(ad)
        return Stored(resolved) if isinstance(resolved, str) else resolved.document

    def get_preferences(self, ad: str) -> dict[str, Any]:
        return preferences.read_saved_preferences(self._matcher, parse_document_id(self._resolve_key(ad)))

    def save_preferences(self, ad: DocumentReference, **values: Any) -> str:
        """Replace the marks, filters and weights that every ranking for `ad` starts from."""
        ad_id = get_or_store_ad(self._matcher, ad)
        preferences.save_preferences(self._matcher, ad_id, Preferences(**values))
        return ad_id

    def _resolve_key(self, ad: str) -> str:
        return resolve_document_key(self._context.store, ad, DocumentKind.AD)

    def _change_ad(self, ad: str, change: Callable[[Transaction, str], None]) -> str:
        key = self._resolve_key(ad)
        self._context.store.run_transaction(lambda tx: change(tx, key))
        return parse_document_id(key)

    def _extract_ad(self, id: str, title: str, text: str, fields: Mapping[str, PropertyValue]) -> Extraction:
        from talentgraph.ingest.documents import make_document

        stated = {name: value for name, value in fields.items() if str(value).strip()}
        for name in stated.keys() & {"posted", "expires"}:
            try:
                stated[name] = date.fromisoformat(str(stated[name])).isoformat()
            except ValueError:
                raise InputError("invalid_ad_date", "Write {field} as YYYY-MM-DD.", field=name) from None
        [ad] = self._context.extract([make_document(DocumentKind.AD, id, text, title=title, fields=stated)])
        return ad
