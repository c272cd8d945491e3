import gzip
import os
import subprocess
import sys

import numpy as np
import pysam
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from seqsure.errors import DataError
from seqsure.formats.bgzf import write_bgzf
from seqsure.formats.variants import VariantFile
from seqsure.genome.variants import MISSING, PER_ALLELE, Fields
from tests.conftest import ROOT
from tests.formats.fuzz_variants import FIELDS
from tests.formats.vcf_builder import random_vcf, write_vcf


def packed(path, packing):
    target = path.with_name(f"{packing}.dat")
    if packing == "bcf":
        with pysam.VariantFile(path) as source, pysam.VariantFile(target, "wb", header=source.header) as bcf:
            for record in source:
                bcf.write(record)
    elif packing == "bgzf":  # in blocks so small that most records cross one
        text = path.read_bytes()
        write_bgzf(target, (text[start : start + 97] for start in range(0, len(text), 97)))
    else:
        target.write_bytes(gzip.compress(path.read_bytes()) if packing == "gzip" else path.read_bytes())
    return target


def assert_numbers(ours, theirs, skip=0):
    theirs = np.array(theirs if isinstance(theirs, tuple) else [theirs], float)
    assert_allclose(np.atleast_1d(ours)[skip:], np.nan if np.isnan(theirs).all() else theirs, rtol=1e-5)


def assert_as_pysam_reads(path, original, fields, **options):
    rows = [
        (batch, row) for batch in VariantFile(path).batches(fields, **options) for row in range(len(batch))
    ]
    with pysam.VariantFile(original) as file:
        for (batch, row), record in zip(rows, file, strict=True):
            alleles = slice(*batch.first_allele[row : row + 2])
            assert (batch.contig_names[batch.contig[row]], batch.position[row]) == (
                record.chrom,
                record.start,
            )
            assert tuple(batch.alleles[alleles].tolist()) == record.alleles
            assert batch.passed[row] == (list(record.filter) in ([], ["PASS"]))
            assert_numbers(batch.quality[row], record.qual)
            for key, width in fields.info.items():
                ours = batch.info[key][alleles if width == PER_ALLELE else row]
                assert_numbers(ours, dict(record.info).get(key), skip=key == "AF")
            for column, sample in enumerate(record.samples.values()):
                genotype = [MISSING if allele is None else allele for allele in sample.get("GT", ())]
                assert batch.genotypes[row, column].tolist() == [*genotype, MISSING, MISSING][:2]
                assert batch.ploidy[row, column] == len(genotype)
                assert len(genotype) != 2 or batch.phased[row, column] == sample.phased
                assert batch.sample_passed[row, column] == (dict(sample).get("FT") != "LowQual")
                for key, width in fields.format.items():
                    ours = batch.format[key][alleles if width == PER_ALLELE else row, column]
                    assert_numbers(ours, dict(sample).get(key))


@given(st.integers(0, 10**6), st.sampled_from(["plain", "gzip", "bgzf"]), st.sampled_from([64, 1000, 10**6]))
def test_random_records_are_read_as_pysam_reads_them(tmp_path_factory, seed, packing, chunk_size):
    path = random_vcf(tmp_path_factory.mktemp("vcf") / "random.vcf", seed, records=12)
    assert_as_pysam_reads(packed(path, packing), path, FIELDS, threads=1 + seed % 2, chunk_size=chunk_size)


def test_bcf_is_read_as_pysam_reads_it(tmp_path):
    path = random_vcf(tmp_path / "random.vcf", 1)
    assert_as_pysam_reads(packed(path, "bcf"), path, FIELDS, threads=2)


@pytest.mark.parametrize(
    "name", ["dialects/deepvariant.g", "dialects/gatk4_joint_trio", "chr20_100kb/joint_bcftools"]
)
def test_real_files_are_read_as_pysam_reads_them(reference_data, name):
    path = reference_data / "replicates" / f"{name}.vcf.gz"
    assert_as_pysam_reads(path, path, Fields(info={"MQ": 1}, format={"AD": PER_ALLELE, "DP": 1, "GQ": 1}))


def test_a_list_without_ref_fills_the_alternates_and_other_lengths_are_missing(tmp_path):
    records = [f"1 5 . A C,G . . . GT:AD 0/1:{counts}" for counts in ("1,2,3", "2,3", "3", "1,2,3,4", ".")]
    (batch,) = VariantFile(write_vcf(tmp_path / "a.vcf", *records)).batches(FIELDS)
    assert_array_equal(batch.format["AD"][:, 0], [1, 2, 3, np.nan, 2, 3, *[np.nan] * 9])
    assert batch.wrong_length["AD"] == 2


def test_windows_line_ends_a_byte_order_mark_and_blank_lines_change_nothing(tmp_path):
    path = random_vcf(tmp_path / "clean.vcf", 2)
    saved = tmp_path / "saved.vcf"
    saved.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n") + b"\r\n\n")
    assert_as_pysam_reads(saved, path, FIELDS)
    assert VariantFile(saved).header == VariantFile(path).header


def test_a_header_alone_has_no_batches(tmp_path):
    file = VariantFile(write_vcf(tmp_path / "a.vcf", samples=["a b", "c"], contigs={"chr1": 50}))
    assert (file.header.samples, file.header.contigs) == (("a b", "c"), {"chr1": 50})
    assert list(file.batches(FIELDS)) == []


@pytest.mark.parametrize(
    ("record", "complaint"),
    [
        ("1 5 . A C . . . GT", "10 columns"),
        ("1 5 . A C . . . GT 0/1 0/1", "10 columns"),
        ("1 5x . A C . . . GT 0/1", "POS"),
        ("1 5 . A C, . . . GT 0/1", "empty allele"),
        ("1 5 . A C . . . GT 0/2", "GT is not"),
        ("1 5 . A C . . . GT:DP 0/1:many", "other than numbers"),
        ("1 5 . A C . . . GT 0/1:5", "more values"),
        ("##fileformat=VCFv4.2", "header line"),
    ],
)
def test_a_bad_record_is_named_by_its_line(tmp_path, record, complaint):
    path = write_vcf(tmp_path / "a.vcf", *["1 5 A C 0/1"] * 100, record)
    with pytest.raises(DataError, match=f"line {len(path.read_text().splitlines())}: .*{complaint}"):
        list(VariantFile(path).batches(FIELDS, threads=2, chunk_size=256))


@pytest.mark.parametrize(("packing", "cuts"), [("plain", 40), ("gzip", 40), ("bgzf", 40), ("bcf", 3)])
def test_a_file_cut_short_is_refused(tmp_path, packing, cuts):
    path = packed(random_vcf(tmp_path / "a.vcf", 3), packing)
    whole = path.read_bytes()
    for size in np.linspace(len(whole) - 28, 1, cuts).astype(int):
        path.write_bytes(whole[: size - (packing == "plain" and whole[size - 1] == ord("\n"))])
        with pytest.raises(DataError):
            list(VariantFile(path).batches(FIELDS))


def test_damaged_text_keeps_the_kernels_in_bounds(tmp_path):
    settings = {**os.environ, "NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(tmp_path)}
    command = [sys.executable, "-m", "tests.formats.fuzz_variants", "2000"]
    output = subprocess.run(command, env=settings, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout
    read, refused = map(int, output.split())
    assert min(read, refused) > 100
