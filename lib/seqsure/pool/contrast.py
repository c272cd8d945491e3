"""What is compared with what, and how noisy each pool is expected to be."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from seqsure.arrays import Floats, Ints

Test = Literal["two-stage", "t", "cmh"]

_NOTHING = 1e-12  # for a variance that multiplies the depth, so that a pool with no reads weighs 0


@dataclass(frozen=True, kw_only=True)
class Contrast:
    """Each array has an entry for every pool that takes part."""

    pools: tuple[str, ...]
    chromosomes: Floats | None
    ploidy: int = 2
    groups: tuple[str, ...]  # the baseline first; none for a trait
    group: Ints  # for a trait, each pool is a group of its own
    trait: str | None = None
    covariates: tuple[str, ...] = ()
    columns: Floats  # columns x pools: the covariates', and last those that are tested
    block: Ints  # pools are compared only within a block: a replicate, or the whole study
    generations: Floats | None = None  # of drift since the common start

    @classmethod
    def of_two_groups(cls, controls: int, cases: int, chromosomes: Floats | None) -> "Contrast":
        """The controls come first."""
        group = np.repeat([0, 1], [controls, cases])
        return cls(
            pools=tuple(map(str, range(len(group)))),
            chromosomes=chromosomes,
            groups=("controls", "cases"),
            group=group,
            columns=(group - group.mean())[None],
            block=np.zeros(len(group), np.int64),
        )

    @property
    def tested(self) -> int:
        """The number of columns."""
        return max(len(self.groups) - 1, 1)

    @property
    def spare_pools(self) -> int:
        """The degrees of freedom that are left to measure the noise."""
        return len(self.pools) - int(self.block.max()) - 1 - len(self.columns)

    @property
    def is_paired(self) -> bool:
        return len(self.groups) == 2 and len(self.pools) == 2 * (int(self.block.max()) + 1)

    @property
    def pairs(self) -> tuple[Ints, Ints]:
        """Pools of the first and second group, by block. A group with fewer pools repeats its own."""
        order = np.argsort(self.block, kind="stable")
        first, second = (order[self.group[order] == group] for group in (0, 1))
        count = max(len(first), len(second))
        return np.resize(first, count), np.resize(second, count)

    @property
    def effect(self) -> str:
        if self.trait:
            return f"change in alternate allele frequency for each unit of {self.trait}"
        if len(self.groups) > 2:
            return "alternate allele frequency in the highest group minus that in the lowest"
        return f"alternate allele frequency in {self.groups[1]} minus that in {self.groups[0]}"


@dataclass(frozen=True)
class Noise:
    """A pool's frequency has the variance pq x (`fixed` + `per_read`/depth)."""

    fixed: Floats
    per_read: Floats

    @classmethod
    def of_sampling(cls, chromosomes: Floats, drift: Floats | float = 0.0) -> "Noise":
        """Chromosomes are drawn from a population that may have drifted, and reads from those chromosomes."""
        fixed = drift + (1 - drift) / chromosomes
        return cls(fixed, np.maximum(1 - fixed, _NOTHING))

    @classmethod
    def equal(cls, pools: int) -> "Noise":
        return cls(np.ones(pools), np.full(pools, _NOTHING))

    def weights(self, depth: Floats) -> Floats:
        return np.asarray(depth / (self.fixed * depth + self.per_read))
