"""Every tool's example, with one input spoilt or strangely named, and on a full disk."""

import csv
import random
import resource
import shlex
import shutil
import subprocess
import sys

import pytest

from seqsure.errors import SeqsureError
from seqsure_tools._catalogue import find_tool, tool_names

pytestmark = pytest.mark.parametrize("name", tool_names())


@pytest.fixture(autouse=True)
def among_the_examples(test_data, monkeypatch):
    monkeypatch.chdir(test_data)


def example(name):
    return shlex.split(find_tool(name).example)


def test_a_spoilt_input_is_refused_by_name(name, test_data, tmp_path, run_tool):
    words, spoilt = example(name), tmp_path / "spoilt.dat"
    for index in (index for index, word in enumerate(words) if (test_data / word).is_file()):
        whole = (test_data / words[index]).read_bytes()
        contents = [b"", random.Random(index).randbytes(3000), b"@read\nACGT\n+\nIIII\n"]
        if whole.startswith(b"\x1f\x8b"):  # plain text cannot show that it is whole
            middle = len(whole) // 2
            contents += [whole[:middle], whole[:-28], whole[:middle] + bytes(9) + whole[middle + 9 :]]
        for content in contents:
            spoilt.write_bytes(content)
            with pytest.raises(SeqsureError, match=r"spoilt\.dat"):
                run_tool(name, *words[:index], spoilt, *words[index + 1 :])
    assert not list(tmp_path.glob("run*"))


def test_a_name_stays_text(name, test_data, tmp_path, run_tool):
    first, *rest = example(name)
    if first.startswith("-") or name == "join-shards":
        pytest.skip("it names nothing after a file")
    strange = shutil.copy(test_data / first, tmp_path / "=1+1 <script>é\"$x^$' ;.dat")
    folder = run_tool(name, strange, *rest, report=True).folder
    assert "<script>" not in (folder / "report.html").read_text()
    for table in folder.glob("*.tsv"):
        rows = [
            row for row in csv.reader(table.read_text().splitlines(), delimiter="\t") if row[0][:1] != "#"
        ]
        assert {len(row) for row in rows} == {len(rows[0])}
        assert not [cell for row in rows for cell in row if cell.startswith("=")], table.name


def test_a_full_disk_leaves_earlier_results_as_they_were(name, run_tool):
    folder = run_tool(name, *example(name)).folder
    earlier = {path.name: path.read_bytes() for path in folder.iterdir()}
    done = subprocess.run(
        [sys.executable, "-m", "seqsure_tools", name, *example(name), "--out", folder, "--no-report"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200)),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].startswith(f"seqsure {name}: error: the disk is full")
    assert "Traceback" not in done.stderr
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == earlier
