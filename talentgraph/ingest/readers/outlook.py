"""A message that Outlook saved as `.msg`."""

import base64
import io
from collections.abc import Iterator

from olefile import OleFileIO
from oxmsg import Message
from oxmsg.attachment import Attachment
from oxmsg.domain.constants import PID_ATTACH_CONTENT_ID, PID_ATTACH_FILENAME
from oxmsg.storage import Storage

from talentgraph.ingest.readers import ExtractedText, webpage
from talentgraph.ingest.readers.mail import ParsedMail


def read_outlook_message(data: bytes) -> ParsedMail:
    with OleFileIO(io.BytesIO(data)) as container:
        storage = Storage.from_ole(container)
    message = Message(storage)
    body = webpage.read_html(html) if (html := message.html_body) else ExtractedText(message.body or "", [])
    return ParsedMail(body, list(_extract_attachments(storage, html or "")))


def _extract_attachments(message: Storage, html: str) -> Iterator[tuple[str, str]]:
    for storage in message.iter_attachment_storages():
        attachment = Attachment(storage)
        content_id = attachment.properties.str_prop_value(PID_ATTACH_CONTENT_ID)
        # A forwarded message is a nested storage, and a logo is referenced by the body.
        for forwarded in storage.storages:
            yield from _extract_attachments(forwarded, html)
        if not (storage.storages or (content_id and f"cid:{content_id}" in html)):
            name = attachment.file_name or attachment.properties.str_prop_value(PID_ATTACH_FILENAME)
            yield name or "attachment", base64.b64encode(attachment.file_bytes or b"").decode()
