import numpy as np
import pysam
import pytest

from seqsure.errors import DataError
from tests.formats.vcf_builder import write_vcf
from tests.replicates.real_sets import real_sets


def test_concordance_and_precision_are_the_papers(run_tool, test_data):
    joint, truth = test_data / "replicates-joint.vcf.gz", test_data / "replicates-truth.vcf.gz"
    results = run_tool("replicate-concordance", joint, "--truth", truth, report=True)
    snvs = [record for record in pysam.VariantFile(joint) if len(record.ref) == len(record.alts[0])]
    called = np.array([[sample["GT"].count(1) for sample in record.samples.values()] for record in snvs])
    agree, either = (called == called[:, :1]).all(axis=1), called[:, [0, 2]].any(axis=1)

    table = results["concordance"].set_index(["first", "second", "type"])["concordance"]
    assert table["all", "all", "snv"] == pytest.approx(agree.mean(), rel=1e-5)
    assert table["rep1", "rep3", "snv"] == pytest.approx(
        np.mean((called[:, 0] == called[:, 2])[either]), rel=1e-5
    )
    assert list(results["discordant"].query("type == 'snv'")["pos"]) == [
        r.pos for r, same in zip(snvs, agree, strict=True) if not same
    ]
    cell = results["genotypes"].query(
        "first == 'rep1' and second == 'rep2' and type == 'snv' and first_says == 'heterozygous'"
    )
    assert cell["homozygous"].item() == np.sum((called[:, 0] == 1) & (called[:, 1] == 2))

    true = {(record.chrom, record.pos): sum(record.samples[0]["GT"]) for record in pysam.VariantFile(truth)}
    right = np.array([true.get((record.chrom, record.pos)) == 1 for record in snvs])
    assert results["precision"]["precision"][0] == pytest.approx(
        right[agree & (called[:, 0] == 1)].mean(), rel=1e-5
    )


def people(folder, genotypes, spacing=400):
    """A VCF of each one's variants, with 30 reads at each."""
    cells = {1: "0/1:15,15:99", 2: "1/1:0,30:90"}
    places = np.cumsum(np.random.default_rng(0).geometric(1 / spacing, len(genotypes[0])))
    return [
        write_vcf(
            folder / f"p{number}.vcf",
            *(f"1 {at} . A C . . . GT:AD:GQ {cells[g]}" for at, g in zip(places, row, strict=True) if g),
        )
        for number, row in enumerate(genotypes, 1)
    ]


@pytest.mark.parametrize(
    ("relation", "sites"), [("strangers", 120), ("siblings", 3000), ("inbred lines", 3000)]
)
def test_a_swap_is_found_and_the_merge_refused(run_tool, tmp_path, relation, sites):
    rng = np.random.default_rng(2)
    a, b, c, d = (rng.random((4, sites)) < rng.uniform(0.05, 0.8, sites)).astype(int)
    sibling = np.where(rng.random(sites) < 0.5, a, c) + np.where(rng.random(sites) < 0.5, b, d)
    one, other = {"strangers": (a + b, c + d), "siblings": (a + b, sibling), "inbred lines": (2 * a, 2 * c)}[
        relation
    ]
    vcfs = people(tmp_path, [one, other, one])
    results = run_tool("replicate-concordance", *vcfs)
    assert list(results["identity"]["verdict"]) == ["different", "same", "different"]
    assert "p1 and p2 are NOT one individual" in results.answer
    with pytest.raises(DataError, match="leave out p2, or"):
        run_tool("replicate-merge", *vcfs)


def test_a_few_sites_decide_nothing(run_tool, tmp_path):
    results = run_tool("replicate-concordance", *people(tmp_path, [[1, 2, 1], [1, 2, 2]]))
    assert results.summary["headline"]["one_individual"] is None


def test_a_real_genome_and_exome_are_one_individual(run_tool, reference_data):
    results = run_tool("replicate-concordance", *real_sets(reference_data)["chr21_three_runs"].vcfs)
    assert set(results["identity"]["verdict"]) == {"same"}
    assert results["concordance"]["sites"][0] == 43_899
    assert results["concordance"]["concordance"][0] < 0.15
