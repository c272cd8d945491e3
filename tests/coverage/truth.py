"""Known answers for the coverage tests and the accuracy study, and the paper's measure of error."""

import numpy as np
import pandas as pd
from scipy import signal, stats

from seqsure.coverage.estimate import estimate
from seqsure.coverage.histogram import Histogram
from seqsure.coverage.validation import relative_errors
from seqsure.simulate.populations import quantiles

PAPER_FOLDS = np.arange(1.0, 101)
EVEN = np.sqrt(np.log1p(0.3**2))  # the σ of a log-normal whose CV is 0.3


def log_normal(sigma, items=1_000_000):
    return np.exp(sigma * stats.norm.ppf(quantiles(items)) - sigma**2 / 2)


def reference_histogram(reference_data, name):
    return Histogram.of(*np.loadtxt(reference_data / f"coverage/histograms/{name}.tsv", np.int64).T)


def curves(curve, depths, folds=PAPER_FOLDS):
    return np.array([curve(depth, folds) for depth in depths])


def mean_error(curve, truth, depths):
    """The paper's error, given the true curves at `depths`, of which the first is 1."""
    return np.nanmean(relative_errors(curves(curve, depths), truth))


def exome_error(reference_data, settings):
    """On a million reads of a real exome, for r up to 5, against the whole run thinned."""
    truth = pd.read_csv(reference_data / "coverage/truth/SRR1301329_1M_read.tsv", sep="\t")
    fit = estimate(reference_histogram(reference_data, "SRR1301329_1M_read"), settings)
    return mean_error(fit.value, truth.pivot(index="r", columns="t", values="value").to_numpy(), range(1, 6))


def sequenced_deeper(library, reads, depths, random, keep_duplicates=False):
    """Positions at each depth or more when a simulated library really is sequenced to this many reads."""
    fragments = library.sequence(reads / (1 + library.paired) * (1 - library.unmapped_share), random)
    kept = slice(None) if keep_duplicates else np.unique(fragments.molecules, return_index=True)[1]
    starts, ends = fragments.starts[kept], (fragments.starts + fragments.lengths)[kept]
    first_ends = starts + library.read_length
    second_starts = np.maximum(ends - library.read_length, first_ends)
    size = library.contigs.offsets[-1] + 1
    steps = np.bincount(np.append(starts, second_starts), minlength=size)
    steps -= np.bincount(np.append(first_ends, ends), minlength=size)
    positions = np.bincount(np.cumsum(steps), minlength=max(depths) + 1)
    return np.cumsum(positions[::-1])[::-1][list(depths)]


def expected_deeper(library, reads, depths, step=50):
    """The same on average, for each of several numbers of reads, from the library's own parameters."""
    offsets, length = np.arange(0, 4 * library.insert, step) + step / 2, library.read_length
    inserts = stats.norm(library.insert, library.insert / 4)
    second = (inserts.cdf(offsets + length) - inserts.cdf(offsets)) * library.paired
    unclipped = 1 - library.clipped_share * (length // 4 + 2) / 2 / length
    footprint = unclipped * np.where(offsets < length, 1, second)
    starts = np.repeat(library.patch_shares / library.patch_size, library.patch_size // step)
    rates = np.maximum(signal.oaconvolve(starts, footprint * step)[: len(starts)], 1e-30)
    numbers, edges = np.histogram(np.log(rates), 20_000)
    rates, numbers = np.exp(edges[:-1] + np.diff(edges) / 2)[numbers > 0], numbers[numbers > 0]
    fragments = (
        np.asarray(reads) / (1 + library.paired) * (1 - library.unmapped_share) / (1 + library.optical_share)
    )
    spread = library.amplification_cv**2
    molecules = -library.molecules * np.expm1(-np.log1p(spread * fragments / library.molecules) / spread)
    return np.array(
        [stats.poisson.sf(depth - 1, np.outer(molecules, rates)) @ numbers * step for depth in depths]
    )
