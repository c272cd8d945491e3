"""Calls match however they were written, in every dialect."""

import gzip
import subprocess
from collections import Counter

import numpy as np
import pysam
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seqsure.analyses.callsets import load_callsets
from seqsure.errors import DataError, UsageError
from seqsure.formats.callset_text import genotype_text, site_columns
from seqsure.replicates.evidence import ALL_EVIDENCE
from tests.formats.vcf_builder import write_vcf


def described(*paths, **options):
    """A line for each site: its place, its alleles, and each callset's genotype."""
    callsets = load_callsets(paths, ALL_EVIDENCE, **options).callsets
    columns = [site_columns(callsets)[name] for name in ("chrom", "pos", "ref", "alt")]
    columns += [genotype_text(callsets, row) for row in range(len(callsets.names))]
    return [" ".join(map(str, row)) for row in zip(*(column.tolist() for column in columns), strict=True)]


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        (["chr1 5 A C 0/1"], ["1 5 a c 1|0"], ["chr1 5 A C ref/alt ref/alt"]),
        (
            ["1 5 ACG TCA 1/1"],
            ["1 7 G A 1/1", "1 5 A T 1"],
            ["1 5 A T alt/alt alt/alt", "1 7 G A alt/alt alt/alt"],
        ),
        (["1 5 A C,G 1/2"], ["1 5 A G 0/1", "1 5 A C 1/0"], ["1 5 A C,G alt/alt2 alt/alt2"]),
        (["1 5 ATTT ATT 0/1"], ["1 5 AT A,<NON_REF> 0/1"], ["1 5 AT A ref/alt ref/alt"]),
        (["1 5 ATT A,AT 1/2"], ["1 5 AT A 1/1"], ["1 5 ATT A,AT alt/alt2 alt2/alt2"]),
        (["1 5 A *,C 1/2"], ["1 5 A C ./1"], ["1 5 A C ref/alt ref/alt"]),
        (["1 5 A C 0/1", "1 5 A C 0/1"], ["1 5 A C ./."], ["1 5 A C ref/alt no call"]),
        (
            ["1 5 A C 0/1", "1 9 A C 0/1"],
            ["1 5 A C 0/0"],
            ["1 5 A C ref/alt ref/ref", "1 9 A C ref/alt absent"],
        ),
        (
            ["1 5 A C 0/1", "1 50 A C 0/1"],
            ["1 1 . G <NON_REF> . . END=9 GT:DP 0/0:30", "1 10 . G <*> . . END=90 GT:DP 0/0:0"],
            ["1 5 A C ref/alt ref/ref", "1 50 A C ref/alt no call"],
        ),
    ],
)
def test_calls_are_matched(tmp_path, one, other, expected):
    assert described(write_vcf(tmp_path / "a.vcf", *one), write_vcf(tmp_path / "b.vcf", *other)) == expected


@given(
    st.text("AC", min_size=12, max_size=25),
    st.integers(1, 8),
    st.integers(1, 3),
    st.booleans(),
    st.integers(0, 2),
)
def test_an_indel_is_left_aligned_to_the_same_haplotype(
    tmp_path_factory, repeat, start, length, inserted, padding
):
    folder, genome = tmp_path_factory.mktemp("indel"), f"G{repeat}T"
    (folder / "genome.fa").write_text(f">1\n{genome}\n")
    ref = genome[start : start + 1 + length * (not inserted) + padding]
    alt = ref[0] + "ACA"[:length] + ref[1:] if inserted else ref[0] + ref[1 + length :]
    vcf = write_vcf(folder / "a.vcf", f"1 {start + 1} {ref} {alt} 1/1")
    (line,) = described(vcf, reference=folder / "genome.fa")
    _, position, new_ref, new_alt, _ = line.split()
    at = int(position) - 1
    assert (
        genome[:at] + new_alt + genome[at + len(new_ref) :]
        == genome[:start] + alt + genome[start + len(ref) :]
    )
    assert new_ref[-1] != new_alt[-1]
    assert min(len(new_ref), len(new_alt)) == 1


def test_what_cannot_be_modelled_is_counted(tmp_path):
    records = ["1 5 A <DEL> 0/1", "1 9 A A]2:50] 0/1", "1 20 A C 0/1/1", "1 30 A C 0/1"]
    loaded = load_callsets([write_vcf(tmp_path / "a.vcf", *records)], ALL_EVIDENCE)
    assert sorted(loaded.left_out.values()) == [1, 2]
    assert np.count_nonzero(loaded.callsets.is_variant) == 1


def test_bad_allele_depths_are_unknown_and_a_field_may_differ_in_type(tmp_path):
    one = write_vcf(tmp_path / "a.vcf", "1 5 . A C . . . GT:AD:DP:GQ 0/1:4,5,6:15:20.5")
    other = write_vcf(tmp_path / "b.vcf", "1 5 . A C . . . GT:AD:GQ 0/1:4,5:30")
    other.write_text(other.read_text().replace("GQ,Number=1,Type=Float", "GQ,Number=1,Type=Integer"))
    evidence = load_callsets([one, other], ALL_EVIDENCE).callsets.evidence
    np.testing.assert_equal(
        [evidence[key][:, 0] for key in ("alt_reads", "depth", "genotype_quality")],
        [[np.nan, 5], [15, 9], [20.5, 30]],
    )


def test_callsets_are_named_after_files_unless_they_share_one(tmp_path):
    alone = [
        write_vcf(tmp_path / name, "1 5 A C 0/1", samples=[name]) for name in ("run 1.g.vcf", "run2.dat")
    ]
    joint = [write_vcf(tmp_path / name, "1 5 A C 0/1 0/1", samples=["x", "y"]) for name in ("j.vcf", "k.vcf")]
    assert load_callsets([*alone, joint[0]], ALL_EVIDENCE).callsets.names == ("run 1", "run2", "x", "y")
    assert load_callsets(joint, ALL_EVIDENCE, samples=["y"]).callsets.names == ("j:y", "k:y")


def test_other_builds_are_refused_by_length_or_by_base(tmp_path):
    one = write_vcf(tmp_path / "a.vcf", *(f"1 {at} A C 0/1" for at in range(1, 9)), contigs={"1": 1000})
    longer = write_vcf(tmp_path / "b.vcf", "chr1 5 A C 0/1", contigs={"chr1": 1200})
    shifted = write_vcf(tmp_path / "c.vcf", *(f"1 {at} G C 0/1" for at in range(1, 9)))
    (tmp_path / "wrong.fa").write_text(">1\n" + "T" * 1000 + "\n")
    with pytest.raises(DataError, match=r"another genome build: chr1 has 1,200 bases, but 1 has 1,000"):
        described(one, longer)
    with pytest.raises(DataError, match="REF differs at 8 of the 8 positions"):
        described(one, shifted)
    with pytest.raises(DataError, match="give the reference that the calls were made on"):
        described(one, reference=tmp_path / "wrong.fa")


def test_too_many_callsets_are_refused_before_any_record_is_read(tmp_path):
    vcf = write_vcf(tmp_path / "a.vcf", "not a record", samples=[f"s{number}" for number in range(31)])
    with pytest.raises(UsageError, match="31 callsets, and the limit is 30"):
        described(vcf)


DIALECTS = "deepvariant deepvariant.g dragen_male freebayes_no_ad gatk4_hc.g gatk4_joint_trio samtools_legacy"


@pytest.mark.parametrize("dialect", DIALECTS.split())
def test_each_dialect_gives_htslibs_snvs_with_their_reads(reference_data, tmp_path, dialect):
    path = reference_data / "replicates" / "dialects" / f"{dialect}.vcf.gz"
    pysam.set_verbosity(0)
    theirs, seen = {}, Counter()
    (tmp_path / "plain.vcf").write_bytes(gzip.decompress(path.read_bytes()))
    for record in pysam.VariantFile(tmp_path / "plain.vcf"):
        seen[record.chrom, record.pos] += 1
        alleles = record.samples[0].alleles
        if (
            len(record.ref) == 1
            and len(alleles) <= 2
            and set(alleles) <= set("ACGT")
            and set(alleles) != {record.ref}
        ):
            theirs[record.chrom, record.pos] = len(set(alleles)) == 1
    callsets = load_callsets([path], ALL_EVIDENCE).callsets
    snvs = callsets.at(callsets.is_variant[0] & ~callsets.is_indel)
    places = zip(site_columns(snvs)["chrom"].tolist(), (snvs.position + 1).tolist(), strict=True)
    homozygous = snvs.low_allele[0] == snvs.high_allele[0]
    ours = dict(zip(places, homozygous.tolist(), strict=True))
    assert {place: call for place, call in theirs.items() if seen[place] == 1}.items() <= ours.items()
    balance = snvs.evidence["alt_reads"][0] / snvs.evidence["depth"][0]
    assert 0.3 < np.nanmedian(balance[~homozygous]) < 0.7
    assert np.nanmedian(balance[homozygous]) > 0.95


def test_a_file_with_no_genotypes_is_refused(reference_data):
    with pytest.raises(DataError, match=r"no genotypes \(GT\)"):
        described(reference_data / "replicates" / "dialects" / "strelka_somatic_no_gt.vcf.gz")


@pytest.mark.parametrize(("caller", "complex_alleles"), [("bcftools", 0), ("freebayes", 8)])
def test_real_calls_are_normalised_as_bcftools_does_it(
    reference_data, installed, tmp_path, caller, complex_alleles
):
    """An allele with both a gap and substitutions may be split in two ways, as it is padded."""
    folder = reference_data / "replicates" / "chr20_100kb"
    written, genome = folder / f"joint_{caller}.vcf.gz", folder / "reference.fa.gz"
    command = [installed("bcftools"), "norm", "-f", genome, "-o", tmp_path / "norm.vcf", written]
    subprocess.run(command, check=True, capture_output=True)
    ours, theirs = (set(described(path, reference=genome)) for path in (written, tmp_path / "norm.vcf"))
    assert len(ours - theirs) <= complex_alleles
    loaded = load_callsets([written], ALL_EVIDENCE, truth=folder / "truth.vcf.gz", reference=genome)
    found = loaded.truth.is_variant[0] & loaded.truth.is_indel & loaded.callsets.is_called()
    assert np.count_nonzero(found) >= 30


def test_bcf_and_unsorted_plain_text_give_the_same_callsets(test_data, installed, tmp_path):
    source = test_data / "replicates-joint.vcf.gz"
    subprocess.run([installed("bcftools"), "view", "-Ob", "-o", tmp_path / "a.dat", source], check=True)
    lines = gzip.decompress(source.read_bytes()).decode().splitlines(keepends=True)
    header = [line for line in lines if line.startswith("#")]
    (tmp_path / "b.dat").write_text("".join(header + lines[: len(header) - 1 : -1]), newline="\r\n")
    assert described(tmp_path / "a.dat") == described(tmp_path / "b.dat") == described(source)
