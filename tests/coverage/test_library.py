"""What duplicates say of a library, checked by sequencing simulated ones deeper."""

import subprocess
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from seqsure.analyses.coverage import fit_library
from seqsure.coverage.duplicates import true_copies
from seqsure.coverage.histogram import Histogram
from seqsure.coverage.methods import Design
from seqsure.coverage.plan import Goal, make_plan
from seqsure.errors import UsageError
from seqsure.genome.contigs import Contigs
from seqsure.simulate.library import Library
from tests.coverage.truth import sequenced_deeper
from tests.sam import write_sam

READS = 60_000
LIBRARY = Library(
    contigs=Contigs(("chr1",), (6_000_000,)), molecules=300_000, optical_share=0.01, unmapped_share=0.02
)


@pytest.fixture(scope="module")
def pilot(tmp_path_factory):
    path = tmp_path_factory.mktemp("library") / "pilot.bam"
    LIBRARY.write(path, READS)
    return path


@pytest.fixture(scope="module")
def samtools(installed):
    return lambda *words: subprocess.run([installed("samtools"), *words], check=True, capture_output=True)


def fold_for_goal(path, **design):
    """The reads in all that cover 80% of the genome four times, and the forecast."""
    forecast = fit_library(path, Design(**design))
    return make_plan(forecast, Goal(min_depth=4, fraction=0.8)).fold * forecast.effort.reads, forecast


@pytest.mark.parametrize("keep", [False, True])
def test_fifty_fold_is_predicted_within_five_percent(pilot, keep):
    depths = [30, 40] if keep else [1, 4, 6]
    truth = sequenced_deeper(LIBRARY, 50 * READS, depths, np.random.default_rng(1), keep)
    forecast = fit_library(pilot, Design(keep_duplicates=keep))
    assert forecast.table(depths, [50 * READS / forecast.effort.reads]).value[:, 0] == pytest.approx(
        truth, rel=0.05
    )


def test_the_planned_reads_reach_the_goal(pilot):
    reads, _ = fold_for_goal(pilot)
    assert sequenced_deeper(LIBRARY, reads, [4], np.random.default_rng(2)) / 6e6 == pytest.approx(
        0.8, abs=0.03
    )


def test_a_library_that_runs_out_says_where_it_levels_off(pilot):
    plan = make_plan(fit_library(pilot), Goal(min_depth=12, fraction=0.9))
    truth = sequenced_deeper(LIBRARY, 100 * READS, [12], np.random.default_rng(3))[0] / 6e6
    assert plan.used_up
    assert np.isnan(plan.fold)
    assert plan.limit == pytest.approx(truth, abs=0.12)


@pytest.mark.parametrize(
    "library",
    [
        replace(LIBRARY, molecules=1e12, optical_share=0.15),
        replace(LIBRARY, molecules=1e12, contigs=Contigs(("chr1",), (100_000,)), paired=False),
        replace(LIBRARY, molecules=1e12, contigs=Contigs(("chr1",), (2_000,)), paired=False),
    ],
    ids=["optical", "chance", "every start taken"],
)
def test_duplicates_that_prove_nothing_do_not_shrink_the_library(tmp_path, library):
    library.write(tmp_path / "x.bam", 40_000)
    now, later = fit_library(tmp_path / "x.bam").bases([1, 20]).value
    assert later / now == pytest.approx(20, rel=0.05)


def test_chance_is_taken_out_of_the_copies():
    random = np.random.default_rng(4)
    copies = 1 + random.poisson(0.2, 100_000)
    at_ends = np.bincount(random.integers(0, 600_000, len(copies)), copies).astype(int)
    unmixed = true_copies(Histogram.dense(np.bincount(at_ends)), copies.sum() ** 2 / 2 / 600_000)
    assert unmixed.items[:2] == pytest.approx(np.bincount(copies)[1:3], rel=0.02)


def test_amplicons_keep_every_copy(tmp_path):
    lines = (
        f"r{start}.{n} 0 chr2 {start} 100M" for start in range(1, 4000, 100) for n in range(30 + start % 70)
    )
    path = write_sam(tmp_path / "x.sam", *lines, contigs={"chr2": 4000})
    assert fit_library(path).covered(100, [10]).value == pytest.approx(4000, rel=0.01)
    assert fit_library(path, Design(amplicons="no")).library.molecules_in_depth == 40


def test_a_file_without_unmapped_reads_answers_in_mapped_ones(pilot, samtools, tmp_path):
    samtools("view", "-b", "-F4", "-o", tmp_path / "x.bam", pilot)
    whole, forecast = fold_for_goal(pilot)
    mapped, stripped = fold_for_goal(tmp_path / "x.bam")
    assert stripped.effort.unit == "mapped read pairs"
    assert mapped == pytest.approx(0.98 * whole, rel=0.002)
    assert fold_for_goal(tmp_path / "x.bam", sequenced_reads=forecast.effort.reads)[0] == pytest.approx(whole)


def test_a_file_without_duplicates_is_noticed(pilot, samtools, tmp_path):
    samtools("collate", "-o", tmp_path / "1.bam", pilot)
    samtools("fixmate", "-m", tmp_path / "1.bam", tmp_path / "2.bam")
    samtools("sort", "-o", tmp_path / "3.bam", tmp_path / "2.bam")
    samtools("markdup", "-r", "--no-PG", tmp_path / "3.bam", tmp_path / "x.bam")
    whole, forecast = fold_for_goal(pilot)
    assert fit_library(tmp_path / "x.bam").effort.unit == "distinct mapped read pairs"
    told = fit_library(tmp_path / "x.bam", Design(sequenced_reads=forecast.effort.reads))
    band = told.covered(4, [whole / told.effort.reads])
    assert band.low < 0.8 * told.genome_size < band.high < 0.9 * told.genome_size
    with pytest.raises(UsageError, match="count both reads of a pair"):
        fit_library(tmp_path / "x.bam", Design(sequenced_reads=READS // 2))


def test_long_reads_have_no_duplicates_to_lose(tmp_path):
    starts = np.random.default_rng(6).choice(30_000_000 - 8000, 15_000, replace=False) + 1
    lines = [f"r{start} 0 chr1 {start} 8000M" for start in starts]
    forecast = fit_library(write_sam(tmp_path / "x.sam", *lines, "u 4 * 0 *", contigs={"chr1": 30_000_000}))
    assert (forecast.effort.unit, forecast.library.notes) == ("reads", ())
    assert forecast.covered(15, [5]).value == pytest.approx(30e6 * stats.poisson.sf(14, 20), rel=0.03)


def test_organelle_reads_are_paid_for_but_not_fitted(tmp_path):
    starts = np.random.default_rng(5).integers(1, 39_900, 600)
    nuclear = [f"n{number} 0 chr2 {start} 100M" for number, start in enumerate(starts)]
    organelle = [f"m{number} 0 chrM 7 100M" for number in range(300)]
    without, both = (
        fit_library(write_sam(tmp_path / "x.sam", *lines, contigs={"chr2": 40_000, "chrM": 16_000}))
        for lines in (nuclear, nuclear + organelle)
    )
    assert (both.genome_size, both.effort.reads) == (40_000, 900)
    assert both.covered(5, [10]).value == without.covered(5, [10]).value
