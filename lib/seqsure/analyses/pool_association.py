"""Sites whose allele frequencies differ between groups of pools.

The input is read once and set aside on disk. A sample of it is learnt from, every allele is tested, and the
table is written last, since a q-value depends on all the p-values.
"""

import dataclasses
import pickle
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np
from scipy.special import chdtri

from seqsure.analyses.pool_contrast import Comparison, form_contrast
from seqsure.arrays import Floats, Ints, Records
from seqsure.errors import DataError, UsageError
from seqsure.formats import tsv
from seqsure.formats.allele_depths import AlleleDepthFile
from seqsure.genome.strings import Strings, join
from seqsure.parallel import ordered_map
from seqsure.pool.alleles import EvenSample, Filters, Frequencies, Sites
from seqsure.pool.association import FalseDiscoveries, Tester
from seqsure.pool.contrast import Contrast, Noise, Test
from seqsure.pool.differentiation import Windows, diversities, fst
from seqsure.pool.regression import group_means
from seqsure.pool.scan import POINT, POINTS, QQ_POINTS, Scan
from seqsure.progress import report_progress

if TYPE_CHECKING:
    import pandas as pd

Item = TypeVar("Item")

TABLE, WINDOWS = "association.tsv", "fst.tsv"
_MEASURES = ("standard_error", "frequency", "case_frequency", "control_frequency", "pools", "fst")
COLUMNS = ("chrom", "pos", "ref", "alt", "effect", "p_value", "q_value", *_MEASURES)
_SITES_FOR_SIZE = 200  # with one pool in a group, fewer cannot stand in for the pools' sizes


def pool_associations(path: Path, comparison: Comparison, **options: Any) -> "pd.DataFrame":
    """The table of `pool-association`, in memory. The options are those of `write_associations`."""
    with tempfile.TemporaryDirectory(prefix="seqsure-") as folder:
        write_associations(Path(folder), path, comparison, **options)
        return tsv.read_table(Path(folder) / TABLE)


def write_associations(
    folder: Path,
    path: Path,
    comparison: Comparison,
    *,
    test: Test = "two-stage",
    filters: Filters | None = None,
    effective_size: float | None = None,
    window: int = 10_000,
    fdr: float = 0.05,
    min_base_quality: int = 13,
    quality_offset: int | None = None,
    threads: int = 2,
) -> Scan:
    """Write each allele's test and each window's FST into `folder`. `path` is a VCF, sync or mpileup file."""
    file = AlleleDepthFile(path, min_base_quality, quality_offset)
    notes = ["The pileup's qualities were read as Phred+64."] * (
        file.quality_offset == 64 and not quality_offset
    )
    contrast, columns = form_contrast(file, comparison, notes)
    _check(test, contrast, effective_size)
    with (
        tempfile.TemporaryFile(prefix="seqsure-") as first,
        tempfile.TemporaryFile(prefix="seqsure-") as second,
    ):
        read, results = _Shelf[tuple[Sites, Frequencies]](first), _Shelf[_Rows](second)
        names, sample, left_out = _read(file, columns, filters or Filters(), read, threads)
        if (
            test == "two-stage"
            and contrast.chromosomes is None
            and not contrast.spare_pools
            and sample.seen < _SITES_FOR_SIZE
        ):
            message = "with so few pools and sites the test needs the individuals in a pool; give --pool-size"
            raise UsageError(message, parameter="pool_size")
        tester = Tester.learn(test, contrast, sample.rows(), effective_size)

        p_values, windows, tested = np.empty(sample.seen), [], 0
        for rows, own in ordered_map(
            lambda batch: _test(*batch, tester, window), read.items("Testing"), threads
        ):
            p_values[tested : tested + len(rows.points)] = rows.points["p_value"]
            tested += len(rows.points)
            windows.append(own)
            results.add(rows)
        left_out["cannot_be_compared"] = sample.seen - tested
        if not tested:
            raise DataError("has no allele with enough pools that have reads in each group", path=path)
        discoveries, cells = FalseDiscoveries(p_values[:tested]), Strings.of(map(tsv.cell, names))
        points = _write_table(folder / TABLE, results, cells, discoveries, threads)
    significant, ranks = (
        discoveries.count(fdr),
        np.unique(np.geomspace(1, tested, QQ_POINTS).round().astype(int)),
    )
    return Scan(
        tester=tester,
        fdr=fdr,
        tested=tested,
        significant=significant,
        threshold=float(discoveries.ranked[significant - 1]) if significant else None,
        inflation=_inflation(tester(sample.rows().common()).p_value),
        fst=_write_windows(folder / WINDOWS, Windows.merged(windows), cells, window),
        contig_names=names,
        points=points,
        quantiles=((ranks - 0.5) / tested, discoveries.ranked[ranks - 1]),
        corrected=file.is_corrected,
        left_out=dict(left_out),
        notes=notes,
    )


class _Shelf(Generic[Item]):
    """Batches kept in a file that has no name, to be taken out once."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._count = file, 0

    def add(self, item: Item) -> None:
        pickle.dump(item, self._file, pickle.HIGHEST_PROTOCOL)
        self._count += 1

    def items(self, task: str) -> Iterator[Item]:
        self._file.seek(0)
        for number in range(self._count):
            report_progress(task, number / self._count)
            yield pickle.load(self._file)
        self._file.truncate(0)


@dataclass(frozen=True)
class _Rows:
    """The alleles of a batch that could be tested."""

    points: Records
    ref: Strings
    alt: Strings
    measures: list[Floats | Ints]


def _check(test: Test, contrast: Contrast, effective_size: float | None) -> None:
    if effective_size and (contrast.generations is None or test == "t"):
        message = "--ne needs two groups, a generation for every pool in --samples, and a test other than t"
        raise UsageError(message, parameter="ne")
    if test == "t" and not contrast.spare_pools:
        raise UsageError(
            "the t-test needs more than one pool in a group; use --test two-stage", parameter="test"
        )
    if test == "cmh" and not contrast.is_paired:
        message = (
            "the CMH test needs --samples with a replicate column that pairs one pool of each of two groups"
        )
        raise UsageError(f"{message}; or use --test two-stage", parameter="test")
    if test == "cmh" and contrast.covariates:
        raise UsageError("the CMH test takes no covariates; give --covariates none", parameter="covariates")
    if test == "cmh" and contrast.chromosomes is None:
        raise UsageError(
            "the CMH test needs the individuals in a pool; give --pool-size", parameter="pool_size"
        )


def _read(
    file: AlleleDepthFile,
    columns: Ints,
    filters: Filters,
    shelf: _Shelf[tuple[Sites, Frequencies]],
    threads: int,
) -> tuple[list[str], EvenSample, Counter[str]]:
    """Shelve the alleles, with contigs numbered in order of appearance."""
    numbers: dict[str, int] = {}
    sample, left_out = EvenSample(len(columns)), Counter[str]()
    for batch in file.read(columns, filters, threads):
        left_out.update(batch.left_out)
        if len(batch.frequencies):
            own = np.array([numbers.setdefault(name, len(numbers)) for name in batch.sites.contig_names])
            sites = dataclasses.replace(batch.sites, contig_names=(), contig=own[batch.sites.contig])
            shelf.add((sites, batch.frequencies))
            sample.add(batch.frequencies)
    if not sample.seen:
        reasons = {
            "marked": "FILTER marks them; --keep-marked tests them all the same",
            "too_rare": "they are too rare, or fixed; see --min-count and --min-frequency",
            "no_allele_depths": "no pool has usable depths (AD for every allele, or RD and AD)",
        }
        commonest = max(reasons, key=lambda reason: left_out[reason])
        raise DataError(
            f"has no allele to test: {reasons[commonest] if left_out[commonest] else 'no site varies'}",
            path=file.path,
        )
    return list(numbers), sample, left_out


def _test(sites: Sites, frequencies: Frequencies, tester: Tester, window: int) -> tuple[_Rows, Windows]:
    contrast, tested = tester.contrast, tester(frequencies)
    kept = np.flatnonzero(~np.isnan(tested.p_value))
    if len(kept) < len(frequencies):
        frequencies = frequencies[kept]
    chromosomes = (
        np.full(len(contrast.pools), np.inf) if contrast.chromosomes is None else contrast.chromosomes
    )
    within, between = diversities(*group_means(frequencies, contrast.group, Noise.of_sampling(chromosomes)))
    means, weights = group_means(frequencies, contrast.group, tester.noise)
    points = np.empty(len(kept), POINT)
    points["contig"], points["position"] = sites.contig[kept], sites.position[kept]
    points["p_value"], points["effect"] = tested.p_value[kept], tested.effect[kept]
    if len(contrast.groups) > 2:
        points["effect"] = np.fmax.reduce(means) - np.fmin.reduce(means)
    control, case = means if len(contrast.groups) == 2 else np.full((2, len(kept)), np.nan)
    overall = np.nansum(means * weights, axis=0) / weights.sum(axis=0)
    measures = [
        tested.standard_error[kept],
        *(share.round(6) for share in (overall, case, control)),
        np.count_nonzero(frequencies.depth, axis=1),
        fst(within, between).round(6),
    ]
    rows = _Rows(points, join([sites.ref[kept]]), join([sites.alt[kept]]), measures)
    return rows, Windows.of(points["contig"], points["position"], window, within, between)


def _write_table(
    path: Path, results: _Shelf[_Rows], contigs: Strings, discoveries: FalseDiscoveries, threads: int
) -> Records:
    """Returns the points to plot: the best alleles and an even sample of the rest."""
    stride, cut = 1 + len(discoveries.ranked) // POINTS, discoveries.ranked[:POINTS][-1]

    def spell(rows: _Rows) -> tuple[bytes, Records]:
        points, text = rows.points, BytesIO()
        p_values = points["p_value"]
        site = (contigs[points["contig"]], points["position"] + 1, _text(rows.ref), _text(rows.alt))
        columns = (
            *site,
            points["effect"].round(12),
            p_values,
            discoveries.q_values(p_values),
            *rows.measures,
        )
        tsv.write_rows(text, dict(zip(COLUMNS, columns, strict=True)))
        shown = p_values < cut
        shown[::stride] = True
        shown[np.flatnonzero(p_values == cut)[:1]] = True
        return text.getvalue(), points[shown]

    shown = []
    with path.open("wb") as file:
        tsv.write_header(file, COLUMNS)
        for text, points in ordered_map(spell, results.items(f"Writing {path.name}"), threads):
            file.write(text)
            shown.append(points)
    points = np.concatenate(shown)
    return points[np.argsort(points["p_value"], kind="stable")]


def _text(alleles: Strings) -> Strings:
    """Another program's alleles, which are bases but for a few that a spreadsheet might act on."""
    is_plain = (alleles.data[alleles.starts] >= ord("A")).all()
    return alleles if is_plain else Strings.of(map(tsv.cell, alleles.tolist()))


def _write_windows(path: Path, windows: Windows, contigs: Strings, width: int) -> float:
    """Returns the FST of all the windows together."""
    alleles, within, between = windows.sums
    table = {
        "chrom": contigs[windows.contig],
        "start": windows.number * width + 1,
        "end": (windows.number + 1) * width,
        "alleles": alleles.astype(np.int64),
        "fst": fst(within, between).round(6),
    }
    tsv.write_table(path, table)
    return float(fst(within.sum(), between.sum()))


def _inflation(p_values: Floats) -> float:
    known = p_values[~np.isnan(p_values)]
    return float(chdtri(1, np.median(known)) / chdtri(1, 0.5)) if len(known) else np.nan
