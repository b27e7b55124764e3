"""The built wheel, and the side effects of importing it."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[1]


def test_wheel_contains_the_licence_and_a_notice_for_its_data(tmp_path):
    [wheel_path] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel_path) as wheel:
        names = wheel.namelist()
        [dist_info] = {name.partition("/")[0] for name in names} - {"talentgraph"}
        assert b"License-Expression: Apache-2.0" in wheel.read(f"{dist_info}/METADATA")
        assert b"Apache License" in wheel.read(f"{dist_info}/licenses/LICENSE")
        notice = wheel.read(f"{dist_info}/licenses/NOTICE").decode()
    credited_paths = tuple(word.rstrip(".,") for word in notice.split() if word.startswith("talentgraph/"))
    assert [path for path in credited_paths if not any(name.startswith(path) for name in names)] == []
    binary_names = [name for name in names if name.endswith((".gz", ".npz", ".onnx"))]
    assert binary_names
    assert [name for name in binary_names if not name.startswith(credited_paths)] == []


def test_loading_the_tagger_starts_no_telemetry(tmp_path):
    """With telemetry on, ONNX Runtime keeps a device id and its unsent events in the user's cache."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "XDG_"))}
    code = "from talentgraph.nlp.tagging.tagger import Tagger; Tagger()"
    subprocess.run(
        [sys.executable, "-c", code], env=environment | {"HOME": str(tmp_path)}, cwd=ROOT, check=True
    )
    assert list(tmp_path.iterdir()) == []
