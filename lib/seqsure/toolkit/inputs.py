"""Input files as the library needs them: local, present, and readable more than once."""

import dataclasses
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from seqsure.errors import DataError, UsageError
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
        declared = {parameter.name: parameter for parameter in described}
        for name, paths in input_paths(described, values).items():
            files = tuple(_local(path, declared[name], stack) for path in paths)
            local[name] = files if isinstance(getattr(values, name), tuple) else files[0]
        yield dataclasses.replace(values, **local)


def _local(path: Path, parameter: Parameter, stack: ExitStack) -> Path:
    standard_input = str(path) == "-"
    if "results" in parameter.formats and path.is_file():
        return _unpacked(path, _scratch(stack) / path.name)
    if not standard_input:
        if not path.exists():
            raise UsageError(f"{path}: no such file; check its name and folder", parameter=parameter.name)
        if path.is_file() or (path.is_dir() and "results" in parameter.formats):
            return path
        if path.is_dir():
            raise UsageError(f"{path} is a folder; name the files in it", parameter=parameter.name)
    copy = _scratch(stack) / ("stdin" if standard_input else path.name)
    with copy.open("wb") as file:
        shutil.copyfileobj(sys.stdin.buffer if standard_input else stack.enter_context(path.open("rb")), file)
    return copy


def _unpacked(archive: Path, folder: Path) -> Path:
    """A result folder from a tar file of its content, which is how Galaxy holds one."""
    import tarfile

    try:
        with tarfile.open(archive, "r:") as packed:
            packed.extractall(folder, filter="data")
    except tarfile.TarError:
        raise DataError("is neither a folder of results nor a whole tar file of one", path=archive) from None
    return folder


def _scratch(stack: ExitStack) -> Path:
    return Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="seqsure-")))
