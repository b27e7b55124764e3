"""The normalized keys by which contacts and texts are compared. A key of `None` matches nothing."""

import hashlib
import json
import re

from talentgraph.records import Document
from talentgraph.text.contacts import EMAIL, find_email
from talentgraph.text.person_names import make_name_key

_GENERIC_MAILBOX = re.compile(
    r"(?:your|my|first|last|sur|user|full|no|not|do|name|e?mail|address|reply|example|sample|test|someone"
    r"|none|na|unknown|provided|redacted|anonymous|placeholder|x{2,}|abc|xyz|j(?:ohn|ane)[._-]?doe"
    # An office's address, which is on many people's CVs.
    r"|info|contact|office|admin|team|hr|jobs?|careers?|cvs?|resumes?|apply|applications?|candidates?"
    r"|recruit(?:ing|ment|ers?)?|talent|staffing|agency|enquiries|[\d._-])++"
)
_POSTING_DETAILS = re.compile(
    r"^\W*(?:(?:re-?)?post(?:ed|ing date)|date posted|closing date|deadline|apply by|ref(?:erence)?"
    r"|job id|requisition)\b.{0,40}$|\b\d{4}-\d\d-\d\d\b|\b\d\d?[./]\d\d?[./]\d{4}\b",
    re.IGNORECASE | re.MULTILINE,
)
_REPOST_WORDS = (
    r"\b(?:re-?(?:advert(?:i[sz](?:ed|ement))?|post(?:ed|ing)?|listed|opened)"
    r"|previous (?:applicants|candidates)"
    r"|(?:deadline|closing date) (?:has been )?extended|extended (?:deadline|closing date))\b"
)
_REPOST_LABEL = re.compile(
    rf"[(\[*!:|–—\s-]{{0,6}}(?:{_REPOST_WORDS}|\b(?:urgent(?:ly)?(?: hiring)?|updated|extended|new"
    r"|revised|amended|immediate start|closing soon|apply now|now hiring|still open)"
    r"(?=[)\]*!:]| [|–—-]|$))[)\]*!:|–—\s-]{0,6}",
    re.IGNORECASE,
)
_REPOST_NOTICE = re.compile(
    rf"(?<![^.!\n])[^.!\n]{{0,80}}{_REPOST_WORDS}[^.!\n]{{0,80}}[.!]?[)*]*", re.IGNORECASE
)


def hash_values(*values: object) -> str:
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()[:32]


def has_explicit_id(document: Document) -> bool:
    """Return whether its source or its caller chose the id. A file's id only encodes its path."""
    return "record_id" in document.fields or not document.origin


def make_email_key(document: Document) -> str | None:
    field = str(document.fields.get("email", "")).strip().casefold()
    email = EMAIL.fullmatch(field) and find_email(field)
    return email if email and not _GENERIC_MAILBOX.fullmatch(email.partition("@")[0]) else None


def make_phone_key(document: Document) -> str | None:
    """Return the last nine digits, which are the same with a country code and without."""
    digits = re.sub(r"\D", "", str(document.fields.get("phone", "")))[-9:]
    local_number = digits[-7:]
    is_placeholder = len(set(local_number)) == 1 or local_number in "01234567890"
    return None if len(local_number) < 7 or is_placeholder else digits


def hash_content(document: Document) -> str:
    """Return a hash that is equal for one document under any file name and in any format."""
    fields = [document.fields.get(name) for name in ("company", "location", "posted")]
    contacts = [make_name_key(document.name), make_email_key(document), make_phone_key(document)]
    return hash_values(document.kind, _casefold_and_remove_whitespace(document.text), contacts, fields)


def compute_repost_hash(ad: Document) -> str:
    """Return a hash that an ad shares with its re-posts, which differ in dates, references and notices."""
    fields = (str(ad.fields.get(name, "")) for name in ("company", "location"))
    title = _REPOST_LABEL.sub("", ad.title)
    text = _REPOST_NOTICE.sub("", _POSTING_DETAILS.sub("", ad.text.replace(ad.title, title, 1)))
    return hash_values(*map(_casefold_and_remove_whitespace, (title, *fields, text)))


def hash_text(text: str) -> str:
    return hash_values(_casefold_and_remove_whitespace(text))


def hash_text_without_title(ad: Document) -> str:
    """Return `hash_text` without the title, which an export or a board holds apart from the text."""
    return hash_values(
        _casefold_and_remove_whitespace(ad.text).removeprefix(_casefold_and_remove_whitespace(ad.title))
    )


def _casefold_and_remove_whitespace(text: str) -> str:
    return "".join(text.casefold().split())
