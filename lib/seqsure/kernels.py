"""The decorators through which every hot loop is compiled.

numba checks no array bounds, so a kernel that reads a user's bytes checks them itself.
"""

import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

Function = TypeVar("Function", bound=Callable[..., Any])


class _Cache(FunctionCache):  # type: ignore[misc]
    """numba's own, made quicker to load, and safe to share, to keep on a full disk, and across upgrades."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        # numba watches only the kernel's own file, but steps and constants from these are compiled in too.
        folders = (Path(function.__code__.co_filename).parent, Path(__file__).parent / "genome")
        self._cache_file._source_stamp = tuple(map(_checksums, folders))

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)  # numba would import its whole compiler here, which takes a quarter second
        found = self._load_overload(signature, context)
        # Two runs that compile for different types at once can give their files the same number.
        return found if found and found.signature.args == tuple(signature) else None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):
            super().save_overload(signature, compiled)


@cache
def _checksums(folder: Path) -> tuple[int, ...]:
    return tuple(zlib.crc32(path.read_bytes()) for path in sorted(folder.glob("*.py")))


def kernel(function: Function) -> Function:
    """Compile a loop over arrays. It runs without the GIL, and is cached wherever a cache can be written."""
    compiled = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    with suppress(RuntimeError):  # raised where no folder is writable, as in many Galaxy jobs
        compiled._cache = _Cache(function)
    return cast(Function, compiled)


def step(function: Function) -> Function:
    """Compile a small part of a kernel, to be called from kernels only. It may not allocate arrays.

    Steps do no reference counting, which would otherwise cost more than their work at every call.
    """
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "forceinline": True, "_nrt": False}
    return cast(Function, numba.njit(error_model="numpy", **options)(function))
