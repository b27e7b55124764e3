"""Selection of the inference device, and of the number of processes."""

import subprocess
import sys
from ctypes.util import find_library
from functools import cache

import psutil

from talentgraph.errors import InputError

DEVICES = ("auto", "cpu", "cuda")
# For a process that is one of many, each with its own core.
SINGLE_THREAD_ENVIRONMENT = {
    "TOKENIZERS_PARALLELISM": "false",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
}
# More would wait for the process that reads and writes the documents, and each takes about 250 MB.
MAX_DEFAULT_PROCESSES = 16


def resolve_device(name: str) -> str:
    """Return `cpu` or `cuda`. `auto` resolves to `cuda` if torch can use a GPU."""
    if name not in DEVICES:
        raise InputError("unknown_device", "There is no device {name}. Choose auto, cpu or cuda.", name=name)
    if name == "auto":
        return "cuda" if _has_gpu() else "cpu"
    return name


def count_usable_cores() -> int:
    process = psutil.Process()
    return len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else psutil.cpu_count() or 1


def choose_process_count(device: str) -> int:
    """Return the number of extraction processes for `device`. On a CPU, threads keep two cores busy."""
    core_count = count_usable_cores()
    return 1 if device == "cpu" and core_count <= 2 else min(core_count, MAX_DEFAULT_PROCESSES)


@cache
def _has_gpu() -> bool:
    # Importing torch takes seconds, so check for a driver first. The probe runs in a subprocess, so
    # that this process holds no CUDA context if another one runs the GPU.
    driver = find_library("cuda") or find_library("nvcuda")
    probe_command = [
        sys.executable,
        "-P",
        "-c",
        "import torch, transformers, onnx; assert torch.cuda.is_available()",
    ]
    return bool(driver) and subprocess.run(probe_command, capture_output=True).returncode == 0
