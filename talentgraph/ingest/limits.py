"""Input limits. Each is well above real use, and `docs/files.md` states them all."""

MB = 1_000_000

MAX_TEXT_CHARACTERS = 200_000
MAX_FILE_BYTES = 50 * MB
MAX_ORIGINAL_BYTES = 20 * MB
MAX_PAGES = 50
MAX_EXPORT_BYTES = 500 * MB
"""For a table or JSON file, which is loaded whole. JSON Lines is streamed, so the line limits apply."""
MAX_LINE_BYTES = 10 * MB
MAX_LINES = 5_000_000
MAX_ARCHIVE_BYTES = 4000 * MB
"""The total uncompressed size of one file, nested archives included."""
MAX_ARCHIVE_FILES = 20_000
MAX_ARCHIVE_DEPTH = 4
PARSE_TIMEOUT_SECONDS = 60
MAX_PARSE_MEMORY_BYTES = 2000 * MB
