"""numba's cache when it is cold and shared, and when it cannot be written at all."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]


def start(test_data, out, **environment):
    command = [sys.executable, "-m", "seqsure_tools", "split-genome", test_data / "pilot.bam", "--out", out]
    inherited = {
        name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "NUMBA_", "MPL"))
    }
    settings = inherited | {"SEQSURE_QUIET": "1"} | {name: str(value) for name, value in environment.items()}
    return subprocess.Popen(command, env=settings, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def finish(run):
    answer, complaints = run.communicate()
    assert (run.returncode, complaints) == (0, "")
    assert answer.startswith("The genome is cut into 8 shards")


def test_two_runs_fill_one_cold_cache_that_a_third_uses(tmp_path, test_data):
    cache = tmp_path / "cache"
    for run in [start(test_data, tmp_path / name, NUMBA_CACHE_DIR=cache) for name in "ab"]:
        finish(run)
    filled = {path: path.stat().st_mtime_ns for path in cache.rglob("*.nbc")}
    finish(start(test_data, tmp_path / "c", NUMBA_CACHE_DIR=cache))
    assert filled
    assert {path: path.stat().st_mtime_ns for path in cache.rglob("*.nbc")} == filled


def test_no_cache_can_be_written(tmp_path, test_data):
    code = shutil.copytree(ROOT / "lib", tmp_path / "code", ignore=shutil.ignore_patterns("__pycache__"))
    for package in code.rglob("__init__.py"):
        (package.parent / "__pycache__").touch()  # a file in the folder's place stops even root
    finish(start(test_data, tmp_path / "out", PYTHONPATH=code, HOME=os.devnull))
    assert not list(code.rglob("*.nbi"))


def test_a_changed_step_reaches_the_kernels_of_other_files(tmp_path):
    (tmp_path / "outer.py").write_text(
        "from inner import base\nfrom seqsure.kernels import kernel\nprint(kernel(lambda: base() + 1)())\n"
    )
    for value in (10, 200):
        (tmp_path / "inner.py").write_text(
            f"from seqsure.kernels import step\nbase = step(lambda: {value})\n"
        )
        assert int(subprocess.check_output([sys.executable, tmp_path / "outer.py"])) == value + 1
        assert list(tmp_path.rglob("*.nbc"))
