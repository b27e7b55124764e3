"""Measures time and peak memory, and prints them as a Markdown table."""

import multiprocessing
import os
import platform
import re
import subprocess
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from threading import Event, Thread
from timeit import timeit
from typing import Any, TypeVar

import numpy as np
import psutil

T = TypeVar("T")
SAMPLE_SECONDS = 0.05


@dataclass
class Measurement:
    times: list[float] = field(default_factory=list)
    """The seconds of each repetition."""
    peak_mb: float = 0

    @property
    def seconds(self) -> float:
        return float(np.median(self.times))

    @property
    def p95(self) -> float:
        return float(np.percentile(self.times, 95))


@contextmanager
def measure_block(pid: int | None = None) -> Iterator[Measurement]:
    """Time a block, and sample the memory of this process or of `pid`, with its children but not Neo4j."""
    measurement, finished, root = Measurement(), Event(), psutil.Process(pid)

    def sample_memory() -> None:
        processes = [root]
        for sample in count():
            with suppress(psutil.Error):
                if sample % 10 == 0:  # Finding children reads every process, which would disturb the timing.
                    processes = [
                        process
                        for process in (root, *root.children(recursive=True))
                        if process.name() != "java"
                    ]
                measurement.peak_mb = max(
                    measurement.peak_mb, sum(process.memory_info().rss for process in processes) / 2**20
                )
            if finished.wait(SAMPLE_SECONDS):
                return

    sampler = Thread(target=sample_memory)
    sampler.start()
    started = time.perf_counter()
    try:
        yield measurement
    finally:
        measurement.times = measurement.times or [time.perf_counter() - started]
        finished.set()
        sampler.join()


def measure_calls(calls: Iterable[Callable[[], object]], pid: int | None = None) -> Measurement:
    """Time each call separately."""
    with measure_block(pid) as measurement:
        for call in calls:
            started = time.perf_counter()
            call()
            measurement.times.append(time.perf_counter() - started)
    return measurement


def merge_measurements(measurements: Iterable[Measurement]) -> Measurement:
    """Combine repetitions that were measured separately."""
    measurements = list(measurements)
    times = [seconds for measurement in measurements for seconds in measurement.times]
    return Measurement(times, max((measurement.peak_mb for measurement in measurements), default=0))


def measure_command(
    arguments: Sequence[object], env: Mapping[str, str] | None = None
) -> tuple[Measurement, str]:
    """Run a command, and return its measurement and standard output. `env` extends the environment."""
    command, pipe = list(map(str, arguments)), subprocess.PIPE
    with (
        subprocess.Popen(
            command, env={**os.environ, **(env or {})}, stdout=pipe, stderr=pipe, text=True
        ) as process,
        measure_block(process.pid) as measurement,
    ):
        output, error_output = process.communicate()
    if process.returncode:
        raise RuntimeError(f"{' '.join(command)} failed:\n{error_output[-2000:]}")
    return measurement, output


def call_in_subprocess(function: Callable[..., T], *arguments: Any) -> T:
    """Call a module-level function in a new process, so that earlier allocations do not count."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


def print_table_header() -> None:
    """Describe the machine. A fixed loop is timed, since a shared host's speed varies by a factor of two."""
    loop_time = _format_duration(timeit("str(12345)", number=10**6))
    print(
        f"{_get_processor_name()}, {os.cpu_count()} cores, {psutil.virtual_memory().total / 2**30:.0f} GB. "
        f"A million `str` calls take {loop_time}.\n\n"
        "| work | time | 95th percentile | peak memory | note |\n|---|---|---|---|---|",
        flush=True,
    )


def print_table_row(
    operation: str, measurement: Measurement, baseline: tuple[str, Measurement] | None = None, note: str = ""
) -> None:
    """Print one row, with its time as a multiple of the named `baseline`."""
    ratio = f"{measurement.seconds / baseline[1].seconds:.2f} × {baseline[0]}" if baseline else ""
    cells = [
        operation,
        _format_duration(measurement.seconds),
        _format_duration(measurement.p95) if len(measurement.times) >= 20 else "",
        f"{measurement.peak_mb:,.0f} MB" if measurement.peak_mb else "",
        "; ".join(filter(None, (ratio, note))),
    ]
    print(f"| {' | '.join(cells)} |", flush=True)


def _get_processor_name() -> str:
    """Only Linux lists the model name and the instruction sets, which decide the tagger's speed."""
    if not (path := Path("/proc/cpuinfo")).exists():
        return platform.processor()
    fields = dict(re.findall(r"(?m)^(.+?)\s*: (.*)", path.read_text()))
    extensions = [name for name in ("avx2", "avx512_vnni", "amx_int8") if name in fields.get("flags", "")]
    return f"{fields.get('model name', platform.machine())} ({', '.join(extensions).upper()})"


def _format_duration(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:,.{2 if seconds < 10 else 1}f} s"
