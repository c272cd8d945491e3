"""Raw counts, the sync file and the VCF, beside samtools, bcftools and PoPoolation2."""

import gzip
import random
import subprocess

import pysam
import pytest

from seqsure.pool import windows
from tests import sam
from tests.pool.public import GENOME_POOLS
from tests.pool.samtools import pileup_counts, sync_counts
from tests.pool.simulated import simulate

PUBLIC = {
    "kg_pools": (GENOME_POOLS, "chr20_slice.fa"),
    "mito_deep": (["NA12878_chrM.bam"], "chrM.fa"),
    "hiv_mix": (["mixture.bam", "control.bam"], "hxb2_window.fa"),
    "grene_chloroplast": (["S1.bam", "S2.bam", "S3.bam"], "chloroplast.fa"),
}


def differing(ours, theirs, columns=6):
    def cut(counts):
        return {
            site: [pool[:columns] for pool in own]
            for site, own in counts.items()
            if any(any(p[:columns]) for p in own)
        }

    ours, theirs = cut(ours), cut(theirs)
    return [site for site in ours.keys() | theirs.keys() if ours.get(site) != theirs.get(site)]


@pytest.mark.parametrize("name", PUBLIC)
def test_raw_counts_equal_samtools_on_public_data(name, reference_data, installed, run_tool):
    folder, (files, fasta) = reference_data / "pool" / name, PUBLIC[name]
    files = [folder / file for file in files]
    results = run_tool("pool-frequency", *files, "--reference", folder / fasta, "--method", "raw", "--sync")
    theirs = pileup_counts(installed("samtools"), files, folder / fasta)
    ours = sync_counts(results.folder / "counts.sync.gz")
    # samtools 1.16 counts twice a deletion that overlapping mates share, and the base after it.
    assert len(differing(ours, theirs)) <= 5


def test_the_sync_file_is_what_popoolation2_writes(reference_data, run_tool):
    folder = reference_data / "pool" / "kg_pools"
    words = [*(folder / name for name in GENOME_POOLS), "--reference", folder / "chr20_slice.fa", "--sync"]
    results = run_tool("pool-frequency", *words, "--method", "raw")
    ours = set(gzip.decompress((results.folder / "counts.sync.gz").read_bytes()).splitlines())
    theirs = gzip.decompress((folder.parent / "text" / "kg_pools_1-20000.sync.gz").read_bytes()).splitlines()
    assert sum(line not in ours for line in theirs) <= 5


@pytest.fixture(scope="module")
def genome(tmp_path_factory):
    path, rng = tmp_path_factory.mktemp("genome") / "genome.fa", random.Random(1)
    path.write_text(
        "".join(
            f">{name}\n{''.join(rng.choices('ACGTacgtNR', k=size))}\n" for name, size in sam.CONTIGS.items()
        )
    )
    pysam.faidx(str(path))
    return path


def aligned_pairs(read):
    """pysam's own takes padding for bases."""
    at, position = 0, read.reference_start
    for kind, length in read.cigartuples:
        yield from ((at + step, position + step) for step in range(length * (kind in (0, 7, 8))))
        at, position = at + length * (kind in (0, 1, 4, 7, 8)), position + length * (kind in (0, 2, 3, 7, 8))


def awkward_bam(path, genome, seed, order="position"):
    """Its reads have the reference's bases, but for errors and for an A at some positions in half of them."""
    header, records = sam.random_records(seed, fragments=300)
    records = [
        read
        for read in records
        if read.is_unmapped or read.reference_end <= header.lengths[read.reference_id]
    ]
    rng = random.Random(seed)
    with pysam.FastaFile(genome) as fasta:
        for read in (read for read in records if read.query_sequence and not read.is_unmapped):
            bases, qualities, varies = list(read.query_sequence), read.query_qualities, rng.random() < 0.5
            for at, position in aligned_pairs(read):
                if rng.random() < 0.98:
                    bases[at] = (
                        "A"
                        if varies and position % 9 == 0
                        else fasta.fetch(read.reference_name, position, position + 1)
                    )
            read.query_sequence, read.query_qualities = "".join(bases), qualities
    return sam.write_records(path, header, records, order)


@pytest.mark.parametrize("seed", range(3))
def test_raw_counts_equal_samtools_for_every_kind_of_record(seed, genome, installed, run_tool, tmp_path):
    bam = awkward_bam(tmp_path / "reads.bam", genome, seed)
    results = run_tool(
        "pool-frequency", bam, "--reference", genome, "--method", "raw", "--sync", "--improper-pairs"
    )
    theirs = pileup_counts(installed("samtools"), [bam], genome, "-A")
    assert differing(sync_counts(results.folder / "counts.sync.gz"), theirs, 4) == []


@pytest.mark.parametrize("method", ["corrected", "psafe"])
def test_order_threads_and_windows_change_nothing(method, genome, run_tool, tmp_path, monkeypatch):
    def run(order, threads):
        (tmp_path / order).mkdir()
        bam = awkward_bam(tmp_path / order / "reads.bam", genome, 5, order)
        words = ["--reference", genome, "--improper-pairs", "--method", method, "--threads", threads]
        results = run_tool("pool-frequency", bam, *words)
        assert results.summary["headline"]["reads"] == int(pysam.view("-c", str(bam)))
        return (results.folder / "frequencies.tsv").read_text()

    expected = run("position", 1)
    monkeypatch.setattr(windows, "_WIDTHS", (37, 37))
    assert run("random", 2) == expected
    assert expected.count("\n") > 10


def test_a_position_counts_once_for_overlapping_mates(run_tool, tmp_path):
    study = simulate(tmp_path, frequencies=[0.3], length=1500, insert_size=(130, 10), duplicate_share=0)
    table = run_tool("pool-frequency", *study.arguments, "--min-base-quality", 1)["frequencies"]
    with pysam.AlignmentFile(study.files[0]) as file:
        reads = list(file)
    fragments = [
        len({r.query_name for r in reads if r.reference_start < pos <= r.reference_end}) for pos in table.pos
    ]
    assert table.depth.tolist() == fragments


def test_the_vcf_passes_bcftools_and_agrees_with_the_table(test_data, installed, run_tool):
    fasta = test_data / "pool-reference.fa"
    results = run_tool("pool-frequency", *sorted(test_data.glob("pool-c*1.bam")), "--reference", fasta)
    vcf, table = results.folder / "frequencies.vcf.gz", results["frequencies"]
    copy = results.folder / "genome.fa"
    copy.write_bytes(fasta.read_bytes())
    checked = subprocess.run(
        [installed("bcftools"), "norm", "-f", copy, "-c", "e", "-r", "chr1", vcf],
        capture_output=True,
        text=True,
        check=True,
    )
    assert "[W::" not in checked.stderr
    with pysam.VariantFile(vcf) as file:
        rows = [
            (record.pos, record.ref, alt, name, own["DP"], own["AD"][0], own["AD"][number])
            for record in file
            for number, alt in enumerate(record.alts, 1)
            for name, own in record.samples.items()
        ]
    columns = ["pos", "ref", "alt", "pool", "depth", "ref_count", "alt_count"]
    assert rows == list(table[columns].itertuples(index=False, name=None))
