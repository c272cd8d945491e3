"""`pool-frequency` on files as people have them."""

import gzip
import shutil

import pysam
import pytest

from seqsure.errors import DataError, UsageError
from tests.pool.simulated import simulate

BASES = "ACGTTGCATCAGGATCCTAGCTTACGGAATCGCTAGTCAGTTGACCATGCAAGTCTGACGT" * 4


@pytest.fixture
def example(test_data):
    return [test_data / "pool-case1.bam", "--reference", test_data / "pool-reference.fa"]


@pytest.fixture
def tiny(tmp_path):
    """Writes reads of 60 bases, each given as (start, flag, {position: base}), and returns the arguments."""
    (tmp_path / "tiny.fa").write_text(f">+chr\n{BASES}\n")

    def write(reads, name="tiny", qualities="I" * 60):
        lines = [f"@SQ\tSN:+chr\tLN:{len(BASES)}\n"]
        for number, (start, flag, changes) in enumerate(reads):
            bases = "".join(changes.get(at, BASES[at - 1]) for at in range(start, start + 60))
            lines.append(f"r{number}\t{flag}\t+chr\t{start}\t60\t60M\t*\t0\t0\t{bases}\t{qualities}\n")
        (tmp_path / f"{name}.sam").write_text("".join(lines))
        return [tmp_path / f"{name}.sam", "--reference", tmp_path / "tiny.fa"]

    return write


def both_strands(changes):
    return [(start, flag, changes(start, flag)) for start in range(1, 61) for flag in (0, 16)]


@pytest.mark.parametrize("qualities", ["I" * 60, "*"])
def test_a_site_with_three_alleles(qualities, tiny, run_tool):
    words = tiny(both_strands(lambda start, _: {60: "GAAT"[start % 4]}), qualities=qualities)
    table = run_tool("pool-frequency", *words)["frequencies"]
    assert table[["pos", "ref", "alt", "ref_count", "alt_count"]].values.tolist() == [
        [60, "G", "A", 30, 60],
        [60, "G", "T", 30, 30],
    ]
    assert table.frequency.tolist() == pytest.approx([0.5, 0.25], abs=0.002)
    assert set(table.chrom) == {"'+chr"}


def test_an_allele_on_one_strand_is_marked(tiny, run_tool):
    words = tiny(both_strands(lambda start, flag: {60: "A"} if flag and start % 2 else {}))
    assert run_tool("pool-frequency", *words)["frequencies"]["filter"].tolist() == ["StrandBias"]


def test_a_pool_with_no_reads_at_a_site_is_missing(tiny, run_tool):
    elsewhere = tiny([(150, 0, {})], "elsewhere")[0]
    results = run_tool("pool-frequency", elsewhere, *tiny(both_strands(lambda *_: {60: "A"})))
    assert results["frequencies"].frequency.isna().tolist() == [True, False]
    assert b"\t.:0:.:.\t" in gzip.decompress((results.folder / "frequencies.vcf.gz").read_bytes())


def test_every_read_is_accounted_for(tiny, run_tool):
    words = tiny([(1, flag, {}) for flag in (0, 0, 4, 256, 512, 1024, 1)])
    summary = run_tool("pool-frequency", *words, "--method", "raw").summary
    assert (summary["headline"]["reads"], summary["headline"]["reads_used"]) == (7, 2)
    reasons = {"unmapped", "secondary", "failed_quality_control", "flagged_duplicate", "improper_pair"}
    assert {reason for reason, count in summary["left_out"].items() if count == 1} == reasons


def test_sites_beside_an_indel_or_far_too_deep_are_marked(tmp_path, run_tool):
    study = simulate(tmp_path, frequencies=[0.4], length=8000, spacing=4, indel_every=100, duplicate_share=0)
    with (
        pysam.AlignmentFile(study.files[0]) as file,
        pysam.AlignmentFile(tmp_path / "deep.bam", "wb", template=file) as deep,
    ):
        for read in file:
            name = read.query_name
            for copy in range(8 if 4200 < read.reference_start < 4300 else 1):
                read.query_name = f"{name}-{copy}"
                deep.write(read)
    marks = run_tool("pool-frequency", tmp_path / "deep.bam", *study.arguments[1:])["frequencies"].set_index(
        "pos"
    )["filter"]
    indel = study.genome.positions[100] + 1
    assert [marks[at] for at in (indel - 4, indel - 12, 4301)] == ["NearIndel", "PASS", "ExtremeDepth"]


def test_a_pool_in_two_files_equals_it_in_one(example, run_tool, tmp_path):
    halves = [tmp_path / "lane1.bam", tmp_path / "lane2.bam"]
    for odd, half in enumerate(halves):
        with pysam.AlignmentFile(example[0]) as file, pysam.AlignmentFile(half, "wb", template=file) as out:
            for read in file:
                if int(read.query_name[4:]) % 2 == odd:
                    out.write(read)
    (tmp_path / "sheet.csv").write_text(
        "Pool;Size;File\npool-case1;25;C:\\data\\lane1.bam\npool-case1;;lane2.bam\n"
    )
    expected = run_tool("pool-frequency", *example, "--pool-size", 25)["frequencies"]
    for naming in (
        ["--samples", tmp_path / "sheet.csv"],
        ["--pool-names", "pool-case1,pool-case1", "--pool-size", 25],
    ):
        assert run_tool("pool-frequency", *halves, *example[1:], *naming)["frequencies"].equals(expected)


def test_cram_name_order_and_a_masked_gzipped_reference_change_nothing(example, run_tool, tmp_path):
    expected, fasta = run_tool("pool-frequency", *example)["frequencies"], shutil.copy(example[2], tmp_path)
    masked = tmp_path / "reference.dat"
    masked.write_bytes(gzip.compress(example[2].read_bytes().lower().replace(b">chr1", b">1")))
    cram, by_name = tmp_path / "pool-case1.cram", tmp_path / "pool-case1.dat"
    pysam.view("-C", "-T", str(fasta), "-o", str(cram), str(example[0]), catch_stdout=False)
    pysam.sort("-n", "-O", "bam", "-o", str(by_name), str(example[0]))
    assert run_tool("pool-frequency", cram, "--reference", fasta)["frequencies"].equals(expected)
    assert run_tool("pool-frequency", by_name, "--reference", masked)["frequencies"].equals(expected)


def test_the_wide_layout_has_the_same_numbers(example, test_data, run_tool):
    words = [test_data / "pool-control1.bam", *example]
    long, wide = (
        run_tool("pool-frequency", *words, "--layout", own)["frequencies"] for own in ("long", "wide")
    )
    assert wide["pool-case1"].tolist() == long.frequency[long.pool == "pool-case1"].tolist()


@pytest.mark.parametrize("options", [["--sync"], ["--method", "raw"], ["--regions", "targets.bed"]])
def test_shards_join_into_the_results_of_one_run(
    options, example, test_data, run_tool, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "targets.bed").write_text("chr1\t500\t900\nchr1\t1000\t1400\n")
    words = [test_data / "pool-barcoded.bam", *example]
    words += ["--profile", run_tool("pool-bias", *words).folder / "profile.json", *options]
    shards = sorted(run_tool("split-genome", example[0], "--shards", 3).folder.glob("shard-*.bed"))
    joined = run_tool(
        "join-shards", *(run_tool("pool-frequency", *words, "--shard", own).folder for own in shards)
    )
    whole = run_tool("pool-frequency", *words)
    assert joined.summary["files"] == whole.summary["files"]
    assert joined["frequencies"].equals(whole["frequencies"])
    for path in whole.folder.glob("*.gz"):
        assert gzip.decompress(path.read_bytes()) == gzip.decompress((joined.folder / path.name).read_bytes())
    for part in ("answer", "notes", "headline", "fitted", "left_out"):
        assert joined.summary[part] == whole.summary[part]


def test_a_reference_of_the_right_length_but_other_bases_is_refused(example, run_tool, tmp_path):
    letters = "".join(example[2].read_text().split()[1:])
    (tmp_path / "other.fa").write_text(f">chr1\n{letters[::-1]}\n")
    with pytest.raises(DataError, match="give the reference that the reads were aligned to"):
        run_tool("pool-frequency", example[0], "--reference", tmp_path / "other.fa")


@pytest.mark.parametrize(
    ("words", "error", "complaint"),
    [
        (["--min-mapq", 61], DataError, "below --min-mapq"),
        (["--min-base-quality", 90], DataError, "below --min-base-quality"),
        (["--pool-size", "5,6"], UsageError, "2 values for 1 pool"),
        (["--barcodes", "use", "--pool-size", 25], UsageError, "its size is 25"),
        (["pool-case1.bam"], UsageError, "given twice"),
        (["--samples", "pool-samples.tsv"], DataError, "names pool-case2, .* not found"),
        (["--profile", "pool-samples.tsv"], DataError, "not a whole profile"),
    ],
)
def test_mistakes_are_named(words, error, complaint, example, test_data, run_tool, monkeypatch):
    monkeypatch.chdir(test_data)
    with pytest.raises(error, match=complaint):
        run_tool("pool-frequency", *example, *words)
