"""The four factors of Chen and colleagues (2012), and the unequal shares that every model has."""

from dataclasses import dataclass, replace
from typing import Any

USUAL_SHARE_CV = 0.22  # of individuals' shares of a pool's DNA: a Dirichlet distribution with α = 20
PAPER_FREQUENCIES = tuple(round(0.05 * step, 2) for step in range(1, 11))
PAPER_RISKS = (1.1, 1.2, 1.3, 1.5, 1.7)

# Each factor, and the values that take it away.
FACTORS: dict[str, dict[str, Any]] = {
    "sequencing_errors": {"error_rate": 0},
    "reference_bias": {"reference_bias": None},
    "amplification_within": {"duplicate_share": 0, "copies_cv": 0},
    "amplification_across": {"amplification_cv": None},
}
_BOUNDS = {
    "error_rate": (0, 0.5),
    "error_shape": (0.01, 1e6),
    "reference_bias": (0.1, 0.9),
    "duplicate_share": (0, 0.9999),
    "copies_cv": (0, 100),
    "amplification_cv": (0, 10),
    "share_cv": (0, 10),
}


@dataclass(frozen=True, kw_only=True)
class Factors:
    """The defaults follow the paper's data. In a profile, None is a factor that the reads could not show."""

    error_rate: float = 0.012  # the share of bases that are wrong
    error_shape: float = 1.0  # of the gamma distribution of sites' error rates
    reference_bias: float | None = 0.514  # the reference allele's share of a heterozygote's reads
    duplicate_share: float = 0.39  # of reads: amplification within an individual
    copies_cv: float = 0.62  # of the reads of a molecule that has any; this one is a geometric distribution's
    amplification_cv: float | None = 0.12  # across individuals; the paper's twelve span 1.5-fold
    share_cv: float = USUAL_SHARE_CV

    def __post_init__(self) -> None:
        for name, (low, high) in _BOUNDS.items():
            value = getattr(self, name)
            if not (
                name in ("reference_bias", "amplification_cv") if value is None else low <= value <= high
            ):
                raise ValueError(f"{name} must be from {low:g} to {high:g}")

    def simplified(self, but: str = "") -> "Factors":
        """The paper's simplified model, or that with one of FACTORS put back."""
        return replace(self, **{k: v for name, off in FACTORS.items() if name != but for k, v in off.items()})
