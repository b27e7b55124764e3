"""Responses that a browser saves as a file, and never renders."""

import re
from urllib.parse import quote

from starlette.responses import Response


def build_download_response(content: bytes | str, media_type: str, file_name: str) -> Response:
    ascii_name = re.sub(r"[^\w.-]+", "-", file_name, flags=re.ASCII)
    disposition = f'attachment; filename="{ascii_name}"'
    if ascii_name != file_name:
        disposition += f"; filename*=UTF-8''{quote(file_name, safe='', errors='replace')}"
    return Response(content, media_type=media_type, headers={"Content-Disposition": disposition})
