"""Print a PATH with the programs that tests need, fetching any that is missing without root."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock
from platformdirs import user_cache_path


class Program(NamedTuple):
    debian_packages: tuple[str, ...]
    debian_file: str
    conda_package: str | None = None


PROGRAMS = {
    "redis-server": Program(("redis-tools",), "usr/bin/redis-check-rdb", "redis-server"),
    "tesseract": Program(
        ("tesseract-ocr", "tesseract-ocr-eng", "tesseract-ocr-osd"), "usr/bin/tesseract", "tesseract"
    ),
    "chromium": Program(("chromium", "chromium-common"), "usr/lib/chromium/chromium"),
}


def install_from_debian(name: str, directory: Path) -> None:
    """Unpack the packages that an install would add, using package lists of our own."""
    program, root = PROGRAMS[name], directory / "debian"
    with tempfile.TemporaryDirectory() as work_directory:
        (Path(work_directory) / "partial").mkdir()
        apt = [
            "apt-get",
            f"-oDir::State::Lists={work_directory}",
            f"-oDir::Cache={work_directory}",
            "-oDebug::NoLocking=1",
        ]
        _run_command(*apt, "update")
        plan = _run_command(
            *apt, "install", "--simulate", "--no-install-recommends", *program.debian_packages
        )
        dependencies = (line.split()[1] for line in plan.splitlines() if line.startswith("Inst "))
        _run_command(*apt, "download", *{*program.debian_packages, *dependencies}, cwd=work_directory)
        for package in Path(work_directory).glob("*.deb"):
            _run_command("dpkg", "--extract", str(package), str(root))
    # Debian's Redis is one file, which acts on the name that it is called by.
    executable = (root / program.debian_file).rename((root / program.debian_file).with_name(name))
    search_paths = {
        "LD_LIBRARY_PATH": {library.parent for library in root.rglob("*.so*")},
        "TESSDATA_PREFIX": set(root.rglob("tessdata")),
        "FONTCONFIG_PATH": set(root.glob("etc/fonts")),
        "XDG_DATA_HOME": {root / "usr/share"},
    }
    _write_launcher(
        directory / name,
        executable,
        {key: ":".join(map(str, paths)) for key, paths in search_paths.items() if paths},
    )


def install_from_conda(name: str, directory: Path) -> None:
    if package := PROGRAMS[name].conda_package:
        conda = shutil.which("micromamba") or shutil.which("mamba") or "conda"
        channel = ["--override-channels", "--channel", "conda-forge"]
        _run_command(conda, "create", "--yes", "--prefix", str(directory / "conda"), *channel, package)
        _write_launcher(directory / name, directory / "conda/bin" / name, {})


def ensure_program(name: str) -> Path:
    if installed := shutil.which(name):
        return Path(installed).parent
    directory = user_cache_path("talentgraph", ensure_exists=True) / name
    with FileLock(directory.with_suffix(".lock")):
        failures = []
        for install in (install_from_debian, install_from_conda):
            if not (directory / name).exists():
                shutil.rmtree(directory, ignore_errors=True)
                directory.mkdir()
                try:
                    install(name, directory)
                except (OSError, subprocess.CalledProcessError) as error:
                    failures.append(f"{install.__name__}: {getattr(error, 'stderr', error)}")
    if not (directory / name).exists():
        sys.exit("\n".join([f"{name} could not be fetched; install it and try again.", *failures]))
    return directory


def _write_launcher(launcher: Path, executable: Path, environment: dict[str, str]) -> None:
    """Write `launcher` atomically after a test run, so that an interrupted installation is never used."""
    command = shlex.join(["env", *(f"{key}={value}" for key, value in environment.items()), str(executable)])
    temporary_path = launcher.with_suffix(".part")
    temporary_path.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
    temporary_path.chmod(0o755)
    _run_command(str(temporary_path), "--version")
    temporary_path.rename(launcher)


def _run_command(*command: str, cwd: str | None = None) -> str:
    return subprocess.run(command, cwd=cwd, check=True, capture_output=True, text=True).stdout


if __name__ == "__main__":
    print(os.pathsep.join(str(ensure_program(name)) for name in PROGRAMS))
