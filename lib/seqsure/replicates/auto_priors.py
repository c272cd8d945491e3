"""The states of the `auto` model, and what it believes of them before it has seen a site.

Each belief counts as `STRENGTH` sites, so a panel is judged by these figures and a genome by its own.
They are round numbers for short-read germline calls.
"""

from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np

from seqsure.arrays import Bytes, Floats, Ints
from seqsure.replicates.clues import ALT_OF_CELL, FIRST_REPORT, LEVELS, MOST_READS, READS_OF_CELL

# A state is a kind of site in a context. Noise is a few false reads; an artefact is a false allele that
# every replicate shows. A collapsed place has the reads of several copies of a repeat.
KINDS = ("noise", "artefact", "heterozygous", "homozygous")
CONTEXTS = ("clean", "hard", "collapsed")
NOISE, ARTEFACT, HETEROZYGOUS, HOMOZYGOUS = range(len(KINDS))
KIND, CONTEXT = np.divmod(np.arange(len(KINDS) * len(CONTEXTS)), len(CONTEXTS))

STRENGTH = 50.0
SHARES = np.array([[2, 1, 1], [1, 4, 1], [104, 10, 2], [66, 6, 2]]).ravel() / 200

# Per cent of sites at each level of a clue, in each context.
_DEPTH = np.array([[0.2, 2, 12, 76, 9.8, 0, 0], [8, 12, 18, 45, 17, 0, 0], [0, 0, 0, 0, 0, 50, 50]])
_MAPPING = np.array([[0.2, 0.8, 2, 7, 90], [12, 23, 20, 15, 30], [12, 23, 20, 15, 30]])
_CROWDING = np.array([[75, 20, 4, 0.8, 0.2], [35, 25, 20, 12, 8], [35, 25, 20, 12, 8]])
# For false and for true sites. It is not fitted: it would come to describe the context, not the truth.
_STRAND = np.array([[35, 18, 15, 12, 10, 10], [55, 26, 14, 3.5, 1, 0.5]])
# For every site alike, so the quality of alternate reads counts only as far as the data show that it should.
_QUALITY = np.array([[3, 6, 16, 75]])
# How readily each kind leads to each report: reads, 0/1 or 1/1; the same but failed; 0/0; silence.
_REPORTS = np.array(
    [
        [10, 5, 2, 10, 5, 2, 50, 100],
        [60, 50, 2, 30, 25, 1, 15, 30],
        [90, 88, 2, 8, 8, 0.3, 1, 5],
        [90, 1, 90, 8, 0.2, 8, 0.3, 4],
    ]
)
_REPORT_STRENGTH = np.array(
    [0.1, 1, 4, 4]
)  # we know least of noise, and most of how true variants are called
MOST_CONFUSION = 0.01  # of zygosity at clean sites, by a callset that gives no reads

# The beta-binomial means and correlations of alternate reads that a fit chooses from; the first is the prior.
_BALANCE: dict[int, list[tuple[tuple[float, ...], tuple[float, ...]]]] = {  # for each kind, in each context
    ARTEFACT: [((0.25, 0.15, 0.2), (0.05, 0.01, 0.02))] * 3,
    HETEROZYGOUS: [
        ((0.49, 0.44, 0.46, 0.48, 0.5), (0.005, 0.001, 0.002, 0.01, 0.02)),
        ((0.48, 0.5), (0.02, 0.005, 0.01, 0.05, 0.1, 0.15)),
        ((0.48, 0.5), (0.1, 0.005, 0.01, 0.02, 0.05, 0.15)),
    ],
    HOMOZYGOUS: [
        ((0.995, 0.88, 0.91, 0.94, 0.96, 0.98, 0.99, 0.998), (0.02, 0.002, 0.01, 0.05)),
        *[((0.98, 0.85, 0.88, 0.91, 0.94, 0.96, 0.99, 0.995), (0.05, 0.002, 0.01, 0.02))] * 2,
    ],
}
# Homozygotes in hard places may show twice the reference reads that clean ones do, or this share. With more
# freedom they would swallow the heterozygotes of collapsed repeats.
USUAL_IMPURITY = 0.021
_NOISE_DECAY = 0.6  # noise has this chance of each further alternate read, whatever the depth


@dataclass(frozen=True)
class CluePrior:
    counts: Floats  # (levels, states), as sites already seen
    group: Ints | None  # states of one group share a table; None if the table is not fitted


def clue_priors(levels: Bytes, weight: Floats) -> list[CluePrior]:
    """One for each row of `levels`. A callset's is scaled to how often it gives each report."""
    priors = [CluePrior(_counts(table, CONTEXT), CONTEXT) for table in (_DEPTH, _MAPPING, _CROWDING)]
    priors.append(CluePrior(_counts(_STRAND, KIND // HETEROZYGOUS), None))
    priors.append(CluePrior(_counts(_QUALITY, 0 * KIND), KIND // HETEROZYGOUS * 2 + (CONTEXT > 0)))
    for reports in levels[FIRST_REPORT:]:
        seen = np.bincount(reports, weight, LEVELS)[1:] + 1e-3
        table = _REPORTS * seen / (np.bincount(KIND, SHARES) @ _REPORTS)
        table[NOISE] = _REPORTS[NOISE] * seen / (seen + 5)  # noise is too rare to be shaped by the usual
        strength = _REPORT_STRENGTH[KIND]
        priors.append(CluePrior(_counts(table, KIND) * strength, 2 * KIND + (CONTEXT > 0)))
    return priors


@cache
def read_tables(kind: int, context: int) -> tuple[list[tuple[float, float]], Floats]:
    """A state's possible (mean, correlation), and under each the log probability of each cell of reads."""
    if kind == NOISE:
        chance = _NOISE_DECAY**ALT_OF_CELL
        return [(np.nan, np.nan)], np.log(chance / np.bincount(READS_OF_CELL, chance)[READS_OF_CELL])[None]
    choices = list(product(*_BALANCE[kind][context]))
    return choices, np.array([_given_a_call(_beta_binomial(*choice)) for choice in choices])


def _given_a_call(log_chance: Floats) -> Floats:
    """A site is only seen if it has two alternate reads, so two of two is no sign of a homozygote."""
    called = np.minimum(READS_OF_CELL, 2) <= ALT_OF_CELL
    return log_chance - np.log(np.bincount(READS_OF_CELL, np.exp(log_chance) * called))[READS_OF_CELL]


def _beta_binomial(mean: float, correlation: float) -> Floats:
    """ln [C(n, k) a^(k) b^(n−k) / (a + b)^(n)], in rising factorials, with a + b = 1/correlation − 1."""

    def rising(start: float) -> Floats:
        return np.append(0, np.cumsum(np.log(start + np.arange(MOST_READS))))

    n, k, size = READS_OF_CELL, ALT_OF_CELL, 1 / correlation - 1
    ways = rising(1)[n] - rising(1)[k] - rising(1)[n - k]
    log_chance: Floats = ways + rising(mean * size)[k] + rising((1 - mean) * size)[n - k] - rising(size)[n]
    return log_chance


def _counts(table: Floats, row_of_state: Ints) -> Floats:
    counts = np.zeros((LEVELS, len(KIND)))
    counts[1 : 1 + table.shape[1]] = STRENGTH * (table / table.sum(axis=1, keepdims=True))[row_of_state].T
    return counts
