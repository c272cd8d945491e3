"""The default model: a mixture of kinds of site in contexts, whose clues are independent given the state.

P(site) = Σ_s π_s · BetaBinomial_s(pooled reads) · Π_c P_s(level of clue c), fitted by EM with the priors of
`auto_priors` as pseudo-counts.
"""

from typing import NamedTuple

import numpy as np

from seqsure.arrays import Bytes, Floats, Ints
from seqsure.kernels import kernel
from seqsure.parallel import ordered_map
from seqsure.replicates import auto_priors as priors
from seqsure.replicates.auto_priors import (
    ARTEFACT,
    CONTEXT,
    CONTEXTS,
    HETEROZYGOUS,
    HOMOZYGOUS,
    KIND,
    KINDS,
    CluePrior,
)
from seqsure.replicates.callsets import REF, Callsets
from seqsure.replicates.clues import (
    ALT_OF_CELL,
    BARE_HET,
    BARE_HOM,
    DEPTH,
    FIRST_REPORT,
    LEVELS,
    READS,
    READS_OF_CELL,
    SILENT,
    UNKNOWN,
    Clues,
    gather_clues,
)
from seqsure.replicates.model import Fit, Settings, likelier_zygosity, spread

_SAMPLE = 100_000  # sites to learn from
_ROUNDS = 15
_SITES_AT_ONCE = 100_000
_PRIOR_READS = 0.4 * priors.STRENGTH * (READS_OF_CELL == 60)

# Extra reads from another copy of a repeat push a true heterozygote's balance up as well as down. Only the
# first can be seen for what it is, so where it is common, a low balance is little evidence of an artefact.
_SWAMPED_BALANCE = (0.7, 0.9)
_DEEP_LEVEL = 5  # of the depth clue: over 1.35 times the usual
_DEEPEST_LEVEL = 7  # over 2.5 times, where most reads are another copy's: the doubt counts twice
_USUALLY_SWAMPED = 0.03  # the share assumed of a panel, or where depth is too uneven to tell
_SWAMPED_SCALE = 0.015  # the share at which artefacts' odds fall by e; chosen on real truth sets
_LEAST_TRUST = 0.005
_LINGERING_DOUBT = 0.3  # in real truth sets, from a seventh to a third of such sites are false all the same


class _Tables(NamedTuple):
    """Probabilities, or the counts that they are fitted to. States are the last axis."""

    shares: Floats
    reads: Floats
    levels: Floats


def fit_auto(callsets: Callsets, sites: Ints, settings: Settings) -> Fit:
    clues = gather_clues(callsets, sites)
    sample = spread(len(sites), _SAMPLE)
    seen = Clues(
        clues.reads[sample], clues.levels.take(sample, axis=1), clues.weight[sample], clues.shared_reads
    )
    tables, balances = _learn(seen)
    swamped = _swamped_share(seen)
    trust = max(float(np.exp(-swamped / _SWAMPED_SCALE)), _LEAST_TRUST)
    trust_by_depth = np.where(np.arange(LEVELS) == _DEEPEST_LEVEL, trust**2, trust)
    if seen.levels[DEPTH].any():  # a call that no evenly deep callset makes has no benefit of the doubt
        trust_by_depth[UNKNOWN] = 1

    posterior = np.empty((3, len(sites)), np.float32)
    category = np.empty(len(sites), np.uint8)

    def judge(start: int) -> None:
        part = slice(start, start + _SITES_AT_ONCE)
        by_state = _posterior(tables, clues.reads[part], clues.levels[:, part])
        posterior[:, part] = _by_category(by_state, trust_by_depth[clues.levels[DEPTH, part]])
        zygosity = likelier_zygosity(posterior[:, part], callsets.state.take(sites[part], axis=1))
        category[part] = np.where(posterior[REF, part] > 0.5, REF, zygosity)

    list(ordered_map(judge, range(0, len(sites), _SITES_AT_ONCE), settings.threads))
    states = {
        f"{KINDS[kind]}, {CONTEXTS[context]}": {"share": share, "balance": mean, "correlation": correlation}
        for kind, context, share, (mean, correlation) in zip(
            KIND, CONTEXT, tables.shares, balances, strict=True
        )
    }
    parameters = {"shared_reads": clues.shared_reads, "swamped_share": swamped, "trust_in_balance": trust}
    return Fit(category=category, posterior=posterior, parameters={**parameters, "states": states})


def _learn(clues: Clues) -> tuple[_Tables, list[tuple[float, float]]]:
    clue_priors = priors.clue_priors(clues.levels, clues.weight)
    shapes = (len(KIND),), (len(READS_OF_CELL), len(KIND)), (len(clues.levels), LEVELS, len(KIND))
    tables, balances = _maximise(_Tables._make(map(np.zeros, shapes)), clue_priors)
    for _ in range(_ROUNDS):
        counts = _Tables._make(map(np.zeros, shapes))
        _count(_posterior(tables, clues.reads, clues.levels), clues.reads, clues.levels, clues.weight, counts)
        tables, balances = _maximise(counts, clue_priors)
    return tables, balances


def _maximise(counts: _Tables, clue_priors: list[CluePrior]) -> tuple[_Tables, list[tuple[float, float]]]:
    shares = counts.shares + priors.STRENGTH * priors.SHARES
    reads = np.empty_like(counts.reads)
    balances: list[tuple[float, float]] = []
    for state, (kind, context) in enumerate(zip(KIND.tolist(), CONTEXT.tolist(), strict=True)):
        choices, log_chances = priors.read_tables(kind, context)
        fits = log_chances @ (counts.reads[:, state] + _PRIOR_READS * np.exp(log_chances[0]))
        if kind == HOMOZYGOUS and context > 0:
            impurity = max(priors.USUAL_IMPURITY, 2 * (1 - balances[state - context][0]))
            fits[[1 - mean > impurity for mean, _ in choices]] = -np.inf
        best = np.argmax(fits)
        reads[:, state] = np.exp(log_chances[best])
        balances.append(choices[best])
    levels = np.ones_like(counts.levels)  # an UNKNOWN level favours no state
    for table, counted, prior in zip(levels, counts.levels, clue_priors, strict=True):
        pooled = 0 if prior.group is None else counted @ (prior.group[:, None] == prior.group)
        known = (prior.counts + pooled)[1:] + 1e-6
        table[1:] = known / known.sum(axis=0)
    for reports in levels[FIRST_REPORT:]:
        _constrain(reports)
    return _Tables(shares / shares.sum(), reads, levels), balances


def _constrain(reports: Floats) -> None:
    """Keep a callset's (reports, states) table from what EM can drift to, but no caller does."""
    # None misses a true variant more readily than an artefact.
    most = np.tile(reports[SILENT, KIND == ARTEFACT], 2)
    reports[SILENT, KIND > ARTEFACT] = np.minimum(reports[SILENT, KIND > ARTEFACT], most)
    # With only genotypes to show, one could be blamed for every disagreement with a shallow callset.
    for right, wrong, kind in ((BARE_HOM, BARE_HET, HOMOZYGOUS), (BARE_HET, BARE_HOM, HETEROZYGOUS)):
        clean = reports[:, kind * len(CONTEXTS)]
        if clean[right] > clean[READS]:
            clean[wrong] = min(clean[wrong], priors.MOST_CONFUSION * clean[right])
    reports[1:] /= reports[1:].sum(axis=0)


def _swamped_share(clues: Clues) -> float:
    """Of sites that lean to the alternate allele but are not homozygous, those that are deep and far."""
    alt, reads = ALT_OF_CELL[clues.reads], READS_OF_CELL[clues.reads]
    low, high = _SWAMPED_BALANCE
    leaning = (alt > reads / 2) & (alt < high * reads) & (clues.levels[DEPTH] != UNKNOWN)
    beyond_chance = alt - reads / 2 > 1.5 * np.sqrt(reads)  # three standard deviations
    swamped = leaning & beyond_chance & (alt > low * reads) & (clues.levels[DEPTH] >= _DEEP_LEVEL)
    count = clues.weight[swamped].sum() + priors.STRENGTH * _USUALLY_SWAMPED
    return float(count / (clues.weight[leaning].sum() + priors.STRENGTH))


def _posterior(tables: _Tables, reads: Ints, levels: Bytes) -> Floats:
    posterior = np.empty((len(reads), len(KIND)))
    _multiply(tables, reads, np.ascontiguousarray(levels), posterior)
    return posterior


def _by_category(by_state: Floats, trust: Floats) -> Floats:
    """Artefacts' odds are multiplied by `trust`, but a site kept on that account is not said to be sure."""
    noise, artefact, het, hom = (np.arange(len(KINDS))[:, None] == KIND).astype(float) @ by_state.T
    false, true = noise + trust * artefact, het + hom + 1e-300
    false = np.maximum(false / (false + true), _LINGERING_DOUBT * (noise + artefact))
    return np.array([false, (1 - false) * het / true, (1 - false) * hom / true])


@kernel
def _multiply(tables: _Tables, reads: Ints, levels: Bytes, posterior: Floats) -> None:
    """Bayes' rule. Even with thirty callsets, the likeliest state's product is far from underflow."""
    states = len(KIND)
    for site in range(len(reads)):
        cell = np.uint64(reads[site])
        for state in range(states):
            posterior[site, state] = tables.shares[state] * tables.reads[cell, state]
        for clue in range(len(levels)):
            level = levels[clue, site]
            for state in range(states):
                posterior[site, state] *= tables.levels[clue, level, state]
        total = 0.0
        for state in range(states):
            total += posterior[site, state]
        for state in range(states):
            posterior[site, state] *= 1 / total


@kernel
def _count(posterior: Floats, reads: Ints, levels: Bytes, weight: Floats, counts: _Tables) -> None:
    for site in range(len(reads)):
        for state in range(len(KIND)):
            share = posterior[site, state] * weight[site]
            counts.shares[state] += share
            counts.reads[reads[site], state] += share
            for clue in range(len(levels)):
                counts.levels[clue, levels[clue, site], state] += share
