"""Builds a `Document` from the text of any source."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from more_itertools import always_iterable

from talentgraph.errors import InputError
from talentgraph.ingest import limits
from talentgraph.ingest.contact_extraction import (
    find_candidate_name,
    find_name_in_form_fields,
    find_phone,
    rejoin_wrapped_emails,
)
from talentgraph.ingest.cv_detection import remove_references_section
from talentgraph.ingest.language import add_non_english_note
from talentgraph.ingest.tabular.dates import normalize_date
from talentgraph.ingest.text_cleaning import clean_text, fix_mojibake, make_garbled_text_notes
from talentgraph.ingest.unescaping import unescape_text
from talentgraph.records import Document, DocumentKind, PropertyValue
from talentgraph.text.contacts import find_email
from talentgraph.text.fields import is_protected_field, make_protected_fields_note
from talentgraph.text.headings import is_cv_heading

_TITLE_LABEL = re.compile(
    r"^\W*(?:(?:job |position )?title|position|role)[ *]*[:\t][ \t:*]*(.+)", re.I | re.M
)
_FORM_HEADING = re.compile(
    r"(?:(?:job|position|role) (?:description|ad|advert|posting|profile)|vacancy|we(?:['’]re| are) hiring)"
    r"(?:\W*$|\s*[:!–—-]\s*)",
    re.IGNORECASE,
)
_NOT_A_TITLE = re.compile(r"(?:about|who we|we|our|overview|summary|description)\b|.*[a-z]{3}[.:?]$", re.I)


def make_document(
    kind: DocumentKind,
    id: str,
    text: str,
    *,
    title: str = "",
    name: str = "",
    fields: Mapping[str, PropertyValue] | None = None,
    origin: str = "",
    notes: Iterable[str] = (),
    applied_to: Iterable[str] = (),
) -> Document:
    """Clean `text`, prepend `title`, and extract the title, name and contacts that are not given."""
    check_text_length(text)
    check_text_length(title)
    text = clean_text(rejoin_wrapped_emails(fix_mojibake(unescape_text(text))))
    title, name = _clean_single_line(title), _clean_single_line(name)
    if not any(map(str.isalnum, text)):
        raise InputError("document_text_empty", "There is no text to read; add the text of the ad or CV.")
    cleaned_fields = {
        key: _clean_single_line(value) if isinstance(value, str) else value
        for key, value in (fields or {}).items()
    }
    is_name_inferred = False
    if kind is DocumentKind.CV:
        if is_cv_heading(title.capitalize()):  # Some exports give the text's first line as the title.
            title = ""
        if protected := [key for key, value in cleaned_fields.items() if is_protected_field(key, value)]:
            cleaned_fields = {key: value for key, value in cleaned_fields.items() if key not in protected}
            notes = (*notes, make_protected_fields_note(protected))
        own_text = remove_references_section(text)
        email = cleaned_fields.get("email") or find_email(own_text)
        contacts = {"email": email, "phone": cleaned_fields.get("phone") or find_phone(own_text, str(email))}
        cleaned_fields |= {key: value for key, value in contacts.items() if value}
        name = name or find_name_in_form_fields(own_text)
        is_name_inferred = not name
        name = name or find_candidate_name(own_text, str(email), title)
    if title and not _starts_with_title(text, title):
        text = f"{title}\n{text}"
    if kind is DocumentKind.AD:
        title = title or _find_ad_title(text)
    notes = tuple(dict.fromkeys((*notes, *make_garbled_text_notes(f"{name} {text}"))))
    document = Document(kind, id, text, title, name, cleaned_fields, origin, notes)
    ad_names = tuple(filter(None, map(_clean_single_line, applied_to))) if kind is DocumentKind.CV else ()
    updated = normalize_date(str(cleaned_fields["updated"])) if "updated" in cleaned_fields else ""
    return add_non_english_note(
        replace(document, is_name_inferred=is_name_inferred, applied_to=ad_names, updated=updated or "")
    )


def normalize_document(document: Document) -> Document:
    """Apply `make_document` to a caller's `document`. A document that it made is returned unchanged."""
    kind = DocumentKind.from_name(document.kind)
    check_text_length(document.text)
    # A title that was found in the text must not be prepended to it.
    is_title_in_text = kind is DocumentKind.AD and document.title == _find_ad_title(document.text)
    normalized = make_document(
        kind,
        document.id,
        document.text,
        title="" if is_title_in_text else document.title,
        name=document.name,
        fields=document.fields,
        origin=document.origin,
        notes=document.notes,
        applied_to=always_iterable(document.applied_to),
    )
    updated = normalize_date(str(document.updated)) if document.updated else normalized.updated
    if updated is None:
        raise InputError(
            "updated_invalid", 'updated must be a date, not "{value}".', value=str(document.updated)[:40]
        )
    is_name_inferred = normalized.is_name_inferred or document.is_name_inferred
    return replace(normalized, read_at=document.read_at, updated=updated, is_name_inferred=is_name_inferred)


def check_text_length(text: str) -> None:
    if len(text) > limits.MAX_TEXT_CHARACTERS:
        raise InputError(
            "document_too_long",
            "The text is over the limit of {limit:,} characters for one document; "
            "split it into one ad or CV a file or row.",
            limit=limits.MAX_TEXT_CHARACTERS,
        )


def _clean_single_line(text: str) -> str:
    return " ".join(clean_text(fix_mojibake(unescape_text(text))).split())


def _starts_with_title(text: str, title: str) -> bool:
    prefix = " ".join(text[: 2 * len(title) + 100].split()).casefold()
    title = title.casefold()
    return any(
        start.startswith(title) and not start[len(title) : len(title) + 1].isalnum()
        for start in (prefix, prefix.lstrip("#* "))
    )


def _find_ad_title(text: str) -> str:
    head = text.lstrip()[:1000]
    label_match = _TITLE_LABEL.search(head)
    for line in [label_match[1]] if label_match else head.split("\n"):
        line = line.strip(' \t#*"')
        heading = _FORM_HEADING.match(line)
        if title := line[heading.end() if heading else 0 :].partition("\t")[0]:
            return "" if len(title) > 120 or _NOT_A_TITLE.match(title) else title
    return ""
