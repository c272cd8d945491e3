"""The example data: inside the package when it came from a wheel, and test-data/ in a checkout."""

import shlex
from pathlib import Path
from typing import Any

from seqsure.toolkit.tool import Tool

_PACKAGED = Path(__file__).parent / "test-data"
EXAMPLES = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[2] / "test-data"


def example_values(tool: Tool[Any]) -> dict[str, Any]:
    """The tool's example, by parameter."""
    values = dict(vars(tool.parse(shlex.split(tool.example))))
    for parameter in tool.described:
        value = values[parameter.name]
        if parameter.formats and value:
            values[parameter.name] = (
                [EXAMPLES / path for path in value] if parameter.many else EXAMPLES / value
            )
    return values
