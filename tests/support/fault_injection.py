"""The real CLI, with small batches and a tagger that fails on marker sentences."""

import os
import signal
import time
from pathlib import Path

from talentgraph.api.sources import SourceManager
from talentgraph.cli import main
from talentgraph.errors import UnavailableError
from talentgraph.nlp.extraction import Extractor
from talentgraph.pipeline import loading
from tests.support.waiting import wait_until

BATCH_SIZE = 4
KILL_MARKER = "Kills its worker."
HANG_MARKER = "Hangs its worker."
RAISE_MARKER = "Raises an error."
BLOCK_MARKER = "Blocks until a flag is set."


def inject_faults(flag_directory):
    extract = Extractor.extract

    def extract_with_faults(self, documents):
        text = " ".join(document.text for document in documents)
        if not (flag_directory / "faults-disabled").exists():
            if KILL_MARKER in text:
                with (flag_directory / "kills").open("a") as kills:
                    kills.write("x")
                os.kill(os.getpid(), signal.SIGKILL)
            if RAISE_MARKER in text:
                raise ValueError(text)
            if HANG_MARKER in text:
                time.sleep(3600)
        if BLOCK_MARKER in text:
            (flag_directory / f"blocked-{os.getpid()}").touch()
            wait_until((flag_directory / "unblock").exists, timeout=3600)
        return extract(self, documents)

    def swallow_interrupt(self, *arguments, **options):
        """Imitate the driver, when an interrupt breaks the connection and the rollback then fails."""
        try:
            (flag_directory / f"blocked-{os.getpid()}").touch()
            time.sleep(3600)
        except KeyboardInterrupt:
            raise UnavailableError("connection_broken", "The connection broke.") from None

    if (flag_directory / "swallow-interrupt").exists():
        SourceManager.sync = swallow_interrupt
    Extractor.extract = extract_with_faults
    loading.MAX_BATCH_DOCUMENTS = BATCH_SIZE


# A spawned pool process imports this module under the second name.
if __name__ in ("__main__", "__mp_main__"):
    inject_faults(Path(os.environ["FLAG_DIRECTORY"]))
if __name__ == "__main__":
    main()
