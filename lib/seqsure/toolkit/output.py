"""The output folder: results appear whole or not at all, and nobody else's files are touched."""

import fcntl
import fnmatch
import json
import os
import shutil
import signal
import tempfile
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from seqsure.errors import UsageError

SUMMARY = "summary.json"
_DRAFT_PREFIX = ".seqsure-unfinished-"
_SUMMARY_IN_TRANSIT = ".seqsure-replacing.json"


@contextmanager
def drafting(folder: Path, tool: str, names: Collection[str], inputs: Collection[Path]) -> Iterator[Path]:
    """Yield a hidden folder to write in. Its files move to `folder` only if the block ends well.

    `names` are the files (or patterns) that the tool may write, so that a clash is found before the work.
    The block must write `summary.json`, naming the `tool` and its `files`.
    """
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file; give --out a folder", parameter="out")
    made = [parent for parent in (folder, *folder.parents) if not parent.exists()]
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        stack.callback(_remove_if_empty, made)
        with _locked(folder):
            present = [path.name for path in folder.iterdir()]
            expected = {found for name in names for found in fnmatch.filter(present, name)}
            _replaceable(folder, tool, expected, inputs)
            _remove_abandoned_drafts(folder)
            draft = Path(tempfile.mkdtemp(prefix=_DRAFT_PREFIX, dir=folder))
            stack.callback(shutil.rmtree, draft, ignore_errors=True)
            stack.enter_context(_locked(draft))
        yield draft
        with _locked(folder):
            _publish(draft, folder, _replaceable(folder, tool, [p.name for p in draft.iterdir()], inputs))


def _replaceable(folder: Path, tool: str, names: Collection[str], inputs: Collection[Path]) -> set[str]:
    """The files of this tool's earlier run, having checked that writing `names` would harm nothing else."""
    owner, earlier = _earlier_run(folder)
    if owner not in (None, tool):
        raise UsageError(f"{folder} holds the results of {owner}; give --out another folder", parameter="out")
    for name in sorted({*names, *earlier}):
        path = folder / name
        if path.exists() and any(path.samefile(source) for source in inputs):
            raise UsageError(f"{path} is an input of this run; give --out another folder", parameter="out")
        if os.path.lexists(path) and name not in earlier:
            message = f"{path} was not written by {tool}; move it, or give --out another folder"
            raise UsageError(message, parameter="out")
    return earlier


def _earlier_run(folder: Path) -> tuple[str | None, set[str]]:
    for name in (SUMMARY, _SUMMARY_IN_TRANSIT):
        with suppress(OSError, ValueError, KeyError, TypeError):
            summary = json.loads((folder / name).read_bytes())
            return summary["tool"], {SUMMARY, *(Path(file).name for file in summary["files"])}
    return None, set()


def _publish(draft: Path, folder: Path, earlier: set[str]) -> None:
    """The old summary leaves first and the new one comes last: a folder with a summary is whole."""
    for path in draft.iterdir():
        with path.open("rb") as file:
            os.fsync(file.fileno())
    with _signals_ignored():
        with suppress(FileNotFoundError):
            (folder / SUMMARY).replace(folder / _SUMMARY_IN_TRANSIT)
        for name in earlier:
            (folder / name).unlink(missing_ok=True)
        (draft / SUMMARY).replace(folder / _SUMMARY_IN_TRANSIT)
        for path in list(draft.iterdir()):
            path.replace(folder / path.name)
        (folder / _SUMMARY_IN_TRANSIT).replace(folder / SUMMARY)


def _remove_abandoned_drafts(folder: Path) -> None:
    """A run holds a lock on its draft, so a draft that can be locked was left by a killed run."""
    for draft in folder.glob(f"{_DRAFT_PREFIX}*"):
        with suppress(OSError), _locked(draft, wait=False) as held:
            if held:
                shutil.rmtree(draft)


def _remove_if_empty(folders: list[Path]) -> None:
    for folder in folders:
        with suppress(OSError):
            folder.rmdir()


@contextmanager
def _locked(folder: Path, *, wait: bool = True) -> Iterator[bool]:
    """Lock a folder against other runs, and yield whether that worked: some network disks have no locks."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        held = False
        with suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
            held = True
        yield held
    finally:
        os.close(descriptor)


@contextmanager
def _signals_ignored() -> Iterator[None]:
    with ExitStack() as stack:
        for number in (signal.SIGINT, signal.SIGTERM):
            with suppress(ValueError):  # only the main thread has handlers
                stack.callback(signal.signal, number, signal.signal(number, signal.SIG_IGN))
        yield
