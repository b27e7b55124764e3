"""Runs parsers in a child process with time and memory limits, so that a bad file affects no other.

The child is a plain subprocess, because `multiprocessing` re-imports the caller's script and refuses to
start from a daemon such as a Celery worker. It serves many files, and is replaced only when it exits.
"""

import faulthandler
import json
import os
import pkgutil
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from typing import Any, NoReturn

import psutil

from talentgraph.errors import InputError
from talentgraph.ingest import limits
from talentgraph.ingest.readers import make_damaged_file_error

_MEMORY_POLL_SECONDS = 0.05
_GRACE_SECONDS = 30
"""The child enforces its own timeout, unless a debugger or a crash reporter has suspended it."""


class ParserSandbox:
    def __init__(
        self,
        timeout_seconds: int = limits.PARSE_TIMEOUT_SECONDS,
        max_memory_bytes: int = limits.MAX_PARSE_MEMORY_BYTES,
    ) -> None:
        self._timeout_seconds, self._max_memory_bytes = timeout_seconds, max_memory_bytes
        self._child: subprocess.Popen[bytes] | None = None
        self._processes: set[psutil.Process] = set()
        """The child and its descendants, such as Tesseract, which outlive it if it crashes."""
        self._cleanup = ExitStack()

    def call_parser(self, function: str, data: bytes) -> Any:
        """Return the JSON-decoded result of `function`, given as "module:name", on `data`."""
        if self._child and self._child.poll() is not None:
            self.close()
        child = self._child = self._child or self._start_process()
        started_at = time.monotonic()
        exchange = self._executor.submit(_send_request_and_read_reply, child, function, data)
        while not wait([exchange], _MEMORY_POLL_SECONDS).done:
            if self._measure_memory() > self._max_memory_bytes:
                self.close()
                raise _make_memory_error()
            if time.monotonic() - started_at > self._timeout_seconds + _GRACE_SECONDS:
                self._kill_processes()
        line = exchange.result()
        if not line.endswith(b"\n"):
            self.close()
            if time.monotonic() - started_at >= self._timeout_seconds:
                raise InputError(
                    "parse_timeout",
                    "Reading it took over {seconds} seconds; save it again as PDF or DOCX.",
                    seconds=self._timeout_seconds,
                )
            raise InputError(
                "parser_crashed", "Its reader crashed or ran out of memory; save it again as PDF or DOCX."
            )
        reply = json.loads(line)
        if "error" in reply:
            raise InputError(*reply["error"], **reply["parameters"])
        return reply["result"]

    def close(self) -> None:
        self._child = None
        self._cleanup.close()

    def _start_process(self) -> subprocess.Popen[bytes]:
        temporary_directory = self._cleanup.enter_context(
            tempfile.TemporaryDirectory(prefix="talentgraph-", ignore_cleanup_errors=True)
        )
        search_path = os.pathsep.join(map(os.path.abspath, sys.path))
        environment = {"OMP_THREAD_LIMIT": "1", "OPENBLAS_NUM_THREADS": "1", "PYTHONPATH": search_path}
        child = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(self._timeout_seconds)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | environment | dict.fromkeys(("TMPDIR", "TEMP", "TMP"), temporary_directory),
        )
        self._processes = {psutil.Process(child.pid)}
        self._cleanup.callback(child.communicate)
        self._executor = self._cleanup.enter_context(ThreadPoolExecutor(1))
        self._cleanup.callback(self._kill_processes)
        return child

    def _track_descendant_processes(self) -> None:
        for process in list(self._processes):
            try:
                self._processes.update(process.children(recursive=True))
            except psutil.NoSuchProcess:
                self._processes.remove(process)

    def _measure_memory(self) -> int:
        """Return the resident bytes of all of the sandbox's processes."""
        self._track_descendant_processes()
        byte_count = 0
        for process in self._processes:
            with suppress(psutil.Error):
                byte_count += process.memory_info().rss
        return byte_count

    def _kill_processes(self) -> None:
        self._track_descendant_processes()
        for process in self._processes:
            with suppress(psutil.Error):
                process.kill()


def _send_request_and_read_reply(child: subprocess.Popen[bytes], function: str, data: bytes) -> bytes:
    assert child.stdin and child.stdout
    with suppress(OSError):  # The child has exited, which the missing reply shows.
        child.stdin.writelines([f"{function} {len(data)}\n".encode(), data])
        child.stdin.flush()
    return child.stdout.readline()


def _make_memory_error() -> InputError:
    return InputError(
        "parse_out_of_memory", "Reading it takes too much memory; save it again as PDF or DOCX."
    )


def _serve_requests(timeout_seconds: int) -> NoReturn:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the parent too, which decides.
    if sys.platform == "win32":
        import msvcrt

        msvcrt.SetErrorMode(msvcrt.SEM_NOGPFAULTERRORBOX)  # A crash would wait for a click in a dialog.
    else:
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A core dump would hold the CV.
    # Library output goes to stderr, so that it cannot corrupt the replies.
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    while request := sys.stdin.buffer.readline():
        function, size = request.decode().split()
        data = sys.stdin.buffer.read(int(size))
        # This watchdog ends the process even while C code holds the GIL, and even if the parent is gone.
        faulthandler.dump_traceback_later(timeout_seconds, exit=True)
        reply = _handle_request(function, data)
        faulthandler.cancel_dump_traceback_later()
        print(json.dumps(reply, default=str), file=replies, flush=True)
    sys.exit()


def _handle_request(function: str, data: bytes) -> dict[str, Any]:
    try:
        return {"result": pkgutil.resolve_name(function)(data)}
    except InputError as error:
        failure = error
    except MemoryError:
        failure = _make_memory_error()
    except ImportError as error:
        failure = InputError(
            "parser_import_failed",
            "Its reader cannot start ({reason}); install talentgraph again.",
            reason=str(error),
        )
    except Exception:  # Parsers raise arbitrary exceptions on a damaged file.
        failure = make_damaged_file_error()
    return {"error": [failure.code, failure.template], "parameters": failure.parameters}


if __name__ == "__main__":
    _serve_requests(int(sys.argv[1]))
