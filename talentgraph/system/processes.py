"""Server processes and their ports.

A server is identified by an argument on its command line, never by its pid alone: after a crash or a reboot,
that pid may belong to another program.
"""

import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import psutil

LOOPBACK_HOST = "127.0.0.1"
STOP_TIMEOUT_SECONDS = 120

# Windows has no SIGTERM, and `terminate` kills. So a server gets a hidden console of its own, and is stopped
# by a Ctrl-C there, which only a process that is attached to that console can send.
if sys.platform == "win32":
    import ctypes

    _SEND_CTRL_C = """
import ctypes, sys
kernel = ctypes.windll.kernel32
kernel.FreeConsole()
is_attached = kernel.AttachConsole(int(sys.argv[1])) and kernel.SetConsoleCtrlHandler(None, True)
sys.exit(not (is_attached and kernel.GenerateConsoleCtrlEvent(0, 0)))
"""

    def _make_detached_popen_options() -> dict[str, Any]:
        ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)  # A child inherits an ignored Ctrl-C.
        return {"creationflags": subprocess.CREATE_NO_WINDOW}

    def _request_shutdown(process: psutil.Process) -> None:
        if subprocess.run([sys.executable, "-I", "-c", _SEND_CTRL_C, str(process.pid)]).returncode:
            process.kill()

else:

    def _make_detached_popen_options() -> dict[str, Any]:
        return {"start_new_session": True}

    def _request_shutdown(process: psutil.Process) -> None:
        process.terminate()


def has_command_line_argument(pid: int, argument: str) -> bool:
    try:
        return argument in psutil.Process(pid).cmdline()
    except (psutil.Error, OSError):
        return False


def find_pids_by_argument(argument: str) -> list[int]:
    return [pid for pid in psutil.pids() if has_command_line_argument(pid, argument)]


def stop_process(pid: int, force: bool = False) -> None:
    """Stop cleanly, or kill if `force` or after a timeout, and wait until files and ports are released."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(pid)
        if force:
            process.kill()
        else:
            _request_shutdown(process)
        deadline = time.monotonic() + STOP_TIMEOUT_SECONDS
        # `wait` would never return for a process that its own parent does not reap.
        while process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1:
            if time.monotonic() > deadline:
                process.kill()
            time.sleep(0.02)


def launch_detached_process(
    command: list[str], working_directory: Path, log_path: Path, environment: dict[str, str] | None = None
) -> subprocess.Popen[bytes]:
    """Start a server that outlives this process, and holds none of its pipes."""
    with log_path.open("wb") as output:
        process = subprocess.Popen(
            command,
            cwd=working_directory,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            **_make_detached_popen_options(),
        )
    threading.Thread(target=process.wait, daemon=True).start()  # Reaps the process when it exits.
    return process


def find_free_ports(preferred_ports: list[int]) -> list[int]:
    """Return each preferred port if it is free, and otherwise any free port. 0 requests any."""
    ports = []
    with ExitStack() as listeners:
        for port in preferred_ports:
            try:
                listener = socket.create_server((LOOPBACK_HOST, port))
            except OSError:
                listener = socket.create_server((LOOPBACK_HOST, 0))
            ports.append(listeners.enter_context(listener).getsockname()[1])
    return ports
