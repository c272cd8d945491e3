"""Allele counts of simulated studies, tested in memory."""

from dataclasses import replace

import numpy as np

from seqsure.pool import association
from seqsure.pool.alleles import Frequencies
from seqsure.pool.contrast import Contrast
from seqsure.simulate.pool_counts import draw_counts, evolve

LEARNT_FROM = 30_000  # sites, about as many as the tool takes


def as_frequencies(ref, alt):
    depth = (ref + alt).astype(np.float32)
    return Frequencies(alt.astype(np.float32) / np.maximum(depth, 1), depth)


def two_groups(rng, sites, pools, size, depths, *, depth_cv=0.5, frequency=None, relative_risk=1):
    """Counts and their contrast. `pools` and `depths` are the controls' and the cases'."""
    p = rng.uniform(0.05, 0.95, (sites, 1)) if frequency is None else np.full((sites, 1), frequency)
    risk = np.repeat([1, relative_risk], pools)
    counts = draw_counts(p * risk / (p * risk + 1 - p), size, np.repeat(depths, pools), depth_cv, rng)
    return counts, Contrast.of_two_groups(*pools, np.full(sum(pools), 2.0 * size))


def neutral_lines(rng, sites, lines=10, size=100, depth=80, ne=300, generations=60):
    """Each line at generation 0, and then each at the end."""
    start = np.repeat(rng.uniform(0.05, 0.95, (sites, 1)), lines, axis=1)
    counts = draw_counts(np.hstack([start, evolve(start, ne, generations, rng)]), size, depth, 0.2, rng)
    contrast = Contrast.of_two_groups(lines, lines, np.full(2 * lines, 2.0 * size))
    return counts, replace(
        contrast, block=np.tile(np.arange(lines), 2), generations=generations * contrast.group
    )


def learnt(test, counts, contrast, **options):
    return association.Tester.learn(test, contrast, as_frequencies(*counts)[:LEARNT_FROM], **options)


def p_values(test, counts, contrast, **options):
    values = learnt(test, counts, contrast, **options)(as_frequencies(*counts)).p_value
    return values[~np.isnan(values)]
