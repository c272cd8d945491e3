"""Finds the tools: every script in this package whose name has no leading underscore."""

import importlib
import pkgutil
import typing
from pathlib import Path
from typing import Any

from seqsure.errors import UsageError
from seqsure.toolkit.results import Results
from seqsure.toolkit.tool import Family, Tool


def tool_names() -> list[str]:
    modules = pkgutil.iter_modules([str(Path(__file__).parent)])
    return [module.name.replace("_", "-") for module in modules if not module.name.startswith("_")]


def find_tool(name: str) -> Tool[Any]:
    name = name.replace("_", "-")
    if name not in tool_names():
        import difflib

        close = difflib.get_close_matches(name, tool_names(), n=1)
        hint = f"did you mean {close[0]}?" if close else "seqsure --help lists them"
        raise UsageError(f"there is no tool called {name!r}; {hint}")
    tool: Tool[Any] = importlib.import_module(f"seqsure_tools.{name.replace('-', '_')}").TOOL
    return tool


def tools_by_family() -> dict[Family, list[Tool[Any]]]:
    tools = [find_tool(name) for name in tool_names()]
    families = {family: [t for t in tools if t.family == family] for family in typing.get_args(Family)}
    return {family: members for family, members in families.items() if members}


def run(tool: str, /, **values: Any) -> Results:
    """Run a tool in this process, such as `run("coverage-plan", pilots="pilot.bam", min_depth=8)`."""
    found = find_tool(tool)
    return found.execute(found.words(**values))
