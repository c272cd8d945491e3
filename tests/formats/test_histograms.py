"""Other programs' tables. `reports/` holds what Picard, samtools, bedtools and Jellyfish say of pilot.bam."""

import gzip
from pathlib import Path

import pytest

from seqsure.errors import DataError
from seqsure.formats.histograms import read_counts
from seqsure.formats.plate import read_plate

REPORTS = Path(__file__).parent / "reports"


@pytest.fixture
def read(tmp_path):
    def read_text(text):
        (tmp_path / "x.dat").write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_counts(tmp_path / "x.dat", "x")

    return read_text


@pytest.mark.parametrize(
    "text",
    [
        "1\t1000000\n2\t12\n5\t1\n",
        "\ufeffMy pilot\r\n\r\nCount;Items\r\n1;1e6\r\n2;12.0\r\n;\r\n5;1\r\n",
        '"j","n"\n"5","1"\n"1","1,000,000"\n"2","12"\n"3","0"',
        "# made by hand\n  1   1000000\n  2   12\n  5   1\n",
        "count,items,share,remark\n1,1000000,1,most\n2,12,0.00001,\n3,0,0.0,\n5,1,1e-6,odd\n",
        gzip.compress(b"1 1000000\n2 12\n5 1\n"),
    ],
)
def test_a_histogram_as_people_save_it(read, text):
    assert read(text).items.as_dict() == {1: 1_000_000, 2: 12, 5: 1}


def test_lists_of_counts(read):
    assert read("3\n1\n1\n").items.as_dict() == {1: 2, 3: 1}
    genes = read("gene\tcount\nA\t3\nB\t0\nC\t1\n__no_feature\t99\nTotal\t103\n")
    assert (genes.items.as_dict(), genes.genome_size) == ({1: 1, 3: 1}, 3)


@pytest.mark.parametrize(
    "text",
    [
        "c\t0\t2\t0\nc\t2\t6\t1\nc\t6\t9\t2\n",
        "".join(f"c\t{place}\t{depth}\n" for place, depth in enumerate("001111222", 1)),
    ],
)
def test_depths_along_the_genome(read, text):
    counts = read(text)
    assert (counts.depth.as_dict(), counts.genome_size) == ({1: 4, 2: 3}, 9)


def test_bed_reads_are_left_to_be_measured(read):
    assert read("c\t100\t200\ta\t0\t+\nc\t150\t250\tb\t0\t-\n") is None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1\t10\n1\t5\n", "line 2: repeats the count 1"),
        ("1\t10\n2\t-5\n", "line 2: the number of items must be a whole number"),
        ("1\t10\n2\t0.5\n", "line 2: the number of items must be a whole number"),
        ("1\t10\n2\t5\n3\n", "line 3: has 1 cells"),
        ("900 1\n70 2\n8 3\n", "columns swapped"),
        ("#N/A\t900\n2\t70\n3\t8\n", "line 1: the count must be a number"),
        ("1\t900\t900\n2\t70\t970\n3\t8\t978\n4\t1\t979\n", "several columns of whole numbers"),
        ("0\t10\n", "no item with a count above zero"),
        ("1000000000\t1e12\n", "beyond any sequencing run"),
        ("just words\n", "not a table that seqsure knows"),
        ("chr1\t0\t6\t10\t0.6\nchr1\t1\t4\t10\t0.4\n", "cut short"),
    ],
)
def test_faults_are_named(read, text, message):
    with pytest.raises(DataError, match=message):
        read(text)


def test_picard_duplication_metrics():
    counts = read_counts(REPORTS / "picard-duplicates.txt", "x")
    assert counts.copies.as_dict() == {1: 6105, 2: 61}  # 27 more pairs of copies were optical
    assert (counts.fragments, counts.effort.size, counts.effort.unit) == (6254, 6449, "read pairs")


def test_picard_without_its_sets_gives_a_rate(read):
    copies = read((REPORTS / "picard-duplicates.txt").read_text().partition("## HISTOGRAM")[0]).copies
    assert (copies.distinct, copies.duplicates) == (6166, 61)


def test_picard_wgs_metrics(read):
    text = (REPORTS / "picard-wgs.txt").read_text()
    counts = read(text)
    assert (counts.genome_size, counts.depth.exactly(2), counts.duplicate_share) == (2e6, 192_234, 0.014044)
    assert counts.effort.bases == pytest.approx(2 * 6254 * 100, rel=0.01)
    with pytest.raises(DataError, match="cut short"):
        read(text[: text.index("\n3\t")])


def test_samtools_and_bedtools_agree():
    samtools, bedtools = (
        read_counts(REPORTS / name, "x") for name in ("samtools-stats.txt", "genomecov.txt")
    )
    assert samtools.depth == bedtools.depth
    assert (bedtools.genome_size, samtools.effort.size) == (2_000_000, 6449)


def test_a_bedtools_histogram_from_a_spreadsheet_is_not_taken_for_reads(read):
    counts = read(
        "genome\t0\t6,000\t10,000\t0.6\ngenome\t1\t4,000\t10,000\t0.4\nTotal\t1\t10,000\t20,000\t1\n"
    )
    assert (counts.depth.as_dict(), counts.genome_size) == ({1: 4000}, 10_000)


def test_jellyfish():
    assert read_counts(REPORTS / "jellyfish.txt", "x").items.exactly(2) == 138_693


def test_a_plate_sheet_as_typed(tmp_path):
    (tmp_path / "a.bam").touch()
    (tmp_path / "plate.csv").write_text(
        "Plate 7\n\nSample Name;BAM;Depth;Fraction;Mean depth;Well\n"
        "A1;a.bam;8;90%;;A1\nB1;;;0,5;;B1\nC1;;;;30;C1\n"
    )
    wells, ignored = read_plate(tmp_path / "plate.csv")
    assert [well.goal for well in wells] == [
        {"min_depth": 8, "fraction": 0.9},
        {"fraction": 0.5},
        {"mean_depth": 30},
    ]
    assert (wells[0].file, ignored) == (tmp_path / "a.bam", ["well"])


@pytest.mark.parametrize(
    ("rows", "message"),
    [("a,8,\nA,9,", "line 3: each row needs a sample name"), ("a,8,30", "two goals"), ("a,0,", "above 0")],
)
def test_a_faulty_plate_sheet(tmp_path, rows, message):
    (tmp_path / "plate.csv").write_text(f"sample,min_depth,mean_depth\n{rows}\n")
    with pytest.raises(DataError, match=message):
        read_plate(tmp_path / "plate.csv")
