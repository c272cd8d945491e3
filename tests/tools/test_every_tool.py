"""What holds for all tools, tried on each one's example."""

import fnmatch
import gzip
import shlex
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from seqsure_tools._catalogue import find_tool, tool_names

ROOT = Path(__file__).parents[2]
HEAVY = {"matplotlib", "numba", "pandas", "pysam", "scipy", "sklearn"}

pytestmark = pytest.mark.parametrize("name", tool_names())


def content(path):
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


def test_the_example_runs_as_declared_and_alike_on_any_number_of_threads(
    name, run_tool, test_data, monkeypatch
):
    monkeypatch.chdir(test_data)
    tool = find_tool(name)
    one = run_tool(name, *shlex.split(tool.example), "--threads", 1)
    three = run_tool(name, *shlex.split(tool.example), "--threads", 3, report=True)
    written = one.summary["files"]
    assert {file for pattern in tool.outputs for file in fnmatch.filter(written, pattern)} == set(written)
    assert set(three.summary["files"]) - set(written) == {"answer.tsv", "figure.png", "report.html"}
    assert one.answer == three.answer
    for file in (file for file in written if not file.endswith((".tbi", ".csi"))):
        assert content(one.folder / file) == content(three.folder / file), file

    wrapper = ElementTree.parse(ROOT / "galaxy_wrappers" / f"{name.replace('-', '_')}.xml")
    for table in wrapper.iterfind("outputs/expand[@macro='table']"):
        if table.get("name") in one.tables:
            assert ",".join(one[table.get("name")].columns) == table.get("columns")


def test_the_script_gives_help_without_heavy_imports(name):
    script = ROOT / "tools/seqsure_tools" / f"{name.replace('-', '_')}.py"
    done = subprocess.run(
        [sys.executable, "-X", "importtime", script, "--help"], capture_output=True, text=True
    )
    assert done.stdout.startswith(f"usage: seqsure {name}")
    assert not HEAVY & {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
