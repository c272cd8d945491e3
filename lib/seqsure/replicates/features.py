"""Sites as the paper's models see them: each callset's category, and covariates averaged over callsets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from seqsure.arrays import Bytes, Floats, Ints
from seqsure.replicates.callsets import HET, HOM, NO_CALL, REF, Callsets
from seqsure.replicates.model import Settings, UnidentifiableError, spread

UNKNOWN = NO_CALL  # a fourth response, when a missing record is not taken for reference
SMALLEST_CLUSTER = 0.001  # the paper's least share of sites for a cluster to count as found
_FALSE_BALANCE = 0.35  # a cluster of heterozygotes with a lower mean balance than this is of false calls
_FALSE_SUPPORT = 0.75  # as is one whose share of variant calls is below this share of the best cluster's
_SOLID_SHARE = 0.15  # but not the one with most balanced, agreed heterozygotes, if they are this share of it
_SITES_PER_PARAMETER = 2


@dataclass(frozen=True)
class Features:
    responses: Bytes  # (callsets, sites)
    covariates: Mapping[str, Floats]  # those asked for that the files have, and that vary

    def __len__(self) -> int:
        return int(self.responses.shape[1])

    def __getitem__(self, which: Ints | slice) -> "Features":
        responses = np.ascontiguousarray(self.responses[:, which])
        return Features(responses, {name: values[which] for name, values in self.covariates.items()})

    def sample(self, most: int) -> "Features":
        return self[spread(len(self), most)]

    def matrix(self, names: Sequence[str]) -> Floats:
        """(covariates, sites)."""
        return np.array([self.covariates[name] for name in names], np.float64).reshape(len(names), len(self))

    def need(self, parameters: int, *any_of: str) -> None:
        """Refuse a model that has too few sites for its parameters, or none of some covariates."""
        if any_of and not self.covariates.keys() & set(any_of):
            raise UnidentifiableError(f"it needs {' or '.join(any_of)} to vary between sites")
        if len(self) < _SITES_PER_PARAMETER * parameters:
            raise UnidentifiableError(f"{len(self):,} sites are too few for its {parameters} parameters")


def responses(callsets: Callsets, sites: Ints, settings: Settings) -> Bytes:
    if settings.absent == "unknown":
        return np.minimum(callsets.state.take(sites, axis=1), UNKNOWN)
    return callsets.category.take(sites, axis=1)


def paper_features(callsets: Callsets, sites: Ints, settings: Settings, names: Sequence[str]) -> Features:
    """`names` are among DP, AB, GQ, QD and MQ. A site that lacks one gets the median of like calls."""
    called = responses(callsets, sites, settings)
    homozygous = (called == HOM).any(axis=0)
    covariates = {}
    for name in names:
        values = site_means(callsets, sites, name)
        known = ~np.isnan(values)
        if known.any() and np.ptp(values[known]) > 0:
            for alike in (homozygous, ~homozygous) if not known.all() else ():
                values[alike & ~known] = np.median(values[known & alike if (known & alike).any() else known])
            covariates[name] = values
    return Features(called, covariates)


def site_means(callsets: Callsets, sites: Ints, covariate: str) -> Floats:
    """A covariate's mean over the callsets that have a record with it; NaN where none has."""
    evidence = callsets.evidence
    columns = {"DP": evidence["depth"], "GQ": evidence["genotype_quality"], "AB": evidence["alt_reads"]}
    total, count = np.zeros((2, len(sites)), np.float32)
    with np.errstate(invalid="ignore"):
        for row, column in enumerate({**columns, **callsets.annotations}[covariate]):
            values = column[sites] / evidence["depth"][row, sites] if covariate == "AB" else column[sites]
            known = ~np.isnan(values)
            total += np.where(known, values, 0)
            count += known
        mean: Floats = total / count
    return mean


def depth_and_balance(callsets: Callsets) -> tuple[Floats, Floats]:
    sites = np.arange(len(callsets))
    return site_means(callsets, sites, "DP"), site_means(callsets, sites, "AB")


def has_three_clusters(shares: Floats) -> bool:
    return bool(shares.min() >= SMALLEST_CLUSTER)


def no_three_clusters() -> UnidentifiableError:
    return UnidentifiableError(f"every fit left a cluster with under {SMALLEST_CLUSTER:.1%} of the sites")


def name_clusters(membership: Floats, features: Features, settings: Settings) -> Ints:
    """The category of each cluster, from its (clusters, sites) membership. Several may have the same one."""
    sizes = membership.sum(axis=1)
    if settings.naming == "size":
        return np.array([REF, HOM, HET])[np.argsort(np.argsort(sizes))]
    ref, het, hom = (
        membership @ (features.responses == category).sum(axis=0) for category in (REF, HET, HOM)
    )
    support = (het + hom) / np.maximum(ref + het + hom, 1e-300)
    false = support < _FALSE_SUPPORT * support.max()
    if "AB" in features.covariates:
        balance = features.covariates["AB"]
        false |= (het >= hom) & (membership @ balance < _FALSE_BALANCE * sizes)
        solid = membership @ (
            ((features.responses == HET).mean(axis=0) > 0.5) & (np.abs(balance - 0.5) < 0.1)
        )
        false &= (solid < solid.max()) | (solid < _SOLID_SHARE * sizes)
    return np.where(false, REF, np.where(hom > het, HOM, HET))


def by_category(membership: Floats, names: Ints) -> Floats:
    posterior: Floats = (np.arange(3)[:, None] == names).astype(np.float32) @ membership.astype(np.float32)
    return posterior


def one_hot(labels: Ints) -> Floats:
    hot: Floats = (np.arange(3)[:, None] == labels).astype(np.float64)
    return hot
