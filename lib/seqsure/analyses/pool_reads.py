"""Reads the files of many pools side by side: a fixed sample to learn from, and then window by window."""

import dataclasses
import json
import math
import threading
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing, nullcontext
from typing import Any, Self, TypeVar, cast

import numpy as np

from seqsure.analyses.pool_files import MOST_FILES, PoolFiles, form_pools
from seqsure.arrays import Bytes, Ints
from seqsure.errors import DataError, UsageError
from seqsure.formats.alignments import AlignmentFile, NotSortedError
from seqsure.formats.bed import read_targets
from seqsure.formats.bgzf import CHUNK_SIZE
from seqsure.formats.detect import Kind
from seqsure.formats.fasta import Reference
from seqsure.genome.intervals import Intervals, by_contig
from seqsure.genome.reads import ReadBatch
from seqsure.parallel import ordered_map
from seqsure.pool import calibration, windows
from seqsure.pool.calibration import Calibration, Sample
from seqsure.pool.counts import LOOK_AHEAD, Counts
from seqsure.pool.mates import with_mate_ends
from seqsure.pool.reads import FATES, PoolReads, ReadChooser, first_in_shard
from seqsure.pool.study import Settings
from seqsure.progress import report_progress
from seqsure.words import counted, listed, percent

Result = TypeVar("Result")

_BASES_PER_BYTE = {Kind.BAM: 2.0, Kind.CRAM: 4.0, Kind.SAM: 0.4}  # roughly; they only size the sample
_WIDENING = 8  # of a sample that fell mostly between a panel's targets
_MOST_CONVERTERS = 8  # each CRAM or SAM file that is being read takes a process
_WRONG_REFERENCE = 0.4  # of positions: unrelated sequences differ at 0.75, and no aligner maps at 0.4
_FEW_FILES = 4  # with more, threads work on different files and not within each


class OpenPools:
    """The pools' files and their reference. Use it in a `with` block."""

    def __init__(self, given: PoolFiles, settings: Settings, threads: int) -> None:
        if not 0 < len(given.alignments) <= MOST_FILES:
            message = f"give 1 to {MOST_FILES} alignment files; merge each pool's with samtools merge"
            raise UsageError(message, parameter="alignments")
        if settings.method == "raw":
            given = dataclasses.replace(given, barcodes="ignore")
        self.settings, self.threads, self.notes = settings, threads, list[str]()
        self._threads_in_file = threads if len(given.alignments) <= _FEW_FILES else 1
        with ExitStack() as stack:
            self._reference = stack.enter_context(Reference(given.reference))
            self._files = [
                stack.enter_context(AlignmentFile(path, self._reference, self._threads_in_file))
                for path in given.alignments
            ]
            self._members = form_pools(given, [file.header for file in self._files], self.notes)
            self.pools, self.contigs = list(self._members), self._files[0].header.contigs
            self._is_whole = not given.regions and not given.exclude
            self._given_targets = read_targets(self.contigs, given.regions, given.exclude)
            self.targets = self._given_targets - self._without_reference()
            self.bases = sum(file.path.stat().st_size * _BASES_PER_BYTE[file.kind] for file in self._files)
            self._stack = stack.pop_all()
        self.fates = np.zeros((len(self._files), len(FATES)), np.int64)  # by file, in the latest pass

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    @property
    def conditions(self) -> Any:
        """All that a calibration depends on, as JSON gives it back."""
        pools = [dataclasses.asdict(pool) for pool in self.pools]
        files = [
            [self._files[number].path.stat().st_size for number in own] for own in self._members.values()
        ]
        settings = dataclasses.replace(self.settings, reference_bias=None, min_mapq=self.settings.least_mapq)
        stated = {
            "pools": pools,
            "bytes": files,
            "targets": self.targets.size,
            **dataclasses.asdict(settings),
        }
        return json.loads(json.dumps(stated))

    @property
    def fates_by_pool(self) -> Ints:
        return np.array([self.fates[own].sum(axis=0) for own in self._members.values()])

    def samples(self, pool: int) -> list[str]:
        """The names (SM) in a pool's read groups."""
        headers = (self._files[number].header for number in self._members[self.pools[pool]])
        return sorted({group.sample for header in headers for group in header.read_groups} - {""})

    def sorting_if_need_be(self, work: Callable[[], Result]) -> Result:
        """Do `work`, and again from the start after sorting any file that proves to be out of order."""
        while True:
            try:
                return work()
            except NotSortedError as error:
                next(file for file in self._files if file.path == error.path).sort()

    def calibrate(self) -> Calibration:
        watch = self.settings.method == "corrected"

        def learn(places: Intervals) -> tuple[Sample | None, bool]:
            parts = self.map(
                lambda counts: Sample.of(counts, self.pools, watch), places, "Learning from a sample"
            )
            with closing_early(parts):
                return calibration.collect(parts, len(self.pools))

        for places in self.widening_samples():
            sample, is_cut = learn(places)
            if is_cut or (
                sample and sample.bases.sum() >= calibration.bases_wanted(len(self.pools)) / _WIDENING
            ):
                break
        if sample is None:
            raise self._no_reads()
        if (share := sample.share_unlike_reference()) > _WRONG_REFERENCE:
            message = f"differs from the reads at {percent(share)} of positions"
            raise DataError(
                f"{message}; give the reference that the reads were aligned to", path=self._reference.path
            )
        if is_cut:
            places &= Intervals.merged([0], sample.places[-1:] + 1)
        return calibration.calibrate(sample, places.size / self.targets.size, self.pools, self.settings)

    def widening_samples(self) -> Iterator[Intervals]:
        """Fixed stretches of the targets: first enough if reads lie evenly, and last all."""
        share = 2.0 ** math.ceil(math.log2(calibration.bases_wanted(len(self.pools)) / self.bases))
        while share < 0.5:
            yield calibration.stretches(self.targets, share)
            share *= _WIDENING
        yield self.targets

    def map(self, function: Callable[[Counts], Result], wanted: Intervals, task: str) -> Iterator[Result]:
        """`function` of each window over the places `wanted`, in order. It runs on the worker threads."""
        self.fates[:] = 0
        if not len(wanted):
            return
        if sum(file.kind is not Kind.BAM for file in self._files) > _MOST_CONVERTERS:
            within = None if self._is_whole else windows.with_margins(self._given_targets)
            list(ordered_map(lambda file: file.ensure_index(within), self._files, self.threads))

        def work(window: windows.Window) -> Result:
            letters = self._letters(window.origin, window.origin + window.width + LOOK_AHEAD)
            with one_at_a_time if window.is_heavy else nullcontext():
                return function(Counts.of(window, letters, wanted, self.settings))

        one_at_a_time = threading.Lock()
        counted_here = self._accounted(wanted)
        with ExitStack() as stack:
            streams = [
                [
                    stack.enter_context(closing_early(self._stream(pool, file, counted_here)))
                    for file in range(len(own))
                ]
                for pool, own in enumerate(self._members.values())
            ]
            walk = windows.walk(streams, windows.look_behind(self.settings), self.threads)
            for result in stack.enter_context(closing_early(ordered_map(work, walk, self.threads))):
                report_progress(task, sum(file.share_read for file in self._files) / len(self._files))
                yield result

    def _accounted(self, wanted: Intervals) -> Intervals:
        """The places whose reads a pass accounts for. The last target's takes those that have no position."""
        if wanted.ends[-1] < self.targets.ends[-1] or not self._is_whole:
            return wanted
        return wanted | Intervals.merged(self.contigs.offsets[-1:], self.contigs.offsets[-1:] + 1)

    def _stream(self, pool: int, position: int, accounted: Intervals) -> Iterator[PoolReads]:
        own = self._members[self.pools[pool]]
        headers = [self._files[number].header for number in own]
        file, choose = (
            self._files[own[position]],
            ReadChooser(headers, position, self.pools[pool], self.settings),
        )
        genome = int(self.contigs.offsets[-1])
        everything = self._accounted(self.targets)
        is_all = accounted.size == genome + 1
        within = windows.with_margins(accounted) & Intervals.merged([0], [max(genome, accounted.ends[-1])])

        def prepare(batch: ReadBatch) -> tuple[PoolReads, Ints]:
            reads, fates = choose(batch)
            if not is_all:
                fates = fates[first_in_shard(*batch.places(self.contigs), everything, accounted)]
            return reads, np.bincount(fates, minlength=len(FATES))

        def tallied() -> Iterator[PoolReads]:
            for reads, fates in prepared:
                self.fates[own[position]] += fates
                yield reads

        size = min(windows.bytes_per_file(len(self._files)) // 2, CHUNK_SIZE)
        with (
            closing_early(
                file.batches(None if is_all else within, in_order=True, chunk_size=size)
            ) as batches,
            closing_early(ordered_map(prepare, batches, self._threads_in_file)) as prepared,
        ):
            yield from tallied() if self.settings.method == "raw" else with_mate_ends(tallied())

    def _letters(self, start: int, end: int) -> Bytes:
        letters = np.full(end - start, ord("N"), np.uint8)
        inside = Intervals.merged([max(start, 0)], [min(end, self.contigs.offsets[-1])])
        for contig, first, last in by_contig(inside, self.contigs):
            name, at = self.contigs.names[contig], self.contigs.offsets[contig] - start
            if self._reference.contigs.find(name) is not None:
                letters[at + first : at + last] = self._reference.fetch(name, first, last)
        return letters

    def _without_reference(self) -> Intervals:
        absent = np.flatnonzero([self._reference.contigs.find(name) is None for name in self.contigs.names])
        places = Intervals.merged(self.contigs.offsets[absent], self.contigs.offsets[absent + 1])
        if len(places & self._given_targets):
            names = listed([self.contigs.names[number] for number in absent], 3)
            if not len(self._given_targets - places):
                raise DataError(
                    f"lacks the targets' contigs ({names}); give the whole genome", path=self._reference.path
                )
            self.notes.append(
                f"The reference lacks {counted(len(absent), 'contig')} ({names}), whose reads were not read."
            )
        return places

    def _no_reads(self) -> DataError:
        fates = dict(zip(FATES, self.fates.sum(axis=0).tolist(), strict=True))
        commonest = max(fates, key=lambda fate: fates[fate])
        remedies = {
            "used": "every base is below --min-base-quality",
            "low_mapping_quality": "most are below --min-mapq",
            "improper_pair": "most are not flagged as proper pairs; keep them with --improper-pairs",
        }
        reason = remedies.get(commonest, f"most were left out as {commonest.replace('_', ' ')}")
        reason = (
            reason if fates[commonest] else "there are none" + ("" if self._is_whole else " in the regions")
        )
        return DataError(
            f"no reads can be used: {reason}", path=self._files[0].path if len(self._files) == 1 else None
        )


def closing_early(items: Iterator[Result]) -> "closing[Generator[Result]]":
    """Ends a generator's threads and processes as soon as its block is left, even by an error."""
    return closing(cast("Generator[Result]", items))
