"""An e-mail message: its own text, and the files attached to it."""

import base64
import email
import email.policy
from collections.abc import Iterator
from contextlib import suppress
from email import errors
from email.message import EmailMessage, MIMEPart
from mimetypes import guess_extension
from typing import NamedTuple, cast

from talentgraph.errors import InputError
from talentgraph.ingest.decoding import decode_text
from talentgraph.ingest.readers import ExtractedText, webpage

_FATAL_DEFECTS = (
    errors.CloseBoundaryNotFoundDefect,
    errors.MissingHeaderBodySeparatorDefect,
    errors.StartBoundaryNotFoundDefect,
)


class ParsedMail(NamedTuple):
    body: ExtractedText
    attachments: list[tuple[str, str]]
    """The file name and Base64 content of each attachment."""


def read_mail(data: bytes) -> ParsedMail:
    message = email.message_from_bytes(
        data.removeprefix(b"\xef\xbb\xbf"), EmailMessage, policy=email.policy.default
    )
    if any(isinstance(defect, _FATAL_DEFECTS) for part in message.walk() for defect in part.defects):
        raise InputError(
            "mail_damaged", "The message is damaged or cut short; save it again from the mail program."
        )
    # Only the HTML part shows which text is hidden.
    part = message.get_body(("html", "plain"))
    text = _decode_body(part) if part else ""
    body = (
        webpage.read_html(text) if part and part.get_content_subtype() == "html" else ExtractedText(text, [])
    )
    return ParsedMail(
        body, [(name, base64.b64encode(content).decode()) for name, content in _extract_attachments(message)]
    )


def _decode_body(part: MIMEPart) -> str:
    content = cast(bytes, part.get_payload(decode=True))
    with suppress(LookupError, ValueError):
        return content.decode(part.get_content_charset("utf-8"))
    # The declared charset is unknown or wrong. An unreadable body must not lose the attachments.
    with suppress(InputError):
        return decode_text(content)
    return ""


def _extract_attachments(part: EmailMessage) -> Iterator[tuple[str, bytes]]:
    main_type = part.get_content_maintype()
    name = part.get_filename() or f"attachment{guess_extension(part.get_content_type()) or ''}"
    if part.get_content_type() == "message/rfc822":
        yield name, part.get_content().as_bytes()
    elif part.is_multipart():
        for child in part.iter_parts():
            assert isinstance(child, EmailMessage)
            yield from _extract_attachments(child)
    elif main_type == "image" and part["Content-ID"] and not part.is_attachment():
        return  # A logo in the signature.
    elif part.get_filename() or part.is_attachment() or main_type != "text":
        content = part.get_payload(decode=True)
        yield name, content if isinstance(content, bytes) else b""
