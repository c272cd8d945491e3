"""Our BAM decoding and index lookup against pysam's, record by record."""

import os
import random
import shutil
import socket
import subprocess
import sys
from itertools import pairwise

import numpy as np
import pysam
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seqsure.errors import DataError
from seqsure.formats.alignments import AlignmentFile, NotSortedError
from seqsure.formats.bgzf import END_MARKER, write_bgzf
from seqsure.formats.fasta import Reference
from seqsure.genome.contigs import Contigs
from seqsure.genome.intervals import Intervals
from seqsure.genome.reads import BASE_LETTERS
from seqsure.simulate.library import Library
from tests.sam import CONTIGS, clips, random_records, write_records, write_sam


def ours(path, within=None, reference=None, threads=2, **options):
    with AlignmentFile(path, reference, threads) as file:
        return [unpack(batch.data, read) for batch in file.batches(within, **options) for read in batch.reads]


def unpack(data, read):
    def part(start, length):
        return data[read[start] :][:length].tobytes()

    length = int(read["length"])
    letters = "".join(
        BASE_LETTERS[byte >> 4] + BASE_LETTERS[byte & 15] for byte in part("bases", (length + 1) // 2)
    )
    cigar = [(word & 15, word >> 4) for word in np.frombuffer(part("cigar", 4 * read["operations"]), "<u4")]
    fixed = ("flag", "contig", "position", "mapq", "mate_contig", "mate_position", "template_length")
    extent = (
        () if read["flag"] & 4 else (read["end"], read["left_clip"], read["right_clip"], read["sequenced"])
    )
    name = part("name", read["name_length"]).decode()
    return name, *(read[field] for field in fixed), cigar, letters[:length], part("qualities", length), extent


def pysams(reads):
    return [
        (
            *(read.query_name, read.flag, read.reference_id, read.reference_start, read.mapping_quality),
            *(
                read.next_reference_id,
                read.next_reference_start,
                read.template_length,
                read.cigartuples or [],
            ),
            read.query_sequence or "",
            bytes(read.query_qualities or [255] * read.query_length),
            () if read.is_unmapped else (read.reference_end, *clips(read), read.infer_read_length()),
        )
        for read in reads
    ]


def reblock(path, seed):
    """Cut the file into blocks at random, as writers other than htslib do, in the middle of records."""
    rng, content = random.Random(seed), pysam.BGZFile(str(path)).read()
    cuts = sorted({0, len(content), *(rng.randrange(len(content)) for _ in range(60))})
    write_bgzf(path, (content[start:end] for start, end in pairwise(cuts)))


@given(seed=st.integers(0, 10**6), long=st.booleans(), chunk_size=st.sampled_from([1, 5000, 1 << 20]))
def test_records_equal_pysams(tmp_path_factory, seed, long, chunk_size):
    path = write_records(tmp_path_factory.mktemp("bam") / "x.bam", *random_records(seed, 30, long), "random")
    reblock(path, seed)
    assert ours(path, chunk_size=chunk_size, threads=1 + seed % 3) == pysams(pysam.AlignmentFile(path))


def test_sam_under_any_name(tmp_path):
    path = write_records(tmp_path / "x.sam", *random_records(1)).rename(tmp_path / "dataset.dat")
    assert ours(path) == pysams(pysam.AlignmentFile(path))


def test_more_operations_than_a_record_can_list(tmp_path):
    header, _ = random_records(0, 0)
    line = f"long\t0\tchr1\t5\t60\t{'2M1D' * 40_000}3M\t*\t0\t0\t{'A' * 80_003}\t*\tNM:i:1"
    path = write_records(tmp_path / "x.bam", header, [pysam.AlignedSegment.fromstring(line, header)])
    (read,) = ours(path, chunk_size=1)
    assert (len(read[8]), read[-1][0]) == (80_001, 4 + 120_003)


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """Large enough for the index to have several levels, with an empty contig and one past 512 Mb."""
    path = tmp_path_factory.mktemp("large") / "x.bam"
    contigs = Contigs(("a", "tiny", "b", "c"), (900_000, 10, 100_000, 2_000_000))
    Library(contigs=contigs, unevenness=2, lost_share=0.5, unmapped_share=0.01, clipped_share=0.3).write(
        path, 40_000
    )
    return path, contigs


@pytest.mark.parametrize("index", [[], ["-c"], ["-c", "-m", "10"]])
def test_regions_equal_pysams(large, tmp_path, index):
    path, contigs = shutil.copy(large[0], tmp_path / "x.bam"), large[1]
    pysam.index(*index, str(path))
    rng = random.Random(1)
    with AlignmentFile(path) as file, pysam.AlignmentFile(path) as theirs:
        assert file.index
        for _ in range(60):
            contig = rng.randrange(4)
            start = rng.randrange(contigs.lengths[contig])
            end = min(start + rng.choice([1, 300, 70_000]), contigs.lengths[contig])
            within = Intervals.merged([contigs.offsets[contig] + start], [contigs.offsets[contig] + end])
            found = [
                place for batch in file.batches(within, chunk_size=1) for place in batch.reads["position"]
            ]
            assert found == [read.reference_start for read in theirs.fetch(contigs.names[contig], start, end)]
        assert sum(map(len, file.unplaced())) == theirs.nocoordinate > 0
        assert file.index.extents(Intervals.merged([500_000], [500_100])).size >> 16 < path.stat().st_size / 5


@pytest.mark.parametrize("seed", range(8))
def test_many_regions_give_each_record_once_with_or_without_an_index(tmp_path, seed):
    path = write_records(tmp_path / "x.bam", *random_records(seed, 80, long=True))
    reblock(path, seed)
    pysam.index(str(path))
    regions = [("chr1", 100, 230), ("chr1", 260, 270), ("chr1", 1 << 20, 1_060_000), ("chr2", 39_990, 40_000)]
    within = Intervals.merged(
        *np.array([np.add(ends, (name == "chr2") * CONTIGS["chr1"]) for name, *ends in regions]).T
    )
    wanted = [
        read
        for read in pysam.AlignmentFile(path)
        if any(
            read.reference_name == name
            and read.reference_start < end
            and (read.reference_end or read.reference_start + 1) > start
            for name, start, end in regions
        )
    ]
    assert ours(path, within) == pysams(wanted)
    (tmp_path / "x.bam.bai").unlink()
    assert ours(path, within) == pysams(wanted)


def test_another_files_index_is_ignored(tmp_path):
    path = write_records(tmp_path / "x.bam", *random_records(1))
    within = Intervals.merged([0], [2_500_000])
    expected = ours(path, within)
    write_records(tmp_path / "other.bam", *random_records(2, 30))
    shutil.copy(tmp_path / "other.bam.bai", tmp_path / "x.bam.bai")
    assert ours(path, within) == expected


def test_a_chromosome_over_512_mb(tmp_path):
    sam = write_sam(
        tmp_path / "x.sam", "b 0 big 2000000000 50M", "a 0 big 5 50M", contigs={"big": 2_100_000_000}
    )
    with AlignmentFile(sam) as file:
        file.ensure_index()
        (batch,) = file.batches(Intervals.merged([1_999_999_000], [2_000_000_001]))
        assert file.index
    assert batch.reads["position"].tolist() == [1_999_999_999]


@pytest.mark.parametrize("name", ["x.bam", "x.sam"])
def test_a_file_out_of_order_is_noticed_and_sorted(tmp_path, name):
    header, records = random_records(3)
    with AlignmentFile(write_records(tmp_path / name, header, records, "random")) as file:
        with pytest.raises(NotSortedError):
            list(file.batches(in_order=True))
        file.ensure_index()
        assert sum(map(len, file.batches(in_order=True))) == len(records)


@pytest.fixture
def cram(large, tmp_path):
    fasta, contigs = tmp_path / "genome.fa", large[1]
    fasta.write_text(
        "".join(
            f">{n}\n{'ACGTT' * (size // 5)}\n" for n, size in zip(contigs.names, contigs.lengths, strict=True)
        )
    )
    path = tmp_path / "x.cram"
    pysam.view(
        "-C",
        "-s",
        "0.05",
        "-T",
        str(fasta),
        "--write-index",
        "-o",
        str(path),
        str(large[0]),
        catch_stdout=False,
    )
    return path, fasta.rename(tmp_path / "moved.fa")


def test_cram_whole_and_by_region(cram):
    path, fasta = cram
    with Reference(fasta) as reference, pysam.AlignmentFile(path, reference_filename=str(fasta)) as theirs:
        assert ours(path, reference=reference) == pysams(theirs)
        assert ours(path, Intervals.merged([1000], [400_000]), reference) == pysams(
            theirs.fetch("a", 1000, 400_000)
        )
        with AlignmentFile(path, reference) as file:
            assert sum(map(len, file.unplaced())) == len(list(theirs.fetch("*"))) > 0


def test_a_crams_reference_is_never_downloaded(cram, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as server:
        monkeypatch.setenv("REF_PATH", f"http://127.0.0.1:{server.getsockname()[1]}/%s")
        with pytest.raises(DataError, match="give it as --reference"):
            ours(cram[0])
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_cram_with_the_wrong_reference(cram):
    path, fasta = cram
    fasta.write_text(fasta.read_text().replace("ACGTT", "ACGTA"))
    with (
        Reference(fasta) as reference,
        pytest.raises(DataError, match="FASTA file that its reads were aligned to"),
    ):
        ours(path, reference=reference)


@pytest.mark.parametrize("missing", [1, 38, 5000])
def test_a_cram_cut_short(cram, missing):
    path = cram[0]
    path.write_bytes(path.read_bytes()[:-missing])
    with pytest.raises(DataError, match="cut short"):
        ours(path, with_bases=False)


def test_a_bam_cut_or_changed_at_any_byte_is_an_error_or_unharmed(tmp_path):
    path = write_records(tmp_path / "x.bam", *random_records(4, 12), "name")
    whole, expected = path.read_bytes(), ours(path)
    for at in [*range(0, len(whole), 7), len(whole) - len(END_MARKER)]:
        path.write_bytes(whole[:at])
        with pytest.raises(DataError):
            ours(path)
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :])
        try:
            assert ours(path) == expected  # a gzip header's date, say
        except DataError:
            continue


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("@r1\nACGT\n+\nIIII\n", "is FASTQ.*align the reads first"),
        ("@HD\tVN:1.6\nr\t4\t*\t0\t0\t*\t*\t0\t0\tA\tI\n", "names no contigs"),
        ("@SQ\tSN:c\tLN:9\nr\t0\tother\t1\t9\t1M\t*\t0\t0\tA\tI\n", "unrecognized reference name"),
        ("@SQ\tSN:c\tLN:9\nr\t0\tc\t1\t9\t1M\t*\t0\t0\tA\tI\nr\t0\tc\t1\t9\t2M\t*\t0\t0\tAC\tI", "cut short"),
        ("", "is empty"),
    ],
)
def test_wrong_input_is_named(tmp_path, content, message):
    (tmp_path / "x").write_text(content)
    with pytest.raises(DataError, match=message):
        ours(tmp_path / "x")


def test_kernels_stay_in_bounds_on_damaged_records(tmp_path):
    environment = os.environ | {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(tmp_path)}
    command = [sys.executable, "-m", "tests.formats.fuzz_alignments", "400"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert all(int(count) > 20 for count in done.stdout.split()), "both outcomes should be common"
