"""Masks the passwords and API keys in URLs."""

import re

MASK = "***"
_SECRET = re.compile(
    r"(?<=://)[^/?#]+(?=@)|(?P<name>[?&][\w.-]*(?:pass(?:word|wd)?|pwd|secret|key|token|auth|sig(?:nature)?)=)[^&#]+",
    re.IGNORECASE,
)


def mask_credentials(url: str) -> str:
    return _SECRET.sub(lambda match: (match["name"] or "") + MASK, url)
