import gzip
from pathlib import Path

import openpyxl
import pytest

from seqsure.errors import DataError
from seqsure.formats.bed import read_bed, read_targets
from seqsure.formats.sheets import Row, read_sheet
from seqsure.genome.contigs import Contigs

COLUMNS = ["pool", "size", "group"]
CLEAN = "pool\tsize\tgroup\nA\t12\tcase\nB\t1200\tcontrol\n"


def values(path):
    return [
        (entry.values["pool"], entry.count("size"), entry.values["group"])
        for entry in read_sheet(path, COLUMNS)
    ]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("\t", ","),
        CLEAN.replace("\t", " ; "),
        CLEAN.replace("\t", "   "),
        CLEAN.replace("A\t12\t", "A 12  "),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\t\n\t\t\n\n"),
        "Pools, by size; March\n\n" + CLEAN,
        "Pool sheet\n" + CLEAN.replace("\t", " "),
        "#" + CLEAN + "# the end\n",
        CLEAN.partition("\n")[2],
        '"GROUP","Pool ",Size\n"case","A","12.0"\ncontrol,B,"1,200"',
        CLEAN.replace("1200", "1.2e3"),
    ],
)
def test_a_sheet_as_people_save_it(tmp_path, text):
    (tmp_path / "sheet").write_bytes(text.encode())
    assert values(tmp_path / "sheet") == [("A", 12, "case"), ("B", 1200, "control")]


def test_gzip_and_workbooks_under_any_name(tmp_path):
    (tmp_path / "a.dat").write_bytes(gzip.compress(CLEAN.encode()))
    book = openpyxl.Workbook()
    for row in (["My pools"], [], COLUMNS, ["A", 12, "case"], ["B", 1200.0, "control"]):
        book.active.append([None, *row] if row else row)
    book.save(tmp_path / "b.dat")
    assert (
        values(tmp_path / "a.dat")
        == values(tmp_path / "b.dat")
        == [("A", 12, "case"), ("B", 1200, "control")]
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("1200", "1.200").encode(), "line 3: size '1.200' could be a fraction or thousands"),
        (CLEAN.replace("1200", "many").encode(), "line 3: size must be a number, not 'many'"),
        (CLEAN.replace("1200", "-3").encode(), "whole number"),
        (CLEAN.replace("group", "Size").encode(), "two columns mean 'size'"),
        (CLEAN.replace("case", "case\tmore").encode(), "line 2: has 4 cells"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (gzip.compress(CLEAN.encode())[:-9], "cut short"),
        (b"pool size\n", "has no rows"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, content, message):
    (tmp_path / "sheet").write_bytes(content)
    with pytest.raises(DataError, match=message):
        values(tmp_path / "sheet")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0,5", 0.5),
        ("0,125", 0.125),
        ("1.250", 1.25),
        ("1,250,000", 1.25e6),
        ("1.250.000", 1.25e6),
        ("1 250", 1250),
        ("-2E-3", -0.002),
    ],
)
def test_numbers(text, value):
    assert Row(Path(), 1, []).number(text, "x") == value


@pytest.mark.parametrize(
    "text",
    [
        "chr1\t10\t20\nchr1\t15\t30\tname\nchrX\t0\t5\n",
        'browser position chr1:1-9\ntrack name="a, b"\nChrom,Start,End\n1,15,30\nchrx,0,5\nCHR1,1e1,20.0\n',
    ],
)
def test_bed(tmp_path, text):
    (tmp_path / "x.bed").write_text(text)
    regions = read_bed(tmp_path / "x.bed")
    assert (list(regions.on("1")), list(regions.on("chrX")), list(regions.on("2"))) == (
        [(10, 30)],
        [(0, 5)],
        [],
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("chr1\t1\t5\nchr1\t9\t5\n", "line 2: the region ends"),
        ("chr1\t1\t5\nchr1\t9\n", "line 2: a region needs"),
        ("chr1\t1\tfive\nchr1\t9\t20\n", "line 1: the end must be a number"),
        ("chr1\tNA\t5\nchr1\t9\t20\n", "line 1: the start must be a whole number"),
        ("chrom\tstart\tend\n", "holds no regions"),
        ("chr2\t1\t5\n", "is it for another genome"),
        (">chr1\nACGT\n", "is FASTA"),
    ],
)
def test_a_wrong_bed_is_named(tmp_path, text, message):
    (tmp_path / "x.bed").write_text(text)
    with pytest.raises(DataError, match=message):
        read_targets(Contigs(("chr1",), (100,)), tmp_path / "x.bed", None)
