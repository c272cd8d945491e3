"""What a run has to say, apart from its tables."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, kw_only=True)
class Findings:
    """The mappings go to `summary.json`; they may hold dataclasses and numpy values."""

    answer: str  # a plain sentence or two, with units
    draw: Callable[["Figure"], None]  # fills an empty figure; called only when a report is wanted
    notes: Sequence[str] = ()  # what a reader must know before acting on the answer
    headline: Mapping[str, Any] = field(default_factory=dict)
    fitted: Mapping[str, Any] = field(default_factory=dict)
    left_out: Mapping[str, Any] = field(default_factory=dict)  # a count for each reason
