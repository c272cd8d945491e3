import json
import shutil
import subprocess

import numpy as np
import pysam
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seqsure.errors import DataError
from seqsure.genome.contigs import Contigs
from seqsure.genome.shards import equal_shards
from seqsure.simulate.library import Library
from tests.sam import random_records, write_records, write_sam


@pytest.fixture
def run_shards(run_tool):
    def run(bam, count, *options):
        files = sorted(run_tool("split-genome", bam, "--shards", count).folder.glob("shard-*.bed"))
        return [run_tool("coverage-histogram", bam, "--shard", file, *options).folder for file in files]

    return run


def histogram(results):
    return (results.folder / "histogram.tsv").read_text()


@given(st.lists(st.integers(0, 1000), min_size=1, max_size=30), st.integers(1, 50))
def test_shards_tile_the_genome_and_share_the_work(work, count):
    edges, work = np.arange(len(work) + 1) * 100_000, np.array(work, float)
    shards = equal_shards(edges, work, count)
    assert [shard.start for shard in shards] == [0, *(shard.end for shard in shards[:-1])]
    assert (shards[-1].end, len(shards)) == (edges[-1], count)
    done = np.interp([shard.end for shard in shards], edges, np.append(0, work.cumsum()))
    assert np.diff(done, prepend=0) == pytest.approx(work.sum() / count, abs=0.02)


@pytest.mark.parametrize("seed", range(6))
def test_joined_histogram_is_that_of_one_run(tmp_path, run_tool, run_shards, seed):
    order = ["position", "name", "random"][seed % 3]
    bam = write_records(tmp_path / "x.bam", *random_records(seed, long=seed == 0), order)
    if order == "position":
        pysam.index(str(bam))
    options = ["--keep-duplicates"] * (seed % 2)
    folders = run_shards(bam, 2 + seed, *options)
    joined, whole = run_tool("join-shards", *reversed(folders)), run_tool("coverage-histogram", bam, *options)
    assert len(folders) == 2 + seed
    assert (histogram(joined), joined.answer) == (histogram(whole), whole.answer)


def test_organelles_count_only_when_no_shard_has_anything_else(tmp_path, run_tool, run_shards):
    contigs = {"chr1": 1000, "chrM": 1000}
    mitochondrial = [f"m{start} 0 chrM {start} 50M" for start in range(1, 900, 40)]
    for lines, covered in ((mitochondrial, 930), (["n 0 chr1 5 50M", *mitochondrial], 50)):
        sam = write_sam(tmp_path / "x.sam", *lines, contigs=contigs)
        joined = run_tool("join-shards", *run_shards(sam, 3))
        assert joined.summary["headline"]["positions_covered"] == covered
        assert histogram(joined) == histogram(run_tool("coverage-histogram", sam))


def test_shards_hold_equal_numbers_of_reads_by_index_or_by_reading(tmp_path, run_tool, installed):
    bam = tmp_path / "uneven.bam"
    Library(contigs=Contigs(("a", "b"), (9_000_000, 3_000_000)), molecules=1e6, unevenness=1).write(
        bam, 150_000
    )
    for _ in range(2):
        files = sorted(run_tool("split-genome", bam, "--shards", 3).folder.glob("shard-*.bed"))
        counts = [
            int(subprocess.check_output([installed("samtools"), "view", "-cL", bed, bam])) for bed in files
        ]
        assert counts == pytest.approx([sum(counts) / 3] * 3, rel=0.05)
        pysam.index(str(bam))


def test_regions_move_the_cuts(test_data, run_tool):
    split = run_tool(
        "split-genome", test_data / "pilot.bam", "--shards", 2, "--regions", test_data / "pilot-targets.bed"
    )
    assert split["extents"].last_chrom[0] == "chr1"
    assert split["extents"].last_pos[0] == pytest.approx(590_000, abs=70_000)  # the targets end at 1,180,000


def test_a_join_refuses_what_is_not_one_whole_run(test_data, tmp_path, run_tool, run_shards):
    bam = test_data / "pilot.bam"
    first, second, third = run_shards(bam, 3)
    moved, spoilt = (shutil.copytree(second, tmp_path / name) for name in ("moved", "spoilt"))
    summary = json.loads((moved / "summary.json").read_text())
    summary["fitted"]["shard"]["start"] += 1
    (moved / "summary.json").write_text(json.dumps(summary))
    content = bytearray((spoilt / "evidence.zip").read_bytes())
    content[len(content) // 2] ^= 1
    (spoilt / "evidence.zip").write_bytes(content)
    for middle, complaint in [
        ([], "these are missing: 2"),
        ([second, second], "shard 2 is given twice"),
        ([run_shards(bam, 3, "--min-mapq", 5)[1]], "in its min-mapq"),
        ([run_shards(bam, 2)[1]], "another split"),
        ([moved], "another split"),
        ([spoilt], "damaged"),
        (
            [run_tool("coverage-histogram", bam).folder],
            "not the result folder of a finished run with --shard",
        ),
        ([bam], "neither a folder of results"),
    ]:
        with pytest.raises(DataError, match=complaint):
            run_tool("join-shards", first, *middle, third)


def test_a_shard_fits_only_its_own_genome(test_data, run_tool):
    shard = run_tool("split-genome", test_data / "pool-case1.bam").folder / "shard-0001.bed"
    with pytest.raises(DataError, match="made for other contigs"):
        run_tool("coverage-histogram", test_data / "pilot.bam", "--shard", shard)
    with pytest.raises(DataError, match="is not a shard"):
        run_tool("coverage-histogram", test_data / "pilot.bam", "--shard", test_data / "pilot-targets.bed")
    with pytest.raises(DataError, match="has other contigs"):
        run_tool("split-genome", test_data / "pilot.bam", test_data / "pool-case1.bam")


def test_results_may_be_packed_as_galaxy_packs_them(test_data, run_tool):
    joined = run_tool("join-shards", test_data / "pilot-shard-2.tar", test_data / "pilot-shard-1.tar")
    assert histogram(joined) == histogram(run_tool("coverage-histogram", test_data / "pilot.bam"))
