"""Allele frequencies in pools, from their alignments."""

import dataclasses
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from seqsure.analyses.pool_files import PoolFiles
from seqsure.analyses.pool_reads import OpenPools
from seqsure.analyses.pool_sites import read_given_sites
from seqsure.formats import bgzf, tsv
from seqsure.formats.frequencies import LONG_COLUMNS, FrequencyFormat
from seqsure.formats.pool_runs import write_run
from seqsure.formats.profile import read_profile
from seqsure.formats.shards import read_shard
from seqsure.formats.sync import sync_lines
from seqsure.formats.vcf_writer import VcfLines, writing_vcf
from seqsure.genome.intervals import Intervals
from seqsure.genome.strings import Strings
from seqsure.pool.calibration import Calibration
from seqsure.pool.calls import Caller, GivenSites
from seqsure.pool.counts import Counts
from seqsure.pool.overview import FrequencyRun, Overview
from seqsure.pool.study import Settings

if TYPE_CHECKING:
    import pandas as pd

Layout = Literal["long", "wide"]

TABLE, VCF, SYNC = "frequencies.tsv", "frequencies.vcf.gz", "counts.sync.gz"
SHARD = "shard.json"


def pool_frequencies(
    files: PoolFiles,
    settings: Settings | None = None,
    *,
    profile: Path | None = None,
    sites: Path | None = None,
    layout: Layout = "long",
    threads: int = 2,
) -> "pd.DataFrame":
    """The table of `pool-frequency`, in memory. For whole genomes, use `write_frequencies`."""
    with tempfile.TemporaryDirectory(prefix="seqsure-") as folder:
        write_frequencies(
            Path(folder),
            files,
            settings or Settings(),
            layout=layout,
            threads=threads,
            profile=profile,
            sites=sites,
        )
        return tsv.read_table(Path(folder) / TABLE)


def write_frequencies(
    folder: Path,
    files: PoolFiles,
    settings: Settings,
    *,
    profile: Path | None = None,
    sites: Path | None = None,
    shard: Path | None = None,
    layout: Layout = "long",
    sync: bool = False,
    threads: int = 2,
) -> FrequencyRun:
    """Write the table, the VCF and perhaps the sync file into `folder`, in memory that does not grow.

    A `profile` gives the reference bias, unless `settings` has one. `sites` (VCF or BED) are reported even if
    they do not vary. The rows of each `shard` are exactly those that a whole run has there.
    """
    stored = read_profile(profile) if profile else None
    if stored and stored.factors.reference_bias and settings.reference_bias is None:
        settings = dataclasses.replace(settings, reference_bias=stored.factors.reference_bias)
    with OpenPools(files, settings, threads) as pools:
        part = read_shard(shard, pools.contigs) if shard else None
        wanted = pools.targets & part.intervals if part else pools.targets
        given = read_given_sites(sites, pools.contigs) if sites else GivenSites()
        is_stored = bool(stored and stored.conditions == pools.conditions)

        def run() -> tuple[Calibration, Overview]:
            learnt = stored.calibration(len(pools.pools)) if stored and is_stored else pools.calibrate()
            caller = Caller(pools.pools, settings, learnt, given)
            return learnt, _write(folder, pools, caller, wanted, layout, sync)

        learnt, overview = pools.sorting_if_need_be(run)
        result = FrequencyRun(
            pools=pools.pools,
            settings=settings,
            calibration=learnt,
            from_profile=is_stored,
            overview=overview,
            fates=pools.fates_by_pool,
            notes=pools.notes,
            shard=part,
        )
    if part:
        write_run(folder / SHARD, result)
    return result


@dataclass(frozen=True)
class _Written:
    """A window's share of each output."""

    overview: Overview
    rows: bytes
    records: VcfLines | None
    sync_blocks: list[bytes]


def _write(
    folder: Path, pools: OpenPools, caller: Caller, wanted: Intervals, layout: Layout, sync: bool
) -> Overview:
    spelling, overview = FrequencyFormat(pools.contigs, pools.pools), Overview.empty(len(pools.pools))
    with ExitStack() as stack:
        table = stack.enter_context((folder / TABLE).open("wb"))
        tsv.write_header(table, LONG_COLUMNS if layout == "long" else spelling.wide_columns())
        write_records = stack.enter_context(
            writing_vcf(folder / VCF, spelling.vcf_header(caller.settings.method))
        )
        sync_file = stack.enter_context((folder / SYNC).open("wb")) if sync else BytesIO()
        for part in _windows(pools, caller, wanted, spelling, layout, sync):
            overview += part.overview
            table.write(part.rows)
            sync_file.writelines(part.sync_blocks)
            if part.records:
                write_records(part.records)
        sync_file.write(bgzf.END_MARKER)
    return overview


def _windows(
    pools: OpenPools, caller: Caller, wanted: Intervals, spelling: FrequencyFormat, layout: Layout, sync: bool
) -> Iterator[_Written]:
    names = Strings.of(pools.contigs.names)

    def sync_blocks(counts: Counts) -> list[bytes]:
        positions, bases = counts.as_samtools()
        contig, position = pools.contigs.locate(positions + counts.origin)
        return (
            bgzf.compress(sync_lines(names[contig], position, counts.letters[positions], bases))
            if len(bases)
            else []
        )

    def work(counts: Counts) -> _Written:
        calls, rows = caller(counts), BytesIO()
        if len(calls):
            tsv.write_rows(rows, spelling.long_rows(calls) if layout == "long" else spelling.wide_rows(calls))
        records = spelling.vcf_lines(calls) if len(calls) else None
        return _Written(
            Overview.of(counts, calls), rows.getvalue(), records, sync_blocks(counts) if sync else []
        )

    return pools.map(work, wanted, "Estimating frequencies")
