"""The `seqsure` command."""

import sys
from collections.abc import Sequence

from seqsure import __version__
from seqsure.toolkit.boundary import guarded
from seqsure_tools._catalogue import find_tool, tool_names, tools_by_family


def overview() -> str:
    lines = ["usage: seqsure TOOL ...   (seqsure TOOL --help explains each)"]
    for family, tools in tools_by_family().items():
        lines += ["", family, *(f"  {tool.name:<23}{tool.question}" for tool in tools)]
    return "\n".join(lines)


def main(words: Sequence[str] | None = None) -> int:
    match list(sys.argv[1:] if words is None else words):
        case ["--version"]:
            print(f"seqsure {__version__}")
            return 0
        case [name, *rest] if name not in ("-h", "--help", "help"):
            if name.replace("_", "-") in tool_names():
                return find_tool(name).main(rest)
            return guarded("seqsure", lambda: find_tool(name))
        case asked:
            print(overview())
            return 0 if asked else 2


if __name__ == "__main__":
    sys.exit(main())
