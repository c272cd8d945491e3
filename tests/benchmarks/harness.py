"""Times whole processes beside one another, and prints each result beside its target.

A module named `speed_*.py` defines functions named `bench_*`, which take no arguments and yield `Row`s.
"""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

INPUTS = Path(os.environ.get("SEQSURE_BENCHMARK_DATA", Path(tempfile.gettempdir()) / "seqsure-benchmarks"))
REPEATS = int(os.environ.get("SEQSURE_BENCHMARK_REPEATS", 3))
LONG_RUN = 60  # seconds, beyond which one run is steady enough


@dataclass(frozen=True)
class Timing:
    seconds: float
    cpu_seconds: float | None = None
    peak_mb: float | None = None


@dataclass(frozen=True)
class Row:
    work: str
    ours: Timing
    peer_name: str = ""
    peer: Timing | None = None  # None where the peer is not installed
    ratio_wanted: float | None = None
    most_mb: float | None = None

    HEADER = (
        "| Work | Seconds | CPU seconds | Peak MB | Peer | Its seconds | Ratio | Target | Met |\n"
        + "| --- " * 9
        + "|"
    )

    def __str__(self):
        ratio = self.peer and self.peer.seconds / self.ours.seconds
        wanted = [f"{self.ratio_wanted:g}x"] if self.ratio_wanted else []
        wanted += [f"{self.most_mb} MB"] if self.most_mb else []
        checks = [ratio >= self.ratio_wanted] if ratio and self.ratio_wanted else []
        checks += [self.ours.peak_mb <= self.most_mb] if self.most_mb and self.ours.peak_mb else []
        cells = [
            self.work,
            f"{self.ours.seconds:.2f}",
            f"{self.ours.cpu_seconds:.2f}" if self.ours.cpu_seconds else "",
            f"{self.ours.peak_mb:.0f}" if self.ours.peak_mb else "",
            self.peer_name,
            f"{self.peer.seconds:.2f}" if self.peer else "not installed" * bool(self.peer_name),
            f"{ratio:,.1f}x" if ratio else "",
            ", ".join(wanted),
            ("yes" if all(checks) else "**no**") if checks else "",
        ]
        return f"| {' | '.join(cells)} |"


def cached(name, make):
    """The path of an input in `INPUTS`, made by `make(path)` the first time. Files beside it come along."""
    path = INPUTS / name
    if not path.exists():
        INPUTS.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=INPUTS) as folder:
            make(Path(folder) / name)
            for made in sorted(Path(folder).iterdir(), key=lambda made: made.name == name):
                made.replace(INPUTS / made.name)
    return path


def recompress(path):
    """Give a simulated BAM the compression and index that samtools gives real ones."""
    packed = path.with_suffix(".packed.bam")
    subprocess.run(["samtools", "view", "-@2", "--no-PG", "-b", "-o", packed, path], check=True)
    packed.replace(path)
    subprocess.run(["samtools", "index", "-@2", path], check=True)


def time_command(*command, repeats=REPEATS, env=None):
    """The best of a few runs in an empty folder, output discarded; None if the program is not installed."""
    if not shutil.which(command[0]):
        return None
    return _best(lambda: _run([str(word) for word in command], env), repeats)


def time_tool(tool, *words, report=False, threads=2, repeats=REPEATS, env=None):
    """A seqsure tool. The first of its runs warms numba's cache."""
    options = ["--threads", threads, *([] if report else ["--no-report"])]
    command = [sys.executable, "-m", "seqsure_tools", tool, *words, *options]
    return time_command(*command, repeats=repeats + 1, env=env)


def time_call(function, repeats=REPEATS):
    """A call in this process."""

    def once():
        start, cpu = time.perf_counter(), time.process_time()
        function()
        return Timing(time.perf_counter() - start, time.process_time() - cpu)

    return _best(once, repeats)


def _best(once, repeats):
    timings = [once()]
    while len(timings) < repeats and min(timing.seconds for timing in timings) < LONG_RUN:
        timings.append(once())
    return min(timings, key=lambda timing: timing.seconds)


def _warm(words):
    """Read every input once, so that neither side is timed waiting for the disk."""
    for word in " ".join(words).replace(";", " ").split():
        if word.startswith(str(INPUTS)) and Path(word).is_file():
            with Path(word).open("rb") as file, Path(os.devnull).open("wb") as nowhere:
                shutil.copyfileobj(file, nowhere, 1 << 20)


def _run(command, env):
    _warm(command)
    # GNU time starts the command from a small process; a child of ours would inherit our peak memory.
    with tempfile.TemporaryDirectory() as folder:
        usage = Path(folder) / ".usage"
        start = time.perf_counter()
        done = subprocess.run(
            ["time", "-o", usage, "-f", "%U %S %M", *command],
            cwd=folder,
            env=os.environ | (env or {}),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        )
        seconds = time.perf_counter() - start
        if done.returncode:
            raise RuntimeError(f"{shlex.join(command)} failed: {done.stderr[-1000:]}")
        user, system, kilobytes = map(float, usage.read_text().split())
    return Timing(seconds, user + system, kilobytes / 1024)
