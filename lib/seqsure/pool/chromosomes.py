"""From the share of an allele among a pool's molecules to its share of the pool's chromosomes."""

import numpy as np
from scipy.special import betaln, gammaln, log_ndtr, softmax

from seqsure.arrays import Floats
from seqsure.pool.factors import USUAL_SHARE_CV

_Z = 1.959964  # for 95%
_NEIGHBOURS = np.arange(-4, 6)  # the numbers of copies, around the estimate, that are weighed
_ABSENT_WEIGHT = 2.0  # the prior of no copies beside that of one
_CVS = np.geomspace(0.03, 1.0, 16)
_CV_PRIOR_WIDTH = 0.5  # on a log scale
_STRAY_SITES = 0.02  # such as those in repeats, which follow no model
_SITES_FOR_CV = 600
_COPIES_FOR_CV = 16  # whole numbers of copies cannot be told apart beyond this
_LEAST_POOLS, _LEAST_CLEAN_POOLS = 8, 3  # for a site's own error rate
_READS_PER_COPY = 8  # fewer cannot tell a pool that lacks an allele from one with a single copy
_HIGHEST_SITE_ERROR = 0.6  # in copies
_GENOTYPE_ROUNDS = 12
_LEAST_ERROR = 1e-4


def interval(share: Floats, depth: Floats, error: Floats) -> tuple[Floats, Floats]:
    """Wilson's 95% interval for the share as it was seen, with `error` then taken out of both ends."""
    scale = 1 - 4 * error
    seen, spare = np.clip(share * scale + error, 0, 1), _Z**2 / depth
    centre, half = seen + spare / 2, np.sqrt(spare * seen * (1 - seen) + spare**2 / 4)
    low, high = ((end / (1 + spare) - error) / scale for end in (centre - half, centre + half))
    return np.clip(low, 0, share), np.clip(high, share, 1)


def depth_with_unequal_shares(depth: Floats, chromosomes: Floats, share_cv: float) -> Floats:
    """Unequal shares add CV²pq/chromosomes to the variance, however deep the reads go."""
    return np.asarray(1 / (1 / depth + share_cv**2 / chromosomes))


def nearest_copies(
    share: Floats, depth: Floats, error: Floats, chromosomes: Floats, share_cv: float
) -> Floats:
    """The posterior mean over whole numbers of copies, wherever the reads come near to resolving them.

    The prior is 1/pq, which is neutral theory's and, unlike a flat one, does not move a blurred estimate.
    """
    share, depth, error, chromosomes = np.broadcast_arrays(share, depth, error, chromosomes)
    variance = (share * (1 - share) + error) / depth_with_unequal_shares(depth, chromosomes, share_cv)
    sharp = (share > 0) & (share < 1) & (variance * chromosomes**2 < 1)
    n = chromosomes[sharp][:, None]
    copies = np.floor(share[sharp][:, None] * n) + _NEIGHBOURS
    possible = (copies >= 0) & (copies <= n)
    copies = np.clip(copies, 0, n)
    prior = -np.log(np.maximum(copies * (n - copies) / n, (n - 0.5) / n / _ABSENT_WEIGHT))
    seen, reads, wrong = (values[sharp][:, None] for values in (share, depth, error))
    scores = np.where(
        possible, _log_likelihood(copies / n, seen, reads, wrong, n / share_cv**2) + prior, -np.inf
    )
    result = share.copy()
    result[sharp] = (softmax(scores, axis=1) * copies / n).sum(axis=1)
    return result


def _log_likelihood(truth: Floats, share: Floats, depth: Floats, error: Floats, evenness: Floats) -> Floats:
    """Beta-binomial, up to a constant."""
    error = np.maximum(error, _LEAST_ERROR)
    mean, seen = truth * (1 - 2 * error) + error, depth * (share * (1 - 2 * error) + error)
    a, b = mean * evenness, (1 - mean) * evenness
    return np.asarray(betaln(a + seen, b + depth - seen) - betaln(a, b))


def learn_share_cv(share: Floats, depth: Floats, error: Floats, chromosomes: Floats) -> float:
    """How unequal the shares are, from how far minor alleles stray from whole numbers of copies.

    The spectrum of copies is fitted too. Where the reads cannot tell, the answer stays near the usual value.
    """
    copies = share * chromosomes
    useful = np.flatnonzero(
        (copies > 0.25) & (copies < _COPIES_FOR_CV) & (chromosomes > 1) & (depth > 4 * chromosomes)
    )
    if not len(useful):
        return USUAL_SHARE_CV
    useful = useful[:: 1 + len(useful) // _SITES_FOR_CV]
    share, depth, error, n = (values[useful, None] for values in (share, depth, error, chromosomes))
    candidates = np.arange(1, _COPIES_FOR_CV + 1)
    p, edge = np.minimum(candidates / n, 0.5), np.minimum(_COPIES_FOR_CV / n, 0.5)
    unblurred = 1 + error / p  # errors raise the mean, but not the scatter that unequal shares cause
    scores = -((np.log(_CVS / USUAL_SHARE_CV) / _CV_PRIOR_WIDTH) ** 2) / 2
    stray = _log_likelihood(np.array(0.5), share, depth, error, np.array(2.0)) + np.log(_STRAY_SITES)
    for index, cv in enumerate(_CVS):
        logs = _log_likelihood(p, share, depth, error, unblurred * n / cv**2)
        # Only minor alleles of few copies are here, and that sharp edge must not pass for evenness.
        spread = np.sqrt(p * (1 - p) * cv**2 / n + (p * (1 - p) + error) / depth)
        logs = np.where(candidates <= n / 2, logs - log_ndtr((edge - p) / spread), -np.inf)
        scores[index] += np.logaddexp(_under_spectrum(logs), stray[:, 0]).sum()
    return float(np.exp(softmax(scores) @ np.log(_CVS)))


def _under_spectrum(logs: Floats) -> Floats:
    """From sites x copies, each site's log-likelihood under the spectrum of copies, fitted by EM.

    With a site in it the spectrum flatters that site as much as it wrongs it without, so half is left in.
    """
    peaks = logs.max(axis=1)
    likelihood, counts = np.exp(logs - peaks[:, None]), np.ones(logs.shape[1])
    for _ in range(30):
        own = likelihood * counts / (likelihood @ counts)[:, None]
        counts = own.sum(axis=0) + 1
    return np.asarray(np.log((likelihood * (counts - own / 2)).sum(axis=1) / (counts.sum() - 0.5)) + peaks)


def site_error(shares: Floats, depth: Floats, error: Floats, chromosomes: Floats) -> Floats:
    """The share of an allele that a site shows even in pools that lack it (sites x 1 x alleles).

    `shares` is sites x pools x alleles. Pools that lack the allele form a cluster below a single copy. Only
    small pools at good depth can show it: elsewhere a rare allele in every pool looks the same.
    """
    floor = np.zeros((len(shares), 1, 4))
    if shares.shape[1] < _LEAST_POOLS:
        return floor
    telling = np.broadcast_to(depth >= _READS_PER_COPY * chromosomes, shares.shape)
    count = telling.sum(axis=1, keepdims=True)
    ranked = np.sort(np.where(telling, shares, 1), axis=1)
    floor = np.take_along_axis(ranked, count // 4, axis=1)
    for _ in range(3):
        noise = np.sqrt((floor + error + 1 / depth) / depth)
        clean = telling & (shares < floor + np.minimum(3 * noise, 0.5 / chromosomes))
        weights = np.where(clean, depth, 0)
        total = np.maximum(weights.sum(axis=1, keepdims=True), 1)
        floor = (weights * shares).sum(axis=1, keepdims=True) / total
    lacking = clean & (floor * chromosomes < _HIGHEST_SITE_ERROR)
    enough = (count >= _LEAST_POOLS) & (lacking.sum(axis=1, keepdims=True) >= _LEAST_CLEAN_POOLS)
    # Estimates stop at 0, so their mean is above it by up to 0.4 of their noise even with no artefact.
    real = floor > 0.5 * np.sqrt((weights * error / depth).sum(axis=1, keepdims=True) / total)
    return np.where(enough & real, floor, 0)


def combine_equally(shares: Floats, depths: Floats, ploidy: int) -> tuple[Floats, Floats]:
    """The mean over individuals (the first axis) that have reads, and the binomial depth of its precision.

    Only heterozygotes add sampling noise, and an individual with no reads adds that of its genotype.
    """
    present = depths > 0
    count = np.maximum(present.sum(axis=0), 1)
    sampling = np.divide(1, depths, out=np.zeros(depths.shape), where=present).sum(axis=0) / count**2
    variance = max(1 - 1 / ploidy, 0.1) * sampling + (1 / count - 1 / len(depths)) / ploidy
    return shares.sum(axis=0) / count[:, None], 1 / np.maximum(variance, 1e-12)


def mean_genotype(shares: Floats, depths: Floats, errors: Floats, ploidy: int) -> Floats:
    """The mean posterior genotype of individuals, under Hardy-Weinberg proportions fitted by EM."""
    dose = np.arange(ploidy + 1) / ploidy
    error, depth = np.maximum(errors, _LEAST_ERROR)[..., None, None], depths[..., None, None]
    shown = dose * (1 - 2 * error) + error
    ways = -gammaln(dose * ploidy + 1) - gammaln(ploidy - dose * ploidy + 1)
    seen = shares[..., None]
    scores = depth * (seen * np.log(shown) + (1 - seen) * np.log1p(-shown)) + ways
    frequency: Floats = shares.sum(axis=0) / np.maximum((depths > 0).sum(axis=0), 1)[:, None]
    absent_or_fixed = np.isin(frequency, (0, 1))
    start = frequency
    for _ in range(_GENOTYPE_ROUNDS):
        p = np.clip(frequency, 1e-9, 1 - 1e-9)[..., None]
        frequency = (
            (softmax(scores + dose * ploidy * np.log(p / (1 - p)), axis=-1) * dose).sum(axis=-1).mean(axis=0)
        )
    return np.where(absent_or_fixed, start, frequency)
