"""Input files as the library needs them: local, present, and readable more than once."""

import dataclasses
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from seqsure.errors import UsageError
from seqsure.toolkit.parameters import Parameter


def input_paths(described: Sequence[Parameter], values: Any) -> dict[str, list[Path]]:
    """The files that each parameter names."""
    files = {parameter: getattr(values, parameter.name) for parameter in described if parameter.formats}
    return {file.name: list(value) if file.many else [value] for file, value in files.items() if value}


@contextmanager
def local_inputs(described: Sequence[Parameter], values: Any) -> Iterator[Any]:
    """Check that every input exists, and yield `values` with each pipe replaced by a temporary copy."""
    with ExitStack() as stack:
        local = {}
        for name, paths in input_paths(described, values).items():
            files = tuple(_local(path, name, stack) for path in paths)
            local[name] = files if isinstance(getattr(values, name), tuple) else files[0]
        yield dataclasses.replace(values, **local)


def _local(path: Path, parameter: str, stack: ExitStack) -> Path:
    standard_input = str(path) == "-"
    if not standard_input:
        if not path.exists():
            raise UsageError(f"{path}: no such file; check its name and folder", parameter=parameter)
        if path.is_dir():
            raise UsageError(f"{path} is a folder; name the files in it", parameter=parameter)
        if path.is_file():
            return path
    scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="seqsure-")))
    copy = scratch / ("stdin" if standard_input else path.name)
    with copy.open("wb") as file:
        shutil.copyfileobj(sys.stdin.buffer if standard_input else stack.enter_context(path.open("rb")), file)
    return copy
