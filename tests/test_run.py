"""The task runner refuses the platforms for which the dependencies have no wheels."""

import pytest

from run import find_platform_problem


@pytest.mark.parametrize(
    ("python_version", "python_platform", "machine", "macos_version", "expected"),
    [
        ((3, 10), "linux-x86_64", "x86_64", "", "this is 3.10"),
        ((3, 15), "win-amd64", "AMD64", "", "this is 3.15"),
        ((3, 13), "win-arm64", "ARM64", "", "x86 build"),
        ((3, 14), "macosx-10.15-universal2", "x86_64", "15.1", "3.11 to 3.13"),
        ((3, 14), "macosx-10.15-universal2", "arm64", "13.6", "3.11 to 3.13"),
        ((3, 12), "macosx-10.15-universal2", "arm64", "12.7", "macOS 13"),
        ((3, 13), "macosx-10.15-universal2", "x86_64", "13.6", None),
        ((3, 14), "macosx-10.15-universal2", "arm64", "14.0", None),
        ((3, 14), "win-amd64", "ARM64", "", None),
    ],
)
def test_platform_problem(python_version, python_platform, machine, macos_version, expected):
    problem = find_platform_problem(python_version, python_platform, machine, macos_version)
    assert expected in problem if expected else problem is None
