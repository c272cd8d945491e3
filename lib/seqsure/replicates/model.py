"""What every model takes and gives."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from seqsure.arrays import Bytes, Floats, Ints
from seqsure.errors import DataError
from seqsure.genome.intervals import Regions
from seqsure.replicates.callsets import HET, HOM, Callsets

MOST_MIXED = 0.1  # clusters that give more of the calls than this another zygosity are not genotypes


class UnidentifiableError(DataError):
    """The data cannot tell a model's classes apart, or lack what the model needs."""


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The choices of the paper's models. `auto` uses none of them."""

    absent: Literal["reference", "unknown"] = "reference"  # how a missing record or a no-call is taken
    naming: Literal["genotypes", "size"] = "genotypes"
    difficult: Regions | None = None
    max_depth: float = 150  # the paper's cap, without which KAMILA spends a cluster on the deepest sites
    trees: int = 1000
    seed: int = 1
    threads: int = 1


@dataclass(frozen=True, kw_only=True)
class Fit:
    """A model's verdict on some sites."""

    category: Bytes  # REF, HET or HOM
    posterior: Floats  # (3, sites)
    log_likelihood: float = np.nan
    bic: float = np.nan  # −2 ln L + k ln n, so less is better
    parameters: Mapping[str, Any] = field(default_factory=dict)


# Fits the given sites, which are all SNVs or all indels, and each a variant in some callset.
Model = Callable[[Callsets, Ints, Settings], Fit]


def spread(count: int, most: int) -> Ints:
    """Up to `most` of `count` rows, evenly spaced: the fixed sample that a model learns from."""
    return np.arange(count) if count <= most else np.arange(most) * count // most


def likelier_zygosity(posterior: Floats, states: Bytes) -> Ints:
    """HET or HOM. The posterior decides only where the callsets disagree.

    Callers see base and mapping qualities, and so know better than counts do which odd reads to ignore.
    """
    any_het, any_hom = (states == HET).any(axis=0), (states == HOM).any(axis=0)
    return np.where(any_hom & (~any_het | (posterior[HOM] > posterior[HET])), HOM, HET)


def bic(log_likelihood: float, parameters: int, sites: int) -> float:
    return float(-2 * log_likelihood + parameters * np.log(sites))


def normalised(log_joint: Floats) -> tuple[Floats, Floats]:
    """Posteriors from log probabilities whose first axis is the class, and each site's log-likelihood."""
    top = log_joint.max(axis=0)
    joint = np.exp(log_joint - top)
    total = joint.sum(axis=0)
    return joint / total, np.log(total) + top
