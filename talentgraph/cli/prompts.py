"""The confirmation of irreversible commands."""

import sys

from talentgraph.cli.output import print_to_stderr


def ask_confirmation(question: str) -> bool:
    """Ask on standard error, so that `--json` output stays valid. End of input means no."""
    print_to_stderr(f"{question} [y/N]")
    return sys.stdin.readline().strip().lower() in ("y", "yes")
