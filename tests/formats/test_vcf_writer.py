import numpy as np
import pysam
import pytest

from seqsure.formats.numbers import format_numbers
from seqsure.formats.vcf_header import definition, header_text
from seqsure.formats.vcf_writer import VcfLines, writing_vcf
from seqsure.genome.strings import Strings

DEPTH = definition("FORMAT", "DP", 'Reads "in all"\n', 1, "Integer")


def write(path, positions, samples=("a", "b"), contig="chr1", threads=1):
    with writing_vcf(path, header_text({contig: 2**30}, [DEPTH], samples), threads) as append:
        for part in np.array_split(positions, 7):
            name, ref, alt = (Strings.of([text] * len(part)) for text in (contig, "A", "C"))
            depths = format_numbers((part[:, None] + np.arange(len(samples))).ravel())
            append(VcfLines(name, part, ref, alt, format="DP", samples=depths))
    return path


@pytest.mark.parametrize(("start", "index"), [(0, "tbi"), (600_000_000, "csi")])
def test_records_are_found_through_the_index(tmp_path, start, index):
    path = write(tmp_path / "a.vcf.gz", start + np.arange(50_000))
    assert (tmp_path / f"a.vcf.gz.{index}").exists()
    with pysam.VariantFile(path) as file:
        (record,) = file.fetch("chr1", start + 40_000, start + 40_001)
        assert [sample["DP"] - start for sample in record.samples.values()] == [40_000, 40_001]
    assert (
        write(tmp_path / "b.vcf.gz", start + np.arange(50_000), threads=3).read_bytes() == path.read_bytes()
    )


def test_names_stay_text(tmp_path):
    path = write(tmp_path / "a.vcf.gz", np.arange(3), ["a\tb\n##c", "<d>"], contig="odd,name>")
    with pysam.VariantFile(path) as file:
        assert list(file.header.samples) == ["a b ##c", "<d>"]
        assert [record.chrom for record in file] == ["odd,name>"] * 3


def test_a_file_with_no_records_is_valid(tmp_path):
    with pysam.VariantFile(write(tmp_path / "a.vcf.gz", np.arange(0))) as file:
        assert list(file.fetch("chr1")) == []
