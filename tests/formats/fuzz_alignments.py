"""Feeds the kernels BAM files and indexes whose content is damaged behind sound checksums.

Run as `NUMBA_BOUNDSCHECK=1 NUMBA_CACHE_DIR=$(mktemp -d) python -m tests.formats.fuzz_alignments ROUNDS`.
Prints how many files were read and how many refused; anything but a `DataError` ends it.
"""

import gzip
import random
import sys
import tempfile
from pathlib import Path

from seqsure.analyses.coverage_histogram import measure_pilot
from seqsure.errors import DataError
from seqsure.formats.alignments import AlignmentFile
from seqsure.formats.bgzf import write_bgzf
from seqsure.genome.intervals import Intervals
from tests.sam import random_records, write_records


def mutated(rng, content):
    content = bytearray(content)
    for _ in range(rng.choice([1, 2, 6])):
        at = rng.randrange(len(content))
        patch = rng.choice([rng.randbytes(1), b"\0", b"\xff\xff\xff\xff", b"\xff\xff\xff\x7f", b"B", b":"])
        content[at : at + len(patch)] = patch
    return bytes(content[: rng.choice([None] * 9 + [rng.randrange(len(content))])])


def fuzz(folder, rounds):
    read = refused = 0
    for seed in range(rounds):
        rng = random.Random(seed)
        path = write_records(folder / "x.bam", *random_records(seed, 8))
        try:
            if seed % 4:
                write_bgzf(path, [mutated(rng, gzip.decompress(path.read_bytes()))])
                measure_pilot(path, threads=1)
            else:
                index = folder / "x.bam.bai"
                index.write_bytes(mutated(rng, index.read_bytes()))
                with AlignmentFile(path) as file:
                    list(file.batches(Intervals.merged([0, 1 << 20], [300, 3_040_001])))
            read += 1
        except DataError:
            refused += 1
    return read, refused


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(*fuzz(Path(scratch), int(sys.argv[1])))
