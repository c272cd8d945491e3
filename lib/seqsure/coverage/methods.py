"""The estimators' names and settings. This imports nothing heavy, so that `--help` can use it."""

from dataclasses import dataclass
from typing import Literal, get_args

Method = Literal["auto", "pade", "ztp", "ztnb", "logseries", "bbc", "chao-shen"]
METHODS: tuple[Method, ...] = get_args(Method)
Amplicons = Literal["auto", "yes", "no"]
Model = Literal["p", "nb1", "nb2", "ln", "z", "zm"]  # the paper's six simulated populations

GREATEST_ORDER = 10  # of the Padé approximant: preseqR's default, which it calls mt = 20
MOST_FOLD = 100_000  # times the pilot: enough to take 0.001x to 100x
MOST_DEPTH = 100_000
LANE_SIZE = 400_000_000  # read pairs, as in a lane of a NovaSeq SP flow cell
EFFICIENCY = 0.05  # reads stop paying once they gain less than this share of what they could, as in preseqR


@dataclass(frozen=True, kw_only=True)
class Settings:
    """How curves are fitted. With no `bootstraps` there are no intervals."""

    method: Method = "auto"
    bootstraps: int = 100
    confidence: float = 0.95
    greatest_order: int = GREATEST_ORDER
    seed: int = 1


@dataclass(frozen=True, kw_only=True)
class Design:
    """What the user knows of a library and its file does not say."""

    keep_duplicates: bool = False
    genome_size: int | None = None
    read_length: float | None = None  # for a histogram of depths or k-mers
    sequenced_reads: int | None = None  # paid for, with mates counted separately
    amplicons: Amplicons = "auto"
    kmer: int | None = None  # the k of a histogram of k-mers


DEFAULT_SETTINGS = Settings()
DEFAULT_DESIGN = Design()
