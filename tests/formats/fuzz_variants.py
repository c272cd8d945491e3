"""Feeds the VCF kernels damaged text: `NUMBA_BOUNDSCHECK=1 python -m tests.formats.fuzz_variants ROUNDS`."""

import sys
import tempfile
from pathlib import Path

import numpy as np

from seqsure.errors import DataError
from seqsure.formats.variants import VariantFile
from seqsure.genome.variants import PER_ALLELE, Fields
from tests.formats.vcf_builder import random_vcf

FIELDS = Fields(info={"QD": 1, "DP4": 4, "AF": PER_ALLELE}, format={"AD": PER_ALLELE, "DP": 1, "GQ": 1})
_TROUBLE = b"\t\t\n\r:;,,=./|-e9#\x00\xff"


def fuzz(path, rounds):
    """How many damaged files were read and how many refused. Any other outcome is raised."""
    rng = np.random.default_rng(1)
    originals = [random_vcf(path, seed, records=3).read_bytes() for seed in range(50)]
    read = 0
    for _ in range(rounds):
        text = bytearray(originals[rng.integers(len(originals))])
        body = text.index(b"\n", text.index(b"#CHROM")) + 1
        for _ in range(rng.integers(1, 4)):
            at = max(len(text) - 1 - rng.integers(rng.choice([12, 120, len(text)])), body)
            text[at : at + rng.choice([0, 1, 1, 30])] = bytes(
                rng.choice(list(_TROUBLE), rng.integers(3)).tolist()
            )
        path.write_bytes(text + b"\n")
        try:
            for variants in VariantFile(path).batches(FIELDS):
                assert (variants.genotypes < np.diff(variants.first_allele)[:, None, None]).all()
                assert (variants.alleles.lengths > 0).all()
            read += 1
        except DataError:
            pass
    return read, rounds - read


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        print(*fuzz(Path(folder) / "fuzzed.vcf", int(sys.argv[1])))
