"""Voting."""

import numpy as np

from seqsure.arrays import Bytes, Floats, Ints
from seqsure.replicates.callsets import HET, HOM, REF, Callsets
from seqsure.replicates.features import responses
from seqsure.replicates.model import Fit, Settings, normalised

# A vote has no probabilities of its own. These odds give three of three a quality of 36, and two of three 13.
_ODDS_PER_VOTE = 20


def majority(called: Bytes) -> Bytes:
    """The category with the most votes. The paper makes a three-way tie homozygous."""
    ref, het, hom = _votes(called)
    winner = np.where((hom > het) & (hom >= ref), HOM, np.where(het >= ref, HET, REF))
    return np.where((ref == het) & (het == hom), HOM, winner).astype(np.uint8)


def fit_majority(callsets: Callsets, sites: Ints, settings: Settings) -> Fit:
    """A tie of two categories, which the paper never meets, goes to the one with more genotype quality."""
    called = responses(callsets, sites, settings)
    category, votes = majority(called), _votes(called)
    leading = votes == votes.max(axis=0)
    tied = np.flatnonzero(leading.sum(axis=0) == 2)
    quality = np.nan_to_num(callsets.evidence["genotype_quality"][:, sites[tied]])
    weight = np.array([(quality * (called[:, tied] == choice)).sum(axis=0) for choice in (REF, HET, HOM)])
    weight += 1e-3 * (np.arange(3)[:, None] == category[tied])
    category[tied] = np.where(leading[:, tied], weight, -1).argmax(axis=0)
    return Fit(category=category, posterior=_posterior(votes))


def fit_strict(callsets: Callsets, sites: Ints, settings: Settings) -> Fit:
    votes = _votes(responses(callsets, sites, settings))
    unanimous = votes.max(axis=0) == votes.sum(axis=0)
    return Fit(category=(votes.argmax(axis=0) * unanimous).astype(np.uint8), posterior=_posterior(votes))


def _votes(called: Bytes) -> Ints:
    return np.array([(called == category).sum(axis=0, dtype=np.int8) for category in (REF, HET, HOM)])


def _posterior(votes: Ints) -> Floats:
    return normalised(votes * np.float32(np.log(_ODDS_PER_VOTE)))[0]
