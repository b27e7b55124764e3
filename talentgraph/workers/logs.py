"""Worker logs hold counts, source names and exception types, and never a document's content."""

import logging
import re
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from celery.exceptions import SecurityWarning

from talentgraph.api import TalentGraph
from talentgraph.errors import TalentGraphError, UnavailableError

logger = logging.getLogger("talentgraph")
_PLACEHOLDER = re.compile(r"%(\(\w+\))?[\d.]*[a-z]")


class _RedactingFormatter(logging.Formatter):
    """Omits the arguments of libraries' records, because Celery logs the whole of an invalid message."""

    def format(self, record: logging.LogRecord) -> str:
        if record.name == logger.name:
            message = record.getMessage()
        else:
            template = str(record.msg).strip().partition("\n")[0]
            message = f"{record.name}: {_PLACEHOLDER.sub('...', template) if record.args else template}"
        if record.exc_info and record.exc_info[0]:
            message += f" ({record.exc_info[0].__name__})"
        return f"{self.formatTime(record, '%Y-%m-%d %H:%M:%S')} {record.levelname} {message}"


def configure_logging(**_: object) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_RedactingFormatter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logger.setLevel(logging.INFO)
    warnings.filterwarnings("ignore", category=SecurityWarning)  # It recommends an option that we lack.


@contextmanager
def log_and_suppress_errors(
    graph: TalentGraph | None = None, reraise: type[Exception] | tuple[()] = ()
) -> Iterator[None]:
    """Log any exception, and suppress it unless it is an instance of `reraise`."""
    try:
        yield
    except TalentGraphError as error:
        logger.warning("%s", error)
        if isinstance(error, reraise):
            raise
        if graph and isinstance(error, UnavailableError):
            graph.close()  # The next connection restarts a local Neo4j that has crashed.
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        logger.error("%s at %s:%s.", type(error).__name__, frame.filename, frame.lineno)
