"""Learns from all sites how much noisier the pools are than sampling alone would make them.

A site's dispersion φ multiplies its variance. As in Smyth's moderated t (2004), sites draw φ from a scaled
inverse χ² distribution, which is fitted here by restricted maximum likelihood.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtr, chdtri, gammaln

from seqsure.arrays import Floats
from seqsure.pool.alleles import Frequencies
from seqsure.pool.contrast import Contrast, Noise
from seqsure.pool.regression import regress

_FREEDOMS = np.geomspace(1, 4096, 25)
_ROBUST_FREEDOM = 10  # while the two stages are balanced, so that a few wild sites count for little
_DOUBT = 1.0  # the log-likelihood that is given up to trust other sites less
_ROUGH_BALANCES, _FINE_BALANCES = (
    np.linspace(-3, 3, 13),
    np.linspace(-0.3, 0.3, 13),
)  # in widths of their prior
_KNOWN_WIDTH, _UNKNOWN_WIDTH = 0.7, 2.0  # of the log balance, with and without the pools' sizes
_CELLS_TO_BALANCE = 100_000
_BULK = 0.975  # of null statistics; larger ones are taken for real differences
_BULK_EFFICIENCY = 0.45  # the degrees of freedom that a site is then worth
_THEORY_SITES = 20  # what sampling theory is worth beside the sites
_ROUNDS = 12


@dataclass(frozen=True)
class Dispersion:
    scale: float  # the typical φ
    freedom: float  # the degrees of freedom that it is worth at one site

    def moderated(self, squares: Floats, spare: Floats) -> tuple[Floats, Floats]:
        """Each site's φ and its degrees of freedom, given its own residual sum of squares over pq."""
        freedom = np.maximum(self.freedom + spare, 1e-9)
        return (self.freedom * self.scale + squares) / freedom, freedom


def balance_stages(sample: Frequencies, contrast: Contrast, noise: Noise) -> Noise:
    """Shift variance between the pools and the reads as far as the data ask, keeping its mean.

    Duplicates in plain counts make reads noisier than their number says, and unknown sizes are a guess.
    """
    sample = sample[:: 1 + sample.share.size // _CELLS_TO_BALANCE]
    present = sample.depth > 0
    width = _UNKNOWN_WIDTH if contrast.chromosomes is None else _KNOWN_WIDTH

    def shifted(balance: float) -> Noise:
        fixed = noise.fixed * np.exp(balance * width)
        ratio = Noise(fixed, noise.per_read).weights(sample.depth).sum() / noise.weights(sample.depth).sum()
        return Noise(fixed * ratio, noise.per_read * ratio)

    def score(balance: float) -> float:
        trial = shifted(balance)
        fit = regress(sample, contrast, trial)
        squares, spare, determinant = fit.residual, fit.spare, fit.log_determinant
        if contrast.spare_pools:
            determinant = determinant + fit.tested * np.log(np.maximum(fit.information, 1e-300))
        else:
            squares, spare = squares + fit.explained, spare + fit.tested
        log_weights = np.log(trial.weights(sample.depth), out=np.zeros(present.shape), where=present)
        used = (spare > 0) & (fit.binomial > 0)
        if not used.any():
            return -(balance**2)
        likelihood, _ = _profile(squares[used] / fit.binomial[used], spare[used], _ROBUST_FREEDOM)
        return float(likelihood + ((log_weights.sum(axis=1) - determinant)[used].sum() - balance**2) / 2)

    rough = max(_ROUGH_BALANCES, key=score)
    return shifted(max(rough + _FINE_BALANCES, key=score))


def from_replicates(squares: Floats, spare: Floats) -> Dispersion:
    """From sites' residual sums of squares over pq, and their degrees of freedom."""
    likelihoods, scales = np.array([_profile(squares, spare, freedom) for freedom in _FREEDOMS]).T
    chosen = int(np.argmax(likelihoods >= likelihoods.max() - _DOUBT))
    others = spare.sum() - spare.max()  # the scale itself is known only from these
    return Dispersion(float(scales[chosen]), float(_FREEDOMS[chosen] * others / (_FREEDOMS[chosen] + others)))


def from_bulk(statistics: Floats, freedom: int, least: float) -> Dispersion:
    """Without replicates: from the bulk of the χ² statistics themselves, most of which are taken as null."""
    cut = chdtri(freedom, 1 - _BULK)
    expected = freedom * chdtr(freedom + 2, cut) / _BULK
    scale = 1.0
    for _ in range(10 * _ROUNDS):
        bulk = statistics[statistics < cut * scale]
        scale = max((bulk.sum() / expected + _THEORY_SITES) / (len(bulk) + _THEORY_SITES), least)
    return Dispersion(float(scale), _THEORY_SITES + _BULK_EFFICIENCY * freedom * len(statistics))


def _profile(squares: Floats, spare: Floats, freedom: float) -> tuple[float, float]:
    """The log-likelihood at the best scale, and that scale. One site of pure sampling keeps it above 0."""
    squares, spare = np.append(squares, 1), np.append(spare, 1)
    scale = squares.sum() / spare.sum()
    for _ in range(_ROUNDS):
        scale = ((freedom + spare) * squares / (freedom + squares / scale)).sum() / spare.sum()
    values, counts = np.unique(spare, return_counts=True)
    constant = counts @ (gammaln((freedom + values) / 2) - gammaln(freedom / 2))
    fit = (freedom + spare) @ np.log1p(squares / (freedom * scale)) + spare.sum() * np.log(freedom * scale)
    return float(constant - fit / 2), float(scale)
