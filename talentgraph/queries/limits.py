"""Default query limits. The module imports nothing, so that `--help` can show them without the driver."""

MAX_ROWS = 10_000
MAX_RESULT_MB = 64.0
MAX_QUERY_SECONDS = 30.0
DEFAULT_SEARCH_LIMIT = 20
