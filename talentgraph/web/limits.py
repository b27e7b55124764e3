"""What the server refuses. `docs/web.md` states each limit."""

MB = 1_000_000

BODY_BYTES = 3 * MB
UPLOAD_BYTES = 200 * MB
UPLOAD_FILES = 1000
"""Starlette's own limit, which the import page states and checks."""
WAITING_IMPORTS = 5
PASTED_CHARACTERS = 50_000
NOTE_CHARACTERS = 2000
NAME_CHARACTERS = 1000
PAGE_ITEMS = 200
MARKS = 200
COMPARED = 4
CYPHER_CHARACTERS = 20_000
CYPHER_ROWS = 1000
CYPHER_MB = 16
CYPHER_SECONDS = 10
