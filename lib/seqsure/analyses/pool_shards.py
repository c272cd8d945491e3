"""Joins the shards of `pool-frequency` into the results of one run."""

import dataclasses
import gzip
import shutil
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import takewhile
from operator import add
from pathlib import Path

from seqsure.analyses.pool_frequency import SHARD, SYNC, TABLE, VCF
from seqsure.arrays import Bytes
from seqsure.errors import DataError
from seqsure.formats import bgzf
from seqsure.formats.pool_runs import read_run
from seqsure.formats.profile import as_json
from seqsure.formats.vcf_writer import index_vcf
from seqsure.pool.overview import FrequencyRun


def join_pool_shards(folders: Sequence[Path], out: Path) -> FrequencyRun:
    """`folders` hold every shard's results, in order."""
    runs = [read_run(folder / SHARD) for folder in folders]
    for folder, run in zip(folders, runs, strict=True):
        if run.pools != runs[0].pools or as_json(run.calibration) != as_json(runs[0].calibration):
            message = f"was made from other pools or another profile than {folders[0]}; run both shards alike"
            raise DataError(message, path=folder)
    with (out / TABLE).open("wb") as table:
        for number, folder in enumerate(folders):
            with (folder / TABLE).open("rb") as part:
                header = part.readline()
                table.write(b"" if number else header)
                shutil.copyfileobj(part, table)
    _join_compressed([folder / VCF for folder in folders], out / VCF, has_header=True)
    index_vcf(out / VCF, csi=any((folder / f"{VCF}.csi").exists() for folder in folders))
    if (folders[0] / SYNC).exists():
        _join_compressed([folder / SYNC for folder in folders], out / SYNC, has_header=False)
    overview, fates = reduce(add, (run.overview for run in runs)), reduce(add, (run.fates for run in runs))
    return dataclasses.replace(runs[0], overview=overview, fates=fates)


def _join_compressed(parts: Sequence[Path], path: Path, has_header: bool) -> None:
    """Inflating each part proves it whole. Their headers are alike, so each is as long as the first."""
    skip = 0
    if has_header:
        with gzip.open(parts[0]) as first:
            skip = sum(map(len, takewhile(lambda line: line.startswith(b"#"), first)))

    def chunks() -> Iterator[Bytes]:
        for number, part in enumerate(parts):
            left = skip if number else 0
            with part.open("rb") as file:
                for chunk in bgzf.inflated(file, part):
                    yield chunk[left:]
                    left = max(left - len(chunk), 0)

    bgzf.write_bgzf(path, chunks())
