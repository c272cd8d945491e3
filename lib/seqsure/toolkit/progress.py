"""Progress on standard error: a bar on a terminal, plain lines anywhere else."""

import os
import re
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from seqsure.progress import listening

if TYPE_CHECKING:
    from rich.progress import Progress

QUIET_SECONDS = 1.5  # work that ends sooner shows nothing
LINE = re.compile(r"(?P<task>.*): (?P<percent>\d+)%")  # what `_Lines` prints, for programs that follow a run


class _Lines:
    def __init__(self) -> None:
        self._due = time.monotonic() + QUIET_SECONDS
        self._last = ""

    def __call__(self, task: str, share_done: float) -> None:
        line = f"{task}: {share_done:.0%}"
        if time.monotonic() >= self._due and line != self._last:
            print(line, file=sys.stderr, flush=True)
            self._due, self._last = time.monotonic() + QUIET_SECONDS, line


class _Bar:
    def __init__(self, stack: ExitStack) -> None:
        self._due = time.monotonic() + QUIET_SECONDS
        self._stack = stack
        self._bar: Progress | None = None

    def __call__(self, task: str, share_done: float) -> None:
        if time.monotonic() < self._due:
            return
        bar = self._bar = self._bar or self._start()
        if bar.tasks[0].description != task:
            bar.reset(bar.task_ids[0], description=task)
        bar.update(bar.task_ids[0], completed=share_done)

    def _start(self) -> "Progress":
        from rich import console, progress

        bar = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeRemainingColumn(),
            console=console.Console(stderr=True),
            transient=True,
        )
        bar.add_task("", total=1)
        return self._stack.enter_context(bar)


@contextmanager
def showing_progress() -> Iterator[None]:
    """Show whatever progress the library reports while the block runs, unless SEQSURE_QUIET is set."""
    with ExitStack() as stack:
        if not os.environ.get("SEQSURE_QUIET"):
            stack.enter_context(listening(_Bar(stack) if sys.stderr.isatty() else _Lines()))
        yield
