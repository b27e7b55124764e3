"""Run the tests that touch the database on another release of Neo4j, in a copy of the tree.

With Maven on the path: `python -m scripts.try_neo4j RELEASE [PYTEST ARGUMENT...]`.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from scripts.list_jars import write_jar_list


def main(release: str, *arguments: str) -> int:
    with tempfile.TemporaryDirectory() as directory:
        repository = Path(directory, "tree")
        shutil.copytree(
            Path(__file__).parents[1], repository, ignore=shutil.ignore_patterns(".*", "__pycache__")
        )
        write_jar_list(release, repository)
        # A reused server would be of the default release, and a newer release would upgrade its store.
        environment = os.environ | {"PYTHONPATH": str(repository), "TEST_NEO4J_HOME": ""}
        command = [sys.executable, "-m", "pytest", "-m", "neo4j", *arguments]
        return subprocess.run(command, cwd=repository, env=environment).returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if sys.argv[1:] else __doc__)
