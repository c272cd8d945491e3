"""What an alignment file says of its contigs, samples and making."""

from dataclasses import dataclass

from seqsure.genome.contigs import Contigs


@dataclass(frozen=True)
class ReadGroup:
    name: str
    sample: str  # the individual; "" if unstated
    library: str


@dataclass(frozen=True)
class Header:
    contigs: Contigs
    read_groups: tuple[ReadGroup, ...] = ()
    commands: tuple[str, ...] = ()  # the name and command line of each program that made the file
    sort_order: str = "unknown"  # a claim, which may be false

    @property
    def libraries(self) -> list[int]:
        """A number for each read group's library. Two people never share one, whatever it is called."""
        numbers: dict[tuple[str, str], int] = {}
        return [numbers.setdefault((group.sample, group.library), len(numbers)) for group in self.read_groups]
