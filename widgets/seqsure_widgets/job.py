"""Runs a tool's script in a process of its own, so that the notebook stays free."""

import os
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence

from seqsure.toolkit.boundary import ERROR_MARK
from seqsure.toolkit.progress import LINE

_GRACE_SECONDS = 2  # for a cancelled run to tidy up; one that is compiling may not notice in time


class Job:
    """Calls `on_progress(task, percent)` as it goes, then `on_end(job)`, from a thread of its own."""

    def __init__(
        self,
        tool: str,
        words: Sequence[str],
        on_progress: Callable[[str, int], None],
        on_end: Callable[["Job"], None],
    ) -> None:
        self.error = ""  # the tool's one line, if it failed
        self.cancelled = False
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"seqsure_tools.{tool.replace('-', '_')}", *words],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            # A notebook's plotting backend is of no use to a script.
            env={
                name: value
                for name, value in os.environ.items()
                if name not in ("MPLBACKEND", "SEQSURE_QUIET")
            },
            errors="replace",
        )
        self._follower = threading.Thread(target=self._follow, args=(on_progress, on_end), daemon=True)
        self._follower.start()

    @property
    def running(self) -> bool:
        return self._process.returncode is None

    def cancel(self) -> None:
        self.cancelled = True
        self._process.terminate()
        threading.Timer(_GRACE_SECONDS, self._process.kill).start()

    def wait(self) -> None:
        self._follower.join()

    def _follow(self, on_progress: Callable[[str, int], None], on_end: Callable[["Job"], None]) -> None:
        message = ""
        with self._process as process:
            for line in process.stderr or ():
                if ERROR_MARK in line:
                    message = line.partition(ERROR_MARK)[2].strip()
                elif progress := LINE.fullmatch(line.strip()):
                    on_progress(progress["task"], int(progress["percent"]))
        if process.returncode:
            self.error = (
                message or f"the run was stopped from outside (code {process.returncode}); out of memory?"
            )
        on_end(self)
