"""From what a file holds to what should be fitted, and what one fold of it costs in reads."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from seqsure.coverage.duplicates import (
    Copies,
    DuplicateRate,
    duplicates_were_removed,
    lacks_duplicates,
    looks_like_amplicons,
    true_copies,
)
from seqsure.coverage.histogram import Histogram
from seqsure.coverage.methods import Design
from seqsure.coverage.pilot import Pilot
from seqsure.errors import UsageError
from seqsure.words import amount, percent

Basis = Literal["", "mapped", "distinct mapped"]

# How many neighbouring positions carry the information of one, as a share of a fragment's bases. It is the
# integral of the squared overlap of a fragment with itself shifted: 2/3 for one read, less for two apart.
_RUN_SHARES = {False: 2 / 3, True: 1 / 2}
_USUAL_FRAGMENT = 200  # bases, assumed for that purpose when another program's table does not say
_FEWEST_READS = 1000  # among which the lack of any unmapped read shows that they were removed
_USUALLY_UNMAPPED = 0.02  # the share assumed, give or take as much, when the file cannot say
_MAYBE_OPTICAL = 0.25  # the relative doubt about a duplicate rate that may include optical duplicates
_SLIGHT = 0.01  # a share of the molecules that is not worth correcting for
_ASK = "for reads to order, give --sequenced-reads"
_ZEROS = (
    "The table counts zeros too, so it is taken for the depths of {:,} positions. If it counts molecules, "
    "take the zeros out."
)
_NO_LENGTH = "Without --read-length the positions are taken as independent, which narrows the intervals."


@dataclass(frozen=True, kw_only=True)
class Effort:
    """What the pilot took. Mates count separately in `reads`; what is not known is NaN."""

    reads: float = math.nan
    bases: float = math.nan
    paired: bool = False
    basis: Basis = ""  # which reads these are, if not all that were paid for

    @property
    def size(self) -> float:
        """The pilot in `unit`s."""
        return self.bases if math.isnan(self.reads) else self.reads / (1 + self.paired)

    @property
    def unit(self) -> str:
        noun = "bases" if math.isnan(self.reads) else "read pairs" if self.paired else "reads"
        return f"{self.basis} {noun}".strip()


@dataclass(frozen=True, kw_only=True)
class Counts:
    """What another program's table says of a library. A bare histogram's `items` may be of anything."""

    sample: str
    items: Histogram | None = None
    depth: Histogram | None = None
    genome_size: int | None = None
    copies: Copies | None = None  # without optical duplicates
    fragments: float | None = None  # with them
    duplicate_share: float | None = None  # of the bases, if `depth` leaves duplicates out
    effort: Effort | None = None
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Library:
    """At least one of `depth` and `copies` is known."""

    sample: str
    effort: Effort
    depth: Histogram | None = None
    genome_size: int | None = None
    whole: str = "genome"  # or "targets"
    run_length: float = 1
    copies: Copies | None = None
    copies_of: str = "molecules"  # or "items", or "k-mers"
    fragments: float = math.nan  # usable ones, with every kind of duplicate
    molecules_in_depth: float | None = None  # set if depth grows only as new molecules are found
    counted_reads: bool = False  # whether the pilot's size is known apart from the histogram
    left_out: Mapping[str, int] = field(default_factory=dict)  # reads, by reason
    notes: tuple[str, ...] = ()

    @property
    def aligned_bases(self) -> float:
        """The sum of the depths, were every copy counted."""
        copies = self.fragments / self.molecules_in_depth if self.molecules_in_depth else 1
        return self.depth.total * copies if self.depth else math.nan


def describe_library(source: Pilot | Counts, design: Design) -> Library:
    library = _from_pilot(source, design) if isinstance(source, Pilot) else _from_counts(source, design)
    if library.depth and library.genome_size and library.genome_size < library.depth.distinct:
        message = f"--genome-size is less than the {library.depth.distinct:,} positions of {source.sample}"
        raise UsageError(f"{message}; give it in bases, such as 3.1G", parameter="genome_size")
    return library


def _from_pilot(pilot: Pilot, design: Design) -> Library:
    reads, stripped = pilot.reads, duplicates_were_removed(pilot)
    only_mapped = not reads.unmapped and reads.reads >= _FEWEST_READS
    basis: Basis = "distinct mapped" if stripped else "mapped" if only_mapped else ""
    held = reads.reads - reads.unmapped * stripped
    effort = Effort(
        reads=held, bases=reads.bases * held / reads.reads, paired=2 * reads.paired > reads.reads, basis=basis
    )
    _check_sequenced(design, reads.reads, pilot.sample)
    library = Library(
        sample=pilot.sample,
        effort=_paid_for(effort, design),
        depth=pilot.depth_all_copies,
        genome_size=design.genome_size or pilot.genome_size or None,
        whole="targets" if pilot.targeted else "genome",
        run_length=_run_length(pilot.depth_all_copies.total / pilot.molecules.total, effort),
        fragments=pilot.molecules.total,
        counted_reads=True,
        left_out={f"{reason}_reads": count for reason, count in reads.left_out.items()},
    )
    if stripped or (design.sequenced_reads and lacks_duplicates(pilot)):
        return _without_duplicates(library, pilot, design)
    if library.effort.basis:
        library = _noting(library, f"The file has no unmapped reads, so figures are in mapped reads; {_ASK}.")
    if design.amplicons == "yes" or (design.amplicons == "auto" and looks_like_amplicons(pilot)):
        return _noting(
            library,
            "The reads are taken for amplicons, whose ends are shared by design, so every copy counts. If "
            "they are random fragments, the library is used up: run again with --amplicons no.",
        )
    return _with_duplicates(library, pilot, design)


def _with_duplicates(library: Library, pilot: Pilot, design: Design) -> Library:
    observed = pilot.molecules_without_optical
    copies = true_copies(observed, pilot.chance_pairs * (observed.total / pilot.molecules.total) ** 2)
    library = replace(library, copies=copies)
    by_chance, real = 1 - observed.distinct / copies.distinct, 1 - copies.distinct / library.fragments
    if by_chance > _SLIGHT:
        note = f"{percent(by_chance)} of molecules share their ends with another by chance"
        library = _noting(library, f"{note}. They count here, though duplicate removal would drop them.")
    if design.keep_duplicates:
        return library
    if lacks_duplicates(pilot):
        library = _noting(library, f"The file has no duplicates. If they were removed, {_ASK}.")
    if pilot.depth is None:
        return _noting(library, "The histogram was made with --keep-duplicates, so every copy counts.")
    if by_chance > max(real, _SLIGHT):  # dropping shared ends would distort the depths more than copies do
        return replace(library, molecules_in_depth=library.fragments)
    counted = observed.distinct if by_chance > _SLIGHT else copies.distinct
    return replace(library, depth=pilot.depth, molecules_in_depth=counted)


def _without_duplicates(library: Library, pilot: Pilot, design: Design) -> Library:
    """The reads that the file lacks were duplicates, apart from any unmapped ones."""
    if not design.sequenced_reads:
        return _noting(
            library,
            "The file seems to have had its duplicates removed, so it cannot show when the library runs out, "
            f"and figures are in distinct reads; {_ASK}, or better the file with its duplicates.",
        )
    reads, distinct = pilot.reads, pilot.molecules.distinct
    missing = design.sequenced_reads - reads.reads
    unmapped = 0 if reads.unmapped else min(_USUALLY_UNMAPPED * design.sequenced_reads, missing)
    per_read = distinct / (reads.reads - reads.unmapped)
    duplicates = (missing - unmapped) * per_read
    copies = DuplicateRate(distinct, duplicates, math.hypot(unmapped * per_read, _MAYBE_OPTICAL * duplicates))
    library = replace(library, copies=copies, fragments=copies.total)
    if not design.keep_duplicates:
        library = replace(library, molecules_in_depth=distinct)
    if not copies.duplicates:
        return library
    share = percent(1 - distinct / copies.total)
    return _noting(
        library,
        f"The file lacks {amount(missing)} of the reads sequenced, which suggests {share}"
        " duplicates. The file with its duplicates would give a surer answer.",
    )


def _from_counts(counts: Counts, design: Design) -> Library:
    genome_size = design.genome_size or counts.genome_size
    library = Library(sample=counts.sample, effort=counts.effort or Effort(), notes=counts.notes)
    if counts.items and not design.kmer and (genome_size or design.read_length):
        library = _of_positions(library, counts.items, genome_size, design.read_length or 0, design)
        if not design.genome_size and genome_size:
            library = _noting(library, _ZEROS.format(genome_size))
        if not design.read_length:
            library = _noting(library, _NO_LENGTH)
    elif counts.items:
        library = _of_items(library, counts.items, design)
    elif counts.depth:
        known = library.effort.bases / library.effort.reads * (1 + library.effort.paired)
        length = known if known > 0 else design.read_length or _USUAL_FRAGMENT
        library = _of_positions(library, counts.depth, genome_size, length, design)
        if counts.duplicate_share is not None:
            library = _with_duplicate_share(library, counts.depth.total / length, counts.duplicate_share)
            library = _noting(library, f"A molecule is reckoned as {length:,.0f} bases.")
    else:
        effort = replace(library.effort, bases=library.effort.reads * (design.read_length or math.nan))
        library = replace(
            library, effort=effort, copies=counts.copies, fragments=counts.fragments or math.nan
        )
    _check_sequenced(design, library.effort.reads, counts.sample)
    library = replace(library, effort=_paid_for(library.effort, design))
    if library.effort.basis:
        library = _noting(library, f"The table shows only what was mapped; {_ASK}.")
    if library.copies is None and not counts.notes:
        library = _noting(library, "Depths alone cannot show the library running out of molecules.")
    return library


def _with_duplicate_share(library: Library, distinct: float, share: float) -> Library:
    duplicates = distinct * share / (1 - share)
    copies = DuplicateRate(distinct, duplicates, _MAYBE_OPTICAL * duplicates)
    return replace(library, copies=copies, fragments=copies.total, molecules_in_depth=distinct)


def _of_positions(
    library: Library, depth: Histogram, genome_size: int | None, fragment_length: float, design: Design
) -> Library:
    effort = library.effort if library.effort.bases > 0 else Effort(bases=depth.total, basis="mapped")
    if design.read_length and math.isnan(effort.reads):
        effort = replace(effort, reads=effort.bases / design.read_length)
    run_length = _run_length(fragment_length, effort)
    return replace(library, effort=effort, depth=depth, genome_size=genome_size, run_length=run_length)


def _run_length(fragment_length: float, effort: Effort) -> float:
    return max(_RUN_SHARES[effort.paired] * fragment_length, 1)


def _of_items(library: Library, items: Histogram, design: Design) -> Library:
    """Each sighting is a read, as in preseq's histograms, unless they are k-mers."""
    effort = Effort(reads=items.total)
    if design.kmer:
        if not design.read_length or design.read_length < design.kmer:
            raise UsageError("--kmer needs a --read-length at least as great", parameter="read_length")
        reads = items.total / (design.read_length - design.kmer + 1)
        effort = Effort(reads=reads, bases=reads * design.read_length)
    kind = "k-mers" if design.kmer else "items"
    return replace(library, effort=effort, copies=items, copies_of=kind, fragments=items.total)


def _check_sequenced(design: Design, reads: float, sample: str) -> None:
    if design.sequenced_reads and design.sequenced_reads < reads:
        message = (
            f"--sequenced-reads is less than the {reads:,.0f} reads of {sample}; count both reads of a pair"
        )
        raise UsageError(message, parameter="sequenced_reads")


def _paid_for(effort: Effort, design: Design) -> Effort:
    if not design.sequenced_reads:
        return effort
    bases = effort.bases * design.sequenced_reads / effort.reads
    return replace(effort, reads=design.sequenced_reads, bases=bases, basis="")


def _noting(library: Library, note: str) -> Library:
    return replace(library, notes=(*library.notes, note))
