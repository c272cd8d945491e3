"""The manual's reference page, made from the tools' declarations."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from seqsure.toolkit.command_line import explain, placeholder
from seqsure.toolkit.options import CommonOptions
from seqsure.toolkit.parameters import Parameter, describe
from seqsure.toolkit.tool import Tool

_INTRODUCTION = """\
<!-- Made from the tools' declarations by scripts/regenerate.py. Do not edit. -->
# Tool reference

`seqsure TOOL ...` and `python tools/seqsure_tools/TOOL.py ...` (with underscores) are the same program.
Lists are comma-separated, and a number may be written `1e6`, `5M` or `3.1G`, and a share `0.9` or `90%`.
Any input may be a pipe, or `-` for standard input.
[Formats](formats.md) describes the files that every tool writes. The examples run inside `test-data/`.
Every tool takes:
"""


def reference_page(tools: Iterable[Tool[Any]]) -> str:
    common = describe(CommonOptions)
    lines = [_INTRODUCTION, *_parameter_table(common)]
    for tool in tools:
        lines += [
            f"## {tool.name}",
            "",
            tool.question,
            "",
            "```bash",
            f"{tool.program} {tool.example}",
            "```",
            "",
        ]
        lines += _parameter_table(parameter for parameter in tool.described if parameter not in common)
        lines += ["| Writes | |", "| --- | --- |"]
        lines += [*(f"| `{name}` | {_cell(about)} |" for name, about in tool.outputs.items()), ""]
    return "\n".join(lines)


def _parameter_table(parameters: Iterable[Parameter]) -> Iterator[str]:
    yield from ("| Takes | |", "| --- | --- |")
    for parameter in parameters:
        bare = parameter.positional or parameter.kind is bool
        usage = parameter.flag + ("..." * parameter.many if bare else f" {placeholder(parameter)}")
        yield f"| `{_cell(usage)}` | {_cell(f'{explain(parameter)} {parameter.bounds}'.strip())} |"
    yield ""


def _cell(text: str) -> str:
    return re.sub(r"[|<]", r"\\\g<0>", text)
