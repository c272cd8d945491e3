"""Boils alignment records down to what the histograms need: each fragment's key and the spans it covers."""

from dataclasses import dataclass, fields

import numpy as np

from seqsure.arrays import Bools, Ints, Records
from seqsure.coverage.pilot import ReadCounts
from seqsure.genome.contigs import is_organelle
from seqsure.genome.fragments import join_fragments
from seqsure.genome.header import Header
from seqsure.genome.identities import Identifier
from seqsure.genome.intervals import Intervals
from seqsure.genome.reads import DUPLICATE, FAILED_QC, PAIRED, SECONDARY, SUPPLEMENTARY, UNMAPPED, ReadBatch
from seqsure.genome.spans import Covering, aligned_spans, united_spans
from seqsure.kernels import kernel

# A sequenced copy of a molecule. One whose bases all come from supplementary records is not `counted`.
COPY = np.dtype([("end", "i8"), ("shape", "i8"), ("spot", "i8"), ("counted", "i8")])
NO_READS = ReadCounts(**{field.name: 0 for field in fields(ReadCounts)})


@dataclass(frozen=True)
class Evidence:
    copies: Covering  # of COPY rows: the fragments that were whole
    pending: Covering  # of IDENTITY rows: records whose fragment may have more of them elsewhere
    reads: ReadCounts = NO_READS


def add_counts(first: ReadCounts, second: ReadCounts) -> ReadCounts:
    return ReadCounts(**{name: count + getattr(second, name) for name, count in vars(first).items()})


class EvidenceGatherer:
    """Turns any batch of a file's records into `Evidence`, without regard to the other batches."""

    def __init__(self, header: Header, targets: Intervals, min_mapq: int) -> None:
        self._identify = Identifier(header)
        self._contigs, self._targets, self._min_mapq = header.contigs, targets, min_mapq
        self._organelles = np.array([is_organelle(name) for name in header.contigs.names])

    def __call__(self, batch: ReadBatch) -> Evidence:
        placed, wanted = np.empty((2, len(batch)), np.bool_)
        _select(batch.reads, self._min_mapq, placed, wanted)
        counts, spans = aligned_spans(batch, wanted, self._contigs, self._targets)
        totals = _account(batch.reads, wanted, counts, self._organelles)
        reads = ReadCounts(**dict(zip(vars(NO_READS), totals, strict=True)))
        if not placed.all():
            batch, counts = batch[placed], counts[placed]
        return assemble(Covering(self._identify(batch), counts, spans), reads)


def assemble(records: Covering, reads: ReadCounts = NO_READS, *, final: bool = False) -> Evidence:
    """Join IDENTITY rows into copies. With `final`, these names have no more records, so none is pending."""
    fragments, _, following = join_fragments(records.rows)
    copies, firsts = np.empty(len(fragments), COPY), np.empty(len(fragments), np.int32)
    pending = np.zeros(len(records), np.bool_)
    found = _make_copies(records.rows, records.counts, fragments, following, final, copies, firsts, pending)
    united = Covering(copies[:found], *united_spans(records, firsts[:found], following))
    return Evidence(united, records.only(pending), reads)


@kernel
def _select(reads: Records, min_mapq: int, placed: Bools, wanted: Bools) -> None:
    """A record of low mapping quality adds no bases, but still tells where its fragment ends."""
    for index in range(len(reads)):
        placed[index] = not reads[index]["flag"] & (UNMAPPED | SECONDARY | FAILED_QC)
        wanted[index] = placed[index] and reads[index]["mapq"] >= min_mapq


@kernel
def _account(reads: Records, wanted: Bools, span_counts: Ints, organelles: Bools) -> tuple[int, ...]:
    """The fields of `ReadCounts`, in order."""
    total = bases = paired = flagged = failed = unmapped = low_mapq = organelle = off_target = 0
    for index in range(len(reads)):
        read, flag = reads[index], reads[index]["flag"]
        if flag & (SECONDARY | SUPPLEMENTARY):
            continue
        total, paired, flagged = total + 1, paired + bool(flag & PAIRED), flagged + bool(flag & DUPLICATE)
        bases += read["sequenced"]
        if flag & FAILED_QC:
            failed += 1
        elif flag & UNMAPPED:
            unmapped += 1
        elif not wanted[index]:
            low_mapq += 1
        elif span_counts[index] == 0:
            organelle += organelles[read["contig"]]
            off_target += not organelles[read["contig"]]
    return total, bases, paired, flagged, failed, unmapped, low_mapq, organelle, off_target


@kernel
def _make_copies(
    records: Records,
    span_counts: Ints,
    fragments: Records,
    following: Ints,
    final: bool,
    copies: Records,
    firsts: Ints,
    pending: Bools,
) -> int:
    found = 0
    for index in range(len(fragments)):
        fragment, copy = fragments[index], copies[found]
        ready, covers, counted = final or fragment["whole"], False, False
        record = fragment["first"]
        while record >= 0:
            pending[record] = not ready
            covers |= span_counts[record] > 0
            counted |= span_counts[record] > 0 and not records[record]["flag"] & SUPPLEMENTARY
            record = following[record]
        if ready and covers:
            copy["end"], copy["shape"], copy["spot"] = fragment["end"], fragment["shape"], fragment["spot"]
            copy["counted"], firsts[found] = counted, fragment["first"]
            found += 1
    return found
