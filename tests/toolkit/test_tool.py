"""Outputs appear whole or not at all, and every failure is one line."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

from seqsure.toolkit.progress import LINE
from seqsure.toolkit.results import Results
from tests.toolkit import toy

SCRIPT = [sys.executable, toy.__file__, "--no-report"]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_text("first")
    Path("b.txt").write_text("second")


def run(command):
    return toy.TOOL.main([*command.split(), "--no-report"])


def snapshot(folder="toy"):
    return {path.name: path.is_file() and path.read_bytes() for path in Path(folder).iterdir()}


def test_prints_the_answer_and_summarises_the_run(capsys):
    assert run("a.txt --seed 5") == 0
    assert capsys.readouterr().out == "The first is first.\nNote: first\nResults are in toy/\n"
    results = Results(Path("toy"))
    assert results["sizes"].to_dict("records") == [{"sample": "first", "size": 5}]
    assert results.summary["command"] == "seqsure toy a.txt --seed 5 --no-report"
    assert results.summary["inputs"] == [{"parameter": "texts", "path": "a.txt", "bytes": 5}]
    assert results.summary["headline"] == {"first": [1.5, None]}
    assert set(snapshot()) == {"sizes.tsv", "summary.json"}


@pytest.mark.parametrize(
    ("command", "code", "message"),
    [
        ("b.txt --end bad", 1, "b.txt, line 3: is bad"),
        ("b.txt --end bug", 1, "a fault in seqsure (KeyError: 7)"),
        ("b.txt --end full", 1, "the disk is full"),
        ("c.txt", 2, "c.txt: no such file"),
        (".", 2, "is a folder"),
        ("https://127.0.0.1/x.bam", 2, "no such file"),
        ("toy/sizes.tsv", 2, "is an input of this run"),
    ],
)
def test_a_failure_is_one_line_and_changes_nothing(capsys, monkeypatch, command, code, message):
    monkeypatch.delenv("SEQSURE_DEBUG", raising=False)
    run("a.txt")
    before = snapshot()
    assert run(command) == code
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith("seqsure toy: error: ")
    assert message in line
    assert snapshot() == before


def test_a_failed_first_run_leaves_no_folder():
    assert run("a.txt --end bad --out deep/down") == 1
    assert not Path("deep").exists()


def test_a_rerun_replaces_its_own_files_only():
    run("a.txt --extra")
    Path("toy/notes.txt").write_text("mine")
    assert run("b.txt") == 0
    assert set(snapshot()) == {"sizes.tsv", "summary.json", "notes.txt"}
    assert b"second" in snapshot()["sizes.tsv"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("sizes.tsv", "mine", "sizes.tsv was not written by toy"),
        ("summary.json", "[1]", "summary.json was not written by toy"),
        ("summary.json", '{"tool": "other", "files": []}', "holds the results of other"),
    ],
)
def test_refuses_to_replace_what_is_not_its_own(capsys, name, content, message):
    Path("toy").mkdir()
    Path("toy", name).write_text(content)
    assert run("a.txt") == 2
    assert message in capsys.readouterr().err
    assert snapshot() == {name: content.encode()}


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_run_harms_neither_earlier_nor_simultaneous_ones(stop):
    def heed_interrupts():  # a test run started in the background ignores them, and its children would too
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    command = [*SCRIPT, "b.txt", "--end", "never"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=heed_interrupts) as process:
        assert LINE.fullmatch(process.stderr.readline().strip()).groups() == ("Waiting", "50")
        assert run("a.txt") == 0
        assert len(snapshot()) == 3, "the other run's draft is still in use"
        process.send_signal(stop)
        rest = process.stderr.read()
    if stop != signal.SIGKILL:
        assert (process.returncode, rest) == (
            130,
            "seqsure toy: error: interrupted; no results were changed\n",
        )
        assert len(snapshot()) == 2
    assert b"first" in snapshot()["sizes.tsv"]
    run("a.txt")
    assert set(snapshot()) == {"sizes.tsv", "summary.json"}


@pytest.mark.parametrize("name", ["-", "/dev/stdin"])
def test_input_from_a_pipe(name):
    done = subprocess.run([*SCRIPT, name], input="piped", capture_output=True, text=True)
    assert done.stdout.startswith("The first is piped.")


def test_the_report_keeps_text_as_text_and_stays_small():
    Path("a.txt").write_text("=<script>$\\frac{$ 中")
    assert toy.TOOL.main(["a.txt", "--extra"]) == 0
    page = Path("toy/report.html").read_text()
    assert "<script>" not in page
    assert "&lt;script&gt;" in page
    assert page.count("<tr>") == 2 + 26
    assert "http" not in page.replace("http-equiv", "").partition("base64")[0]
    assert snapshot()["figure.png"].startswith(b"\x89PNG")
    assert snapshot()["sizes.tsv"].splitlines()[1].startswith(b"'=<script>")
