"""The sequences of a reference, and one coordinate that runs through them all."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from seqsure.arrays import Ints

_MITOCHONDRION = re.compile(r"m|mt|mito|mtdna|mitochondri(a|on)(_genome)?|nc_012920(\.\d)?")
_PLASTID = re.compile(r"pt|pltd|plastid|chloroplast|nc_000932(\.\d)?")


def plain_name(name: str) -> str:
    """The name by which one contig is known in files of either style.

    >>> plain_name("chr1") == plain_name("1"), plain_name("chrM") == plain_name("MT")
    (True, True)
    """
    plain = re.sub(r"^chr(?!omosome)", "", name.lower())
    return "mt" if _MITOCHONDRION.fullmatch(plain) else plain


def is_organelle(name: str) -> bool:
    """Whether a contig is a mitochondrion or plastid. `ChrC` is Arabidopsis's name for its chloroplast."""
    return plain_name(name) == "mt" or name == "ChrC" or bool(_PLASTID.fullmatch(plain_name(name)))


@dataclass(frozen=True)
class Contigs:
    """Contigs in a file's order. Laid end to end, they give each base a *place*: `offsets[contig] + pos`."""

    names: tuple[str, ...]
    lengths: tuple[int, ...]

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def offsets(self) -> Ints:
        """Where each contig starts, and last the total length."""
        return np.cumsum([0, *self.lengths], dtype=np.int64)

    def find(self, name: str) -> int | None:
        """The number of the contig called `name`, or failing that of `1` for `chr1` and the like."""
        return self._numbers.get(name, self._plain_numbers.get(plain_name(name)))

    def locate(self, places: Ints) -> tuple[Ints, Ints]:
        """The contig number and 0-based position of each place."""
        contigs = np.searchsorted(self.offsets, places, side="right") - 1
        return contigs, places - self.offsets[contigs]

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.names)}

    @cached_property
    def _plain_numbers(self) -> dict[str, int]:
        return {plain_name(name): number for number, name in enumerate(self.names)}
