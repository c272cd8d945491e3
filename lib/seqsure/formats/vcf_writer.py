"""Writes a VCF a part at a time, as BGZF, and indexes it."""

import errno
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from seqsure.arrays import Ints
from seqsure.formats.bgzf import END_MARKER, compress
from seqsure.formats.numbers import format_numbers
from seqsure.genome.strings import Strings, join

_TABIX_REACH = 2**29 - 2**20  # a .tbi index ends at 2^29; the margin is for the length of the last record


class VcfLines:
    """Whole lines of a VCF, from columns of text. Building them takes no lock, so threads can share the work.

    `position` is 0-based. `samples` has a text for each sample of the first record, then the second's...
    """

    def __init__(
        self,
        contig: Strings,
        position: Ints,
        ref: Strings,
        alt: Strings,
        *,
        quality: Strings | str = ".",
        filter: Strings | str = ".",
        info: Strings | str = ".",
        format: Strings | str,
        samples: Strings,
    ) -> None:
        if len(samples) > len(position):
            samples = join_runs(samples, np.arange(0, len(samples) + 1, len(samples) // len(position)), "\t")
        columns = (contig, format_numbers(position + 1), ".", ref, alt, quality, filter, info, format)
        self.text = join([*(part for column in columns for part in (column, "\t")), samples, "\n"]).data
        self.last_position = int(position.max(initial=0))


def join_runs(texts: Strings, bounds: Ints, separator: str) -> Strings:
    """Join `texts[bounds[i]:bounds[i + 1]]` for each i, such as a record's alleles. No run may be empty.

    >>> join_runs(Strings.of(["A", "C", "G"]), np.array([0, 2, 3]), ",").tolist()
    ['A,C', 'G']
    """
    joined = join([texts, separator])
    return Strings(joined.data, joined.starts[bounds[:-1]], joined.ends[bounds[1:] - 1] - len(separator))


@contextmanager
def writing_vcf(path: Path, header: str, threads: int = 1) -> Iterator[Callable[[VcfLines], None]]:
    """Yield a function that appends lines. Each contig's must come together, in order of position.

    The index is `PATH.tbi`, or `PATH.csi` if a position is beyond what that can hold.
    """
    last_position = 0
    waiting: deque[Future[list[bytes]]] = deque()
    with path.open("wb") as file, ThreadPoolExecutor(max(threads - 1, 1)) as pool:

        def write(lines: VcfLines) -> None:
            nonlocal last_position
            last_position = max(last_position, lines.last_position)
            waiting.append(pool.submit(compress, lines.text))
            while len(waiting) >= threads:
                file.writelines(waiting.popleft().result())

        file.writelines(compress(header.encode(errors="surrogateescape")))
        yield write
        for part in waiting:
            file.writelines(part.result())
        file.write(END_MARKER)
    index_vcf(path, csi=last_position > _TABIX_REACH)


def index_vcf(path: Path, *, csi: bool) -> None:
    import pysam

    pysam.set_verbosity(0)
    try:
        pysam.tabix_index(str(path), preset="vcf", force=True, csi=csi)
    except OSError:  # htslib gives no cause
        raise OSError(errno.EIO, "Its index could not be written; is the disk full?", path.name) from None
