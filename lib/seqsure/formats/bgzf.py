"""BGZF, the blocked gzip of BAM and VCF files (SAM specification, section 4.1), on several threads."""

import os
import struct
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, TypeVar

import numpy as np
from isal import igzip, isal_zlib

from seqsure.arrays import Bytes
from seqsure.errors import DataError
from seqsure.formats.detect import GZIP_MAGIC, damaged
from seqsure.parallel import ordered_map

Parsed = TypeVar("Parsed")

CHUNK_SIZE = 4 << 20  # of inflated bytes: large enough to hide Python's overhead, small enough to stay cached
LONGEST_RECORD = 256 << 20  # the longest nanopore reads take a fortieth of this
BLOCK_SIZE = 0xFF00  # of inflated bytes in each block that we write, as in htslib's
_HEADER = b"\x1f\x8b\x08\x04\x00\x00\x00\x00\x00\xff\x06\x00BC\x02\x00"
END_MARKER = _HEADER + b"\x1b\x00\x03\x00" + bytes(8)
_SIGNATURE = _HEADER[:4] + _HEADER[10:]  # the header less its date, compression hint and system
_BLOCK_START, _BLOCK_END = struct.Struct("<4s6x6sH"), struct.Struct("<I")
_LARGEST_BLOCK = 1 << 16
_USUAL_RATIO = 7  # of a BAM file's content to its size, at most
_HEADROOM = 1 << 16  # free bytes before each chunk, where the end of the last one goes without a full copy
_ERRORS: tuple[type[Exception], ...] = (EOFError, igzip.BadGzipFile, isal_zlib.error)  # type: ignore[assignment]


def read_records(
    file: BinaryIO,
    path: Path,
    parse: Callable[[Bytes, bool], tuple[Parsed, int]],
    threads: int = 1,
    chunk_size: int = CHUNK_SIZE,
    extents: Iterable[tuple[int, int]] | None = None,
) -> Iterator[Parsed]:
    """Stream a BGZF, gzip or plain file through `parse(data, is_last)`, and yield what it makes.

    `parse` also returns how many bytes it used; the rest, an unfinished record, start its next `data`.
    `is_last` is set for one more call if bytes are left at the end. `file` is buffered and may be a pipe.
    With `extents`, only those ranges of virtual offsets of a BGZF file are read.
    """
    rest = np.empty(0, np.uint8)
    try:
        for chunk in _chunks(file, path, threads, chunk_size, extents):
            if len(rest) > LONGEST_RECORD:
                limit = f"{LONGEST_RECORD >> 20} MB"
                raise DataError(f"has a record or line of over {limit}; is it damaged?", path=path)
            if len(rest) > _HEADROOM:
                data = np.concatenate([rest, chunk[_HEADROOM:]])
            else:
                data = chunk[_HEADROOM - len(rest) :]
                data[: len(rest)] = rest
            parsed, used = parse(data, False)
            rest = data[used:]
            yield parsed
    except _ERRORS as error:
        raise damaged(path, str(error)) from None
    if len(rest):
        parsed, used = parse(rest, True)
        if used < len(rest):
            raise damaged(path, "it ends inside a record")
        yield parsed


def inflated(file: BinaryIO, path: Path) -> Iterator[Bytes]:
    """A file's content, a part at a time."""
    return read_records(file, path, lambda data, _: (data, len(data)))


def compress(data: bytes | Bytes, level: int = 1) -> list[bytes]:
    """The BGZF blocks that hold `data`, `BLOCK_SIZE` bytes of it in each."""
    view = memoryview(data)  # type: ignore[arg-type]
    blocks = []
    for start in range(0, len(view), BLOCK_SIZE):
        part = view[start : start + BLOCK_SIZE]
        packed = isal_zlib.compress(part, level, wbits=-15)
        trailer = struct.pack("<II", isal_zlib.crc32(part), len(part))
        blocks.append(b"".join([_HEADER, struct.pack("<H", len(packed) + 25), packed, trailer]))
    return blocks


def write_bgzf(path: Path, chunks: Iterable[bytes | Bytes], threads: int = 1) -> None:
    with path.open("wb") as file:
        for blocks in ordered_map(compress, chunks, threads):
            file.writelines(blocks)
        file.write(END_MARKER)


def is_bgzf(header: bytes) -> bool:
    return header[:4] + header[10:16] == _SIGNATURE


class _Run(NamedTuple):
    """Whole blocks, the size of their content, and how much of it is unwanted at either end."""

    blocks: memoryview
    size: int
    skip: int = 0
    drop: int = 0


def _chunks(
    file: BinaryIO, path: Path, threads: int, size: int, extents: Iterable[tuple[int, int]] | None
) -> Iterator[Bytes]:
    """The content, a part at a time, each behind `_HEADROOM` free bytes."""
    start = file.peek(18)  # type: ignore[attr-defined]
    if extents is not None:
        runs = (run for extent in extents for run in _extent_runs(file, path, size, *extent))
        yield from ordered_map(_inflate, runs, threads)
    elif is_bgzf(start):
        yield from ordered_map(_inflate, _block_runs(file, path, size), threads)
    else:
        source = igzip.IGzipFile(fileobj=file) if start[:2] == GZIP_MAGIC else file
        while len(chunk := _fill(source, size)) > _HEADROOM:
            yield chunk


def _extent_runs(file: BinaryIO, path: Path, size: int, start: int, end: int) -> Iterator[_Run]:
    stop, drop = end >> 16, 0
    if end & 0xFFFF:
        stop += int.from_bytes(os.pread(file.fileno(), 2, stop + 16), "little") + 1
        drop = int.from_bytes(os.pread(file.fileno(), 4, stop - 4), "little") - (end & 0xFFFF)
    file.seek(start >> 16)
    skip, left = start & 0xFFFF, stop - (start >> 16)
    for run in _block_runs(file, path, size, left):
        left -= len(run.blocks)
        if skip + drop * (not left) > run.size or drop < 0:
            raise damaged(path, "it does not match its index")
        yield run._replace(skip=skip, drop=0 if left else drop)
        skip = 0


def _block_runs(file: BinaryIO, path: Path, size: int, limit: int | None = None) -> Iterator[_Run]:
    """The next `limit` bytes of the file, or all the rest, in runs of up to about `size` of content."""
    left, ended = sys.maxsize if limit is None else limit, False
    while left > 0:
        piece = np.empty(size // _USUAL_RATIO + _LARGEST_BLOCK + 1, np.uint8).data
        filled = _read_into(file, piece[: min(size // _USUAL_RATIO + 1, left)])
        if not filled:
            break
        start = end = content = 0
        while end < filled:
            if end + _LARGEST_BLOCK > filled:
                filled = _complete_block(file, path, piece, end, filled)
            magic, extra, block_size = _BLOCK_START.unpack_from(piece, end)
            end += block_size + 1
            (block_content,) = _BLOCK_END.unpack_from(piece, end - 4)
            if (
                magic + extra != _SIGNATURE
                or block_size < len(END_MARKER) - 1
                or block_content > _LARGEST_BLOCK
            ):
                raise damaged(path, "a compressed block is malformed")
            content, ended = content + block_content, block_content == 0
            if content >= size or end == filled:
                yield _Run(piece[start:end], content)
                start, content = end, 0
        left -= filled
    if not (ended if limit is None else left == 0):
        raise damaged(path, "its end-of-file marker is missing")


def _complete_block(file: BinaryIO, path: Path, piece: memoryview, start: int, filled: int) -> int:
    """Read on until the block at `start` is whole, and return how much of `piece` is then filled."""
    needed = start + _BLOCK_START.size
    filled += _read_into(file, piece[filled:needed])
    if filled >= needed:
        needed = start + _BLOCK_START.unpack_from(piece, start)[2] + 1
        filled += _read_into(file, piece[filled:needed])
    if filled < needed:
        raise damaged(path, "it ends inside a compressed block")
    return filled


def _inflate(run: _Run) -> Bytes:
    # The reader behind isal's gzip files. Used directly, it fills our array with no copy and without the GIL.
    # Asking for a byte too many makes it check the last block's checksum too.
    chunk = _fill(isal_zlib._GzipReader(run.blocks), run.size + 1)  # type: ignore[arg-type]
    return chunk[run.skip : len(chunk) - run.drop]


def _fill(source: Any, size: int) -> Bytes:
    chunk = np.empty(_HEADROOM + size, np.uint8)
    return chunk[: _HEADROOM + _read_into(source, chunk.data[_HEADROOM:])]


def _read_into(source: Any, buffer: memoryview) -> int:
    return int(source.readinto(buffer))
