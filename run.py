"""Installs talentgraph into .venv and runs one of `TASKS`: `python run.py TASK [ARGUMENT...]`.

It uses only the standard library, and syntax that an unsupported Python can parse.
"""

import os
import platform
import signal
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
# Each process has a Neo4j of its own. The tests of one file share fixtures, so they stay together.
PARALLEL_TEST_OPTIONS = (
    "--numprocesses=logical",
    "--maxprocesses=4",
    "--dist=loadfile",
    "--no-loadscope-reorder",
)
WHEEL_TARGETS = {
    "x86_64-manylinux_2_28": ("3.11", "3.12", "3.13", "3.14"),
    "aarch64-manylinux_2_28": ("3.11", "3.12", "3.13", "3.14"),
    "x86_64-pc-windows-msvc": ("3.11", "3.12", "3.13", "3.14"),
    "aarch64-apple-darwin": ("3.11", "3.12", "3.13", "3.14"),
    "x86_64-apple-darwin": ("3.11", "3.12", "3.13"),
}


def find_platform_problem(python_version, python_platform, machine, macos_version):
    """Return why the dependencies have no wheels for this interpreter, or `None`."""
    if not (3, 11) <= python_version <= (3, 14):
        return "talentgraph needs Python 3.11 to 3.14, and this is {}.{}.".format(*python_version)
    if python_platform in ("win32", "win-arm64"):
        return "On Windows, talentgraph needs the 64-bit x86 build of Python, which also runs on ARM."
    if macos_version:
        release = int(macos_version.split(".")[0])
        if release < 13:
            return "talentgraph needs macOS 13 or later."
        if python_version > (3, 13) and (machine == "x86_64" or release < 14):
            return "On an Intel Mac or macOS 13, talentgraph needs Python 3.11 to 3.13."
    return None


def run_module(*arguments, **options):
    process = subprocess.run([str(PYTHON), "-m", *arguments], cwd=ROOT, **options)
    if process.returncode:
        sys.exit(process.returncode)
    return process.stdout


def install_package(development):
    """Install unless this was done since pyproject.toml last changed."""
    marker = ENVIRONMENT / (".development" if development else ".product")
    if marker.exists() and marker.stat().st_mtime >= (ROOT / "pyproject.toml").stat().st_mtime:
        return
    if not PYTHON.exists():
        problem = find_platform_problem(
            sys.version_info[:2], sysconfig.get_platform(), platform.machine(), platform.mac_ver()[0]
        )
        if problem:
            sys.exit(problem)
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name == "posix")
    print("Installing into .venv, which takes a minute or two the first time.", file=sys.stderr)
    if not development:
        run_module("pip", "install", "--quiet", "--editable", ".")
    elif (sys.platform, platform.machine()) == ("darwin", "x86_64"):
        sys.exit("The tests need torch, which has no current release for Intel Macs.")
    else:
        # uv installs torch, which the training tests need, in a fraction of pip's time.
        run_module("pip", "install", "--quiet", "uv")
        run_module("uv", "pip", "install", "--quiet", "--python", str(PYTHON), "--editable", ".[train,dev]")
    marker.touch()


def run_demo(*arguments):
    run_module("talentgraph", "demo", *arguments)


def run_tests(*arguments):
    if sys.platform == "linux":
        programs = run_module("scripts.get_programs", stdout=subprocess.PIPE, text=True).strip()
        os.environ["PATH"] += os.pathsep + programs
    else:
        run_module("playwright", "install", "chromium")
    # uv compiles no bytecode, so without a cache every process would compile its libraries again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    run_module("pytest", *PARALLEL_TEST_OPTIONS, *arguments)


def run_linters():
    run_module("ruff", "check", ".")
    run_module("ruff", "format", "--check", ".")
    run_module("mypy", "--platform=linux")
    for name in ("win32", "darwin"):
        options = [f"--platform={name}", f"--cache-dir=.mypy_cache/{name}"]
        run_module("mypy", "--config-file=scripts/mypy-platforms.ini", *options)
    sys.exit(subprocess.run([str(PYTHON.with_name("lint-imports"))], cwd=ROOT).returncode)


def check_wheels():
    """Fail if an installer would pick a release that has no wheel for one of `WHEEL_TARGETS`."""
    os.environ["MACOSX_DEPLOYMENT_TARGET"] = "14.0"
    for target, versions in WHEEL_TARGETS.items():
        for version in versions:
            command = ["uv", "pip", "compile", "--quiet", "--no-header", "--no-annotate", "pyproject.toml"]
            command += ["--python-platform", target, "--python-version", version]
            newest, with_wheels = (
                set(run_module(*command, *option, stdout=subprocess.PIPE, text=True).split())
                for option in ([], ["--only-binary", ":all:"])
            )
            if newest != with_wheels:
                sys.exit(f"{target}, Python {version}: no wheel for {sorted(newest - with_wheels)}.")
            print(f"{target}, Python {version}: {len(newest)} wheels")


TASKS = {
    "demo": run_demo,
    "test": run_tests,
    "lint": run_linters,
    "wheels": check_wheels,
    "install": lambda: None,
}

if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1] not in TASKS:
        sys.exit(f"Usage: python run.py {'|'.join(TASKS)} [ARGUMENT...]")
    # Ctrl-C reaches the task too, which must have the time to stop its servers.
    signal.signal(signal.SIGINT, lambda *_: None)
    install_package(development=sys.argv[1] != "demo")
    TASKS[sys.argv[1]](*sys.argv[2:])
