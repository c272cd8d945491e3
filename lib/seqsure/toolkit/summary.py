"""`summary.json`: what was run on what, and what it found."""

import dataclasses
import json
import math
import platform
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from seqsure import __version__
from seqsure.report.findings import Findings

_LIBRARIES = ("numpy", "scipy", "pandas", "numba", "pysam")


def summarise(
    tool: str, command: str, parameters: Any, inputs: Mapping[str, Sequence[Path]], findings: Findings
) -> dict[str, Any]:
    """The summary of a run, as plain JSON values. Its `files` are added once they are all written."""
    versions = {name: sys.modules[name].__version__ for name in _LIBRARIES if name in sys.modules}
    summary: dict[str, Any] = _plain(
        {
            "tool": tool,
            "answer": findings.answer,
            "notes": findings.notes,
            "headline": findings.headline,
            "fitted": findings.fitted,
            "left_out": findings.left_out,
            "command": command,
            "inputs": [
                {"parameter": name, "path": path, "bytes": path.stat().st_size if path.is_file() else None}
                for name, paths in inputs.items()
                for path in paths
            ],
            "parameters": parameters,
            "versions": {"seqsure": __version__, "python": platform.python_version(), **versions},
        }
    )
    return summary


def write_summary(path: Path, summary: Mapping[str, Any]) -> None:
    path.write_text(json.dumps(summary, indent=2, allow_nan=False) + "\n")


def _plain(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    elif hasattr(value, "tolist"):
        value = value.tolist()
    match value:
        case Mapping():
            return {str(key): _plain(item) for key, item in value.items()}
        case list() | tuple():
            return [_plain(item) for item in value]
        case float() if not math.isfinite(value):
            return None
        case Path():
            return str(value)
    return value
