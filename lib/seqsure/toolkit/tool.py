"""A tool: declared parameters and a function, run the same way from every interface."""

import atexit
import gc
import io
import os
import shlex
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar

from seqsure.errors import UsageError
from seqsure.report.findings import Findings
from seqsure.toolkit.boundary import guarded
from seqsure.toolkit.command_line import command_words, parse_command
from seqsure.toolkit.inputs import input_paths, local_inputs
from seqsure.toolkit.options import CommonOptions
from seqsure.toolkit.output import SUMMARY, drafting
from seqsure.toolkit.parameters import Parameter, describe
from seqsure.toolkit.progress import showing_progress
from seqsure.toolkit.results import ANSWER, FIGURE, REPORT, Results
from seqsure.toolkit.summary import summarise, write_summary

Values = TypeVar("Values", bound=CommonOptions)
Family = Literal["Coverage", "Pools", "Replicates", "Shards"]


@dataclass(frozen=True, kw_only=True)
class Tool(Generic[Values]):
    """What a script in `seqsure_tools` assigns to `TOOL`."""

    name: str
    family: Family
    question: str  # what it answers, in a user's words
    parameters: type[Values]
    run: Callable[[Values, Path], Findings]  # writes its tables into the folder that it is given
    outputs: Mapping[str, str]  # what each file holds, the main one first; a name may have a `*`
    example: str  # a command line that works inside test-data/

    @property
    def program(self) -> str:
        return f"seqsure {self.name}"

    @cached_property
    def described(self) -> list[Parameter]:
        return describe(self.parameters)

    def parse(self, words: Sequence[str]) -> Values:
        values = parse_command(self.program, self.question, self.example, self.described, words)
        return self.parameters(**values)

    def words(self, **values: Any) -> list[str]:
        """The command line for parameters given by name. A list of one may be given as its item."""
        known = {parameter.name: parameter for parameter in self.described}
        for name, value in values.items():
            if name not in known:
                raise UsageError(f"{self.name} has no {name}; it has {', '.join(known)}")
            if known[name].many and value is not None:
                values[name] = (value,) if isinstance(value, str | Path | int | float) else tuple(value)
        return command_words(self.described, {name: v for name, v in values.items() if v is not None})

    def values(self, **values: Any) -> Values:
        """Parameters given by name, checked as a command line's are."""
        return self.parse(self.words(**values))

    def execute(self, words: Sequence[str]) -> Results:
        """Run a command line in this process. Errors are raised, not printed."""
        values = self.parse(words)
        folder = values.out or Path(self.name)
        inputs = input_paths(self.described, values)
        files = [path for paths in inputs.values() for path in paths if path.is_file()]
        names = [*self.outputs, SUMMARY, *([ANSWER, FIGURE, REPORT] if values.report else [])]
        with drafting(folder, self.name, names, files) as draft:
            with local_inputs(self.described, values) as local:
                findings = self.run(local, draft)
            summary = summarise(self.name, f"{self.program} {shlex.join(words)}", values, inputs, findings)
            if values.report:
                self._write_report(draft, findings, summary)
            summary["files"] = sorted(path.name for path in draft.iterdir())
            write_summary(draft / SUMMARY, summary)
        return Results(folder)

    def main(self, words: Sequence[str] | None = None) -> int:
        """Run as a program: print the answer or one line of error, and return the exit code."""
        # Our matrices are small: BLAS threads only cost start-up time and make sums depend on the machine.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        # numba and pandas bring a great many lasting objects, not worth collecting now or at exit.
        gc.set_threshold(200_000)
        atexit.register(gc.freeze)
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")  # a terminal may lack a letter of the answer
        return guarded(self.program, lambda: self._answer(sys.argv[1:] if words is None else words))

    def _answer(self, words: Sequence[str]) -> None:
        with showing_progress():
            results = self.execute(words)
        print(results.answer)
        for note in results.notes:
            print(f"Note: {note}")
        print(f"Results are in {results.folder}{os.sep}")

    def _write_report(self, folder: Path, findings: Findings, summary: Mapping[str, Any]) -> None:
        import logging

        # Without a writable home, matplotlib does well with a temporary cache, but would say so at length.
        logging.getLogger("matplotlib").setLevel(logging.ERROR)

        from seqsure.report.answer import write_answer
        from seqsure.report.figure import save_figure
        from seqsure.report.page import write_page

        write_answer(folder / ANSWER, summary)
        save_figure(folder / FIGURE, findings)
        files = {path: about for name, about in self.outputs.items() for path in sorted(folder.glob(name))}
        write_page(folder / REPORT, self.question, summary, folder / FIGURE, files)
