import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from talentgraph.errors import InputError
from talentgraph.ingest.sandbox import ParserSandbox
from talentgraph.system.processes import find_pids_by_argument
from tests.support.sample_files import build_plain_pdf
from tests.support.waiting import wait_until

PARSERS = """
import os, psutil, re, subprocess, sys

from talentgraph.errors import InputError

def get_pid(data): print("noise", flush=True); return os.getpid()
def hang(data): re.match("(a+)+b", "a" * 100)
def crash(data): os.abort()
def suspend_process(data): psutil.Process().suspend()
def exhaust_memory(data): data = b'x' * 10**9; hang(data)
def hang_in_a_program(data):
    subprocess.run([sys.executable, '-c', 'import time; time.sleep(60)', data.decode()])
def fail(data): raise KeyError(data)
def reject(data): raise InputError("too_large", "{name} is over {limit}.", name="{0}", limit=3)
"""
UNGUARDED_SCRIPT = """
import multiprocessing, pathlib, threading
from talentgraph.ingest.files import DocumentKind, read_files

def show():
    print(next(read_files([pathlib.Path("cv.pdf")], DocumentKind.CV)).name, flush=True)

show()
if __name__ == "__main__":
    for runner in (threading.Thread, multiprocessing.get_context("spawn").Process):
        worker = runner(target=show, daemon=True)
        worker.start()
        worker.join()
"""


@pytest.fixture(autouse=True)
def parsers(tmp_path, monkeypatch):
    (tmp_path / "parsers.py").write_text(PARSERS)
    monkeypatch.syspath_prepend(tmp_path)


def test_one_process_serves_many_files_and_ends_with_the_sandbox():
    with closing(ParserSandbox()) as sandbox:
        [pid] = {sandbox.call_parser("parsers:get_pid", b"x" * size) for size in (0, 1, 10**6)}
    assert not psutil.pid_exists(pid)


def test_timeout_also_kills_the_programs_that_a_parser_started(tmp_path):
    with closing(ParserSandbox(2)) as sandbox, pytest.raises(InputError, match="over 2 seconds"):
        sandbox.call_parser("parsers:hang_in_a_program", str(tmp_path).encode())
    wait_until(lambda: not find_pids_by_argument(str(tmp_path)))


@pytest.mark.parametrize(
    ("parser", "code"),
    [
        ("hang", "parse_timeout"),
        ("crash", "parser_crashed"),
        ("exhaust_memory", "parse_out_of_memory"),
        ("fail", "file_damaged"),
    ],
)
def test_parser_failure_does_not_affect_the_next_call(parser, code):
    with closing(ParserSandbox(2 if parser == "hang" else 60, max_memory_bytes=300_000_000)) as sandbox:
        with pytest.raises(InputError) as raised:
            sandbox.call_parser(f"parsers:{parser}", b"")
        assert raised.value.code == code
        assert "Error" not in str(raised.value)
        assert sandbox.call_parser("builtins:len", b"next") == 4


def test_a_suspended_parser_times_out(monkeypatch):
    with closing(ParserSandbox(1)) as sandbox:
        sandbox.call_parser("parsers:get_pid", b"")
        monkeypatch.setattr("talentgraph.ingest.sandbox._GRACE_SECONDS", 0)
        with pytest.raises(InputError, match="over 1 seconds"):
            sandbox.call_parser("parsers:suspend_process", b"")


def test_error_code_and_parameters_cross_the_process_boundary():
    with closing(ParserSandbox()) as sandbox, pytest.raises(InputError) as raised:
        sandbox.call_parser("parsers:reject", b"")
    assert (raised.value.code, raised.value.parameters) == ("too_large", {"name": "{0}", "limit": 3})
    assert str(raised.value) == "{0} is over 3."


def test_it_works_from_an_unguarded_script_a_thread_and_a_daemon_process(tmp_path):
    (tmp_path / "cv.pdf").write_bytes(build_plain_pdf())
    (tmp_path / "script.py").write_text(UNGUARDED_SCRIPT)
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    output = subprocess.check_output([sys.executable, "script.py"], cwd=tmp_path, env=environment, text=True)
    assert output == "Ana Silva\n" * 4  # The spawned process imports the script again.
