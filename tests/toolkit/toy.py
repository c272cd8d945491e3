"""A tool that does nothing but exercise the toolkit. It can be run as a script."""

import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from seqsure.errors import DataError
from seqsure.progress import report_progress
from seqsure.report.findings import Findings
from seqsure.toolkit.options import RandomOptions
from seqsure.toolkit.parameters import argument, option
from seqsure.toolkit.tool import Tool


@dataclass(frozen=True, kw_only=True)
class Parameters(RandomOptions):
    texts: tuple[Path, ...] = argument("Texts", "Files to measure.", formats=["table"])
    depths: tuple[int, ...] = option((1,), "Depths", "Some numbers.", minimum=1, maximum=1e10)
    share: float | None = option(None, "Share", "Up to 100%.", minimum=0, maximum=1)
    end: Literal["well", "bad", "bug", "full", "never"] = option("well", "End", "How it ends.")
    extra: bool = option(False, "Extra", "Write a second table.", advanced=True)


def run(parameters, out):
    from seqsure.formats.tsv import write_table

    texts = [path.read_text() for path in parameters.texts]
    write_table(out / "sizes.tsv", {"sample": texts, "size": [len(text) for text in texts]})
    if parameters.extra:
        write_table(out / "extra.tsv", {"n": range(1000)})
    while parameters.end == "never":
        report_progress("Waiting", 0.5)
        time.sleep(0.02)
    if parameters.end == "full":
        Path("/dev/full").write_text("x")
    if parameters.end != "well":
        raise (
            DataError("is\nbad", path=parameters.texts[0], line=3) if parameters.end == "bad" else KeyError(7)
        )
    return Findings(
        answer=f"The first is {texts[0]}.",
        notes=[texts[0]],
        draw=lambda figure: figure.subplots().loglog([1, 1000], label=texts[0]),
        headline={texts[0]: [1.5, float("nan")]},
    )


TOOL = Tool(
    name="toy",
    family="Coverage",
    question="How long?",
    parameters=Parameters,
    run=run,
    outputs={"sizes.tsv": "Sizes", "extra.tsv": "More"},
    example="a.txt",
)

if __name__ == "__main__":
    sys.exit(TOOL.main())
