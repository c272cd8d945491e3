import functools
import subprocess

import numpy as np
import pytest

from seqsure.analyses.coverage_histogram import measure_pilot
from seqsure.errors import DataError
from seqsure.formats import spool
from seqsure.formats.alignments import AlignmentFile
from seqsure.formats.pilot import read_pilot
from seqsure.genome.contigs import Contigs
from seqsure.simulate.library import Library
from tests.coverage.slow_histogram import slow_histograms
from tests.formats.test_alignments import reblock
from tests.sam import random_records, write_records, write_sam


def histograms(pilot):
    return [histogram.as_dict() for histogram in (pilot.depth, pilot.depth_all_copies, pilot.molecules)]


@pytest.fixture
def tiny_batches(monkeypatch):
    """Parts mates into different batches and spool runs, as happens in a large file."""
    monkeypatch.setattr(AlignmentFile, "map", functools.partialmethod(AlignmentFile.map, chunk_size=1))
    monkeypatch.setattr(spool, "RUN_SIZE", 500)


@pytest.mark.parametrize("seed", range(12))
def test_equals_the_slow_checker_in_any_order(tmp_path, tiny_batches, seed):
    header, records = random_records(seed, long=seed == 0)
    records = (
        records[seed % 2 :: 1] if seed % 3 else [read for index, read in enumerate(records) if index % 7]
    )
    pilots = []
    for threads, order in enumerate(["position", "name", "random"], 1):
        path = write_records(tmp_path / "x.bam", header, records, order)
        reblock(path, seed)
        pilots.append(measure_pilot(path, threads=threads))
    assert histograms(pilots[0]) == slow_histograms(path)
    assert pilots[0] == pilots[1] == pilots[2]


def test_regions_and_exclusions(tmp_path):
    path = write_records(tmp_path / "x.bam", *random_records(20))
    (tmp_path / "on.bed").write_text("1\t150\t260\n1\t280\t281\nchr1\t1048500\t1048600\n2\t39950\t99999\n")
    (tmp_path / "off.bed").write_text("chr1\t200\t210\n")
    wanted = {
        "chr1": {*range(150, 200), *range(210, 260), 280, *range(1048500, 1048600)},
        "chr2": range(39950, 40000),
    }
    pilot = measure_pilot(path, regions=tmp_path / "on.bed", exclude=tmp_path / "off.bed", min_mapq=0)
    assert histograms(pilot) == slow_histograms(path, None, 0, lambda contig, place: place in wanted[contig])
    assert pilot.genome_size == 251


@pytest.mark.parametrize(
    "name",
    [
        "kg_pools/poolB.bam",
        "kg_pools/poolC.cram",
        "mito_deep/NA12878_chrM.bam",
        "hiv_mix/mixture.bam",
        "grene_chloroplast/S2.bam",
    ],
)
def test_real_data_equals_the_slow_checker(reference_data, name):
    path, fasta = reference_data / "pool" / name, reference_data / "pool/kg_pools/chr20_slice.fa"
    assert histograms(measure_pilot(path)) == slow_histograms(path, fasta if name.endswith("cram") else None)


PAIR = ["a 99 chr1 101 50M = 131", "a 147 chr1 131 50M = 101"]


@pytest.mark.parametrize(
    ("lines", "depth", "molecules"),
    [
        (PAIR, {1: 80}, {1: 1}),
        ([*PAIR, "b 163 chr1 101 50M = 131", "b 83 chr1 131 45M5S = 101"], {1: 80}, {2: 1}),
        ([*PAIR, *PAIR], {1: 80}, {2: 1}),
        (["a 0 chr1 101 50M", "b 16 chr1 101 50M"], {2: 50}, {1: 2}),
        (["a 0 chr1 101 50M", "b 0 chr1 106 5S45M"], {1: 50}, {2: 1}),
        (["a 0 chr1 101 50M RX:Z:AAAA", "b 0 chr1 101 50M RX:Z:CCCC"], {2: 50}, {1: 2}),
        (
            ["a_ACGTAC 0 chr1 101 50M", "b_ACGTAC 0 chr1 101 50M", "c_ACGTAA 0 chr1 101 50M"],
            {2: 50},
            {1: 1, 2: 1},
        ),
        (["a 0 chr1 101 50M", "a 2048 chr1 141 50M", "a 256 chr2 1 50M"], {1: 90}, {1: 1}),
        (["a 99 chr1 101 10M100N10M = 106", "a 147 chr1 106 20M2D5M = 101"], {1: 40}, {1: 1}),
        (["a 99 chr1 101 50M = 9101", "a 147 chr1 9101 50M = 101"], {1: 100}, {1: 1}),
        (["a 1024 chr1 101 50M", "b 0 chr1 501 50M mapq=3"], {1: 50}, {1: 1}),
        (["* 0 chr1 101 50M", "* 0 chr1 121 50M"], {1: 40, 2: 30}, {1: 2}),
    ],
    ids=[
        "overlap",
        "both-strands",
        "same-name",
        "strand",
        "clip",
        "umi",
        "umi-in-name",
        "supplementary",
        "intron",
        "9kb",
        "flagged",
        "nameless",
    ],
)
def test_what_counts_once(tmp_path, lines, depth, molecules):
    pilot = measure_pilot(write_sam(tmp_path / "x.sam", *lines))
    assert (pilot.depth.as_dict(), pilot.molecules.as_dict()) == (depth, molecules)


def test_organelles_are_paid_for_but_left_out_unless_alone(tmp_path):
    contigs = {"1": 1000, "MT": 500}
    mixed = measure_pilot(write_sam(tmp_path / "x.sam", "a 0 1 1 50M", "b 0 MT 1 30M", contigs=contigs))
    assert (mixed.depth.as_dict(), mixed.genome_size, mixed.reads.reads, mixed.reads.organelle) == (
        {1: 50},
        1000,
        2,
        1,
    )
    alone = measure_pilot(write_sam(tmp_path / "x.sam", "b 0 MT 1 30M", contigs=contigs))
    assert (alone.depth.as_dict(), alone.genome_size, alone.reads.organelle) == ({1: 30}, 500, 0)


def test_simulated_truth(tmp_path):
    library = Library(
        contigs=Contigs(("a", "b"), (3_000_000, 500_000)),
        molecules=4e4,
        optical_share=0.04,
        unmapped_share=0.1,
    )
    fragments = library.write(tmp_path / "x.bam", 30_000)
    pilot = measure_pilot(tmp_path / "x.bam")
    assert pilot.molecules.total == len(fragments.starts)
    assert pilot.molecules.distinct == pytest.approx(len(set(fragments.molecules)), abs=2)
    optical = pilot.molecules.total - pilot.molecules_without_optical.total
    assert optical / pilot.molecules_without_optical.total == pytest.approx(0.04, rel=0.15)
    assert (pilot.reads.unmapped, pilot.reads.bases) == (3000, 100 * pilot.reads.reads)


def test_ends_shared_by_chance_are_estimated(tmp_path):
    Library(contigs=Contigs(("a",), (50_000,)), paired=False, unevenness=0.8).write(
        tmp_path / "x.bam", 40_000
    )
    pilot = measure_pilot(tmp_path / "x.bam")
    copies, keys = pilot.molecules.counts, pilot.molecules.items
    assert pilot.chance_pairs == pytest.approx(keys @ (copies * (copies - 1)) / 2, rel=0.05)


def test_every_copy_equals_samtools_depth(tmp_path, installed):
    path = tmp_path / "x.bam"
    Library(contigs=Contigs(("a",), (60_000,)), molecules=3000, insert=150, clipped_share=0).write(path, 8000)
    lines = subprocess.run(
        [installed("samtools"), "depth", "-s", path], capture_output=True, text=True
    ).stdout
    depths = np.bincount([int(line.split()[2]) for line in lines.splitlines()])
    expected = {depth: count for depth, count in enumerate(depths) if depth and count}
    assert measure_pilot(path, keep_duplicates=True).depth_all_copies.as_dict() == expected


def test_reads_as_bed(tmp_path):
    bed = tmp_path / "reads.bed"
    spliced = "c\t5000\t5100\ts\t0\t+\t5000\t5100\t0\t2\t10,20,\t0,80,"
    bed.write_text(
        f"c\t0\t50\tp/1\t0\t+\nc\t900\t31000\ta\t0\t+\nc\t900\t950\tb\t0\t+\n{spliced}\nc\t30\t80\tp/2\t0\t-\n"
    )
    pilot = measure_pilot(bed)
    assert histograms(pilot) == [{1: 30_150, 2: 30}, {1: 30_100, 2: 80}, {1: 2, 2: 1}]
    assert pilot.genome_size == 0


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([], "a header but no reads"),
        (["a 4 * 0 *"], "1 of 1 are unmapped"),
        (["a 0 chr1 1 9M mapq=0"], "lower --min-mapq"),
    ],
)
def test_nothing_to_count_says_why(tmp_path, lines, message):
    with pytest.raises(DataError, match=message):
        measure_pilot(write_sam(tmp_path / "x.sam", *lines))


@pytest.mark.parametrize("keep", [False, True])
def test_the_table_holds_the_whole_pilot(tmp_path, run_tool, keep):
    path = write_records(tmp_path / "=é, x.bam", *random_records(5))
    results = run_tool("coverage-histogram", path, *["--keep-duplicates"] * keep)
    table, pilot = results["histogram"], measure_pilot(path, keep_duplicates=keep)
    assert list(table)[:3] == ["count", "bases", "molecules"]
    assert table["bases"].sum() == 3_040_000
    assert table["bases"].equals(table["bases_all_copies"]) == keep
    assert read_pilot(results.folder / "histogram.tsv") == pilot


def test_a_hundred_thousand_contigs(tmp_path):
    contigs = {f"scaffold_{number}": 1000 for number in range(100_000)}
    lines = [f"r{number} 0 scaffold_{number} 951 50M" for number in range(0, 100_000, 50)]
    pilot = measure_pilot(write_sam(tmp_path / "x.sam", *lines, contigs=contigs))
    assert (pilot.depth.as_dict(), pilot.genome_size) == ({1: 100_000}, 100_000_000)


def test_an_amplicon_at_200000x(tmp_path):
    lines = [f"M:1:F:1:1101:{number % 900}:{number // 900} 0 chr1 500 80M" for number in range(200_000)]
    pilot = measure_pilot(write_sam(tmp_path / "x.sam", *lines))
    assert histograms(pilot) == [{1: 80}, {200_000: 80}, {200_000: 1}]


def test_a_genome_past_the_limit_is_refused_before_any_work(tmp_path):
    contigs = {f"chr{number}": 2**31 - 1 for number in range(1, 200)}
    with pytest.raises(DataError, match="over 275 Gb"):
        measure_pilot(write_sam(tmp_path / "x.sam", "r 0 chr1 1 50M", contigs=contigs))


def test_bedpe_is_not_taken_for_its_first_mates(tmp_path):
    (tmp_path / "x.bed").write_text("chr1\t10\t60\tchr1\t200\t250\tpair\t60\t+\t-\n")
    with pytest.raises(DataError, match="is BEDPE"):
        measure_pilot(tmp_path / "x.bed")
