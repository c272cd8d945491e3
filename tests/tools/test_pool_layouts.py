"""`pool-frequency` on unusual genomes and alignments."""

import gzip
import random

import pysam
import pytest

from seqsure.errors import DataError, UsageError
from seqsure.simulate.pool_examples import GROUPS

BASES = "".join(random.Random(1).choices("ACGT", k=150_000))


def changed(position):
    """The genome with another base at a 0-based position."""
    return BASES[:position] + "CGTA"["ACGT".index(BASES[position])] + BASES[position + 1 :]


def write(folder, contigs, records, name="pool"):
    """Each record is (name, flag, contig, 0-based position, CIGAR, the mate's position or None, bases)."""
    (folder / "genome.fa").write_text("".join(f">{contig}\n{bases}\n" for contig, bases in contigs.items()))
    lines = [f"@SQ\tSN:{contig}\tLN:{len(bases)}\n" for contig, bases in contigs.items()]
    for read, flag, contig, position, cigar, mate, bases in records:
        mate = "*\t0" if mate is None else f"=\t{mate + 1}"
        lines.append(f"{read}\t{flag}\t{contig}\t{position + 1}\t60\t{cigar}\t{mate}\t0\t{bases}\t*\n")
    (folder / f"{name}.sam").write_text("".join(lines))
    return [folder / f"{name}.sam", "--reference", folder / "genome.fa"]


def rows(results, *columns):
    return results["frequencies"][list(columns)].values.tolist()


def test_a_hundred_thousand_contigs_keep_the_files_order(tmp_path, run_tool):
    contigs = {f"scaffold_{number}": BASES[:50] for number in range(100_000)}
    used = ["scaffold_9", "scaffold_10", "scaffold_99999"]
    records = [
        (f"{contig}-{n}", 0, contig, n, f"{50 - n}M", None, changed(49)[n:50])
        for contig in used
        for n in range(9)
    ]
    results = run_tool("pool-frequency", *write(tmp_path, contigs, records))
    assert rows(results, "chrom", "pos", "alt_count") == [[contig, 50, 9] for contig in used]


def test_spliced_mates_that_overlap_count_once_and_introns_not_at_all(tmp_path, run_tool):
    genome, records = changed(9020), []
    for n in range(10):
        records.append(
            (
                f"r{n}",
                99,
                "chr1",
                100 + n,
                f"{50 - n}M8850N50M",
                120,
                genome[100 + n : 150] + genome[9000:9050],
            )
        )
        records.append(
            (f"r{n}", 147, "chr1", 120, "30M8850N70M", 100 + n, genome[120:150] + genome[9000:9070])
        )
    results = run_tool("pool-frequency", *write(tmp_path, {"chr1": BASES}, records))
    assert rows(results, "pos", "depth", "effective_depth") == [[9021, 10, 10]]
    assert results.summary["headline"]["positions"] == 120


def test_long_reads_with_more_operations_than_bam_can_hold(tmp_path, run_tool):
    genome = changed(139_000)
    records = [(f"r{n}", 0, "chr1", n, "2=2M" * 35_000, None, genome[n : n + 140_000]) for n in range(6)]
    sam, *words = write(tmp_path, {"chr1": BASES}, records)
    pysam.view("-b", "-o", str(tmp_path / "pool.bam"), str(sam), catch_stdout=False)
    assert rows(run_tool("pool-frequency", tmp_path / "pool.bam", *words), "pos", "alt_count") == [
        [139_001, 6]
    ]


def test_bases_written_as_equals_signs_and_a_reference_n(tmp_path, run_tool):
    reference = BASES[:30] + "N" + BASES[31:100]
    records = [
        (
            f"r{n}",
            0,
            "chr1",
            n,
            "60M",
            None,
            ("=" * 30 + "AC"[n % 2] + "=" * 9 + changed(40)[40] * (n < 10) + "=" * 60)[n : n + 60],
        )
        for n in range(20)
    ]
    results = run_tool("pool-frequency", *write(tmp_path, {"chr1": reference}, records), "--sync")
    assert rows(results, "pos", "ref", "alt", "ref_count", "alt_count") == [
        [31, "N", "A", 0, 10],
        [31, "N", "C", 0, 10],
        [41, BASES[40], changed(40)[40], 10, 10],
    ]
    first = gzip.decompress((results.folder / "counts.sync.gz").read_bytes()).split()[3].split(b":")
    assert first["ATCG".index(BASES[0])] == b"1"


@pytest.mark.parametrize("tool", ["pool-frequency", "pool-bias"])
def test_a_header_with_no_reads_is_refused(tool, tmp_path, run_tool):
    with pytest.raises(DataError, match="no reads can be used: there are none"):
        run_tool(tool, *write(tmp_path, {"chr1": BASES}, []))


def test_too_many_files_are_refused_at_once(test_data, run_tool):
    files = [test_data / f"{name}.bam" for name in GROUPS] * 84
    with pytest.raises(UsageError, match="1 to 500 alignment files"):
        run_tool("pool-frequency", *files, "--reference", test_data / "pool-reference.fa")
