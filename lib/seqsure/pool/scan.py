"""A run of `pool-association` in a bounded number of figures."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from seqsure.arrays import Floats, Records
from seqsure.pool.association import Tester

POINT = np.dtype([("contig", "i8"), ("position", "i8"), ("effect", "f8"), ("p_value", "f8")])
POINTS = 6000  # a plot gets about as many of the best alleles, and of the rest
QQ_POINTS = 400


@dataclass(frozen=True, kw_only=True)
class Scan:
    tester: Tester
    fdr: float
    tested: int
    significant: int
    threshold: float | None  # the largest significant p-value
    inflation: float  # the median χ² of common alleles over its expectation
    fst: float
    contig_names: Sequence[str]
    points: Records  # of dtype POINT, the best first
    quantiles: tuple[Floats, Floats]  # expected and observed p-values
    corrected: bool  # whether the input had corrected frequencies and effective depths
    left_out: Mapping[str, int]
    notes: Sequence[str]
