"""Runs pysam's samtools and bcftools in a process of their own, to turn other formats into BAM or VCF.

The process works beside ours without the GIL, can be interrupted, and cannot take us down with it.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, Literal, cast

from seqsure.errors import DataError
from seqsure.formats.detect import damaged

Program = Literal["samtools", "bcftools"]

_SCRIPT = """
import importlib, sys
program, command, *arguments = sys.argv[1:]
try:
    getattr(importlib.import_module("pysam." + program), command)(*arguments, catch_stdout=False)
except Exception as error:
    sys.exit(str(getattr(error, "value", error)).partition("stderr=")[2] or str(error))
"""
# htslib only warns of these, and goes on to give fewer records than the file was meant to hold.
_FATAL_WARNINGS = re.compile(r".*(EOF marker is absent|unrecognized reference name).*")


class MissingReferenceError(DataError):
    """A CRAM file's bases cannot be restored."""


@contextmanager
def converted(
    program: Program, arguments: Sequence[str], path: Path, stdin: BinaryIO | None = None
) -> Iterator[BinaryIO]:
    """Yield what `program arguments` writes, to be read to its end; `-o` is added after the command's name.

    A failure is reported as a fault in `path`. Give paths in `arguments` as absolute ones, which htslib
    cannot take for URLs or options.
    """
    command, *rest = arguments
    output = ["-o", "/dev/stdout"] if command == "view" else []
    # REF_PATH is the one setting that would let htslib download a reference.
    environment = {name: value for name, value in os.environ.items() if name != "REF_PATH"}
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen(
            [sys.executable, "-P", "-c", _SCRIPT, program, command, *output, *rest],
            stdin=stdin or subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=log,
            env=environment,
        ) as process,
    ):
        stream = cast(BinaryIO, process.stdout)

        def check() -> None:
            code = process.wait()
            log.seek(0)
            _raise_on_failure(code, log.read(1 << 20).decode(errors="replace"), path)

        try:
            yield stream
            check()
        except DataError:
            if not stream.read(1):  # the output broke off, and htslib knows why
                check()
            raise
        finally:
            process.kill()


def run_htslib(program: Program, arguments: Sequence[str], path: Path) -> None:
    """Run a command, such as `sort` or `index`, that names its own output."""
    with converted(program, arguments, path) as output:
        output.read()


def _raise_on_failure(code: int, log: str, path: Path) -> None:
    warning = _FATAL_WARNINGS.search(log)
    if not code and not warning:
        return
    if re.search(r"No space left|quota exceeded|File too large", log):
        raise OSError(28, "No space left on device")
    if re.search(r"Unable to fetch reference|Failed to populate reference|MD5 checksum reference", log):
        message = (
            "can only be read with the FASTA file that its reads were aligned to; give it as --reference"
        )
        raise MissingReferenceError(message, path=path)
    errors = [line for line in log.splitlines() if line.strip() and not line.startswith("[W::")]
    symptom = warning[0] if warning else errors[0] if errors else f"htslib stopped with code {code}"
    raise damaged(path, re.sub(r"^\[.*?\] ", "", symptom)[:200])
