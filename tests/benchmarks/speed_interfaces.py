"""What each way of running a tool adds to the work itself. `scripts/galaxy time` does the same for Galaxy."""

import contextlib
import itertools
import sys
import tempfile
import time

import seqsure_tools
import seqsure_widgets
from seqsure_tools._catalogue import find_tool, tool_names
from seqsure_widgets.examples import EXAMPLES, example_values
from tests.benchmarks.harness import Row, Timing, time_call, time_command, time_tool
from tests.benchmarks.speed_alignments import pilot

INTERFACES = (
    "| Tool and input | Command | With report | Peak MB | First run ever | Python API | Form |\n"
    + "| --- " * 7
    + "|"
)


def through_every_interface(name, values, about):
    words = find_tool(name).words(**values)
    bare, full = time_tool(name, *words), time_tool(name, *words, report=True, repeats=1)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        cold = time_tool(name, *words, repeats=0, env={"NUMBA_CACHE_DIR": folder})
        api = time_call(lambda: seqsure_tools.run(name, **values | {"report": False}), repeats=2)
        form = seqsure_widgets.form(name, **values)
        clicked = time_call(lambda: (form.run(), form.wait()), repeats=1)
    cells = [f"{timing.seconds:.1f}" for timing in (bare, full)] + [
        f"{full.peak_mb:.0f}",
        f"{cold.seconds:.1f}",
    ]
    return f"| {' | '.join([f'{name}{about}', *cells, f'{api.seconds:.2f}', f'{clicked.seconds:.1f}'])} |"


def bench_help():
    ours = max(
        (time_command(sys.executable, "-m", "seqsure_tools", name, "--help") for name in tool_names()),
        key=lambda timing: timing.seconds,
    )
    yield Row(
        "--help, the slowest tool's",
        ours,
        "importing numpy",
        time_command(sys.executable, "-c", "import numpy"),
    )


def bench_views():
    with tempfile.TemporaryDirectory() as folder:
        merged = seqsure_tools.run("replicate-merge", vcfs=EXAMPLES / "replicates-joint.vcf.gz", out=folder)
        drags = [
            (seqsure_widgets.coverage_view(pilot()), "min_depth", range(1, 60)),
            (seqsure_widgets.design_view(), "pools", [2, 5, 10, 20, 100, 500]),
            (seqsure_widgets.replicates_view(merged), "min_posterior", [n / 20 for n in range(1, 20)]),
        ]
    for view, slider, values in drags:
        moments = [(view.move(**{slider: value}), time.perf_counter())[1] for value in values]
        slowest = max(later - earlier for earlier, later in itertools.pairwise(moments))
        yield Row(f"{type(view).__name__}, the slowest move", Timing(slowest), "the limit", Timing(0.1), 1)


def bench_tools():
    """Seconds for each tool on its example, and for one large job, as a table of its own."""
    yield f"\n{INTERFACES}"
    for name in tool_names():
        yield through_every_interface(name, example_values(find_tool(name)), "")
    yield through_every_interface("coverage-plan", {"pilots": pilot()}, ", 5M reads")
    yield f"\n{Row.HEADER}"
