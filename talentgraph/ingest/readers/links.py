"""Shows the e-mail address of a link whose label is an icon or a phrase such as "Write to me"."""

import re
from urllib.parse import unquote

from talentgraph.text.contacts import EMAIL


def format_hidden_mailto_address(label: str, target: str) -> str:
    """Return the text to append to `label`, or "" unless `target` has an address that is not displayed."""
    mailto = re.search(r"mailto:\s*([^?\"]+)", target, re.IGNORECASE)
    address = mailto and "@" not in label and EMAIL.search(unquote(mailto[1]))
    return f" {address[0]} " if address else ""
