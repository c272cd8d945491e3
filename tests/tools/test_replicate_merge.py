import gzip
import subprocess

import numpy as np
import pysam
import pytest

from seqsure.analyses.replicate_merge import merge_replicates
from seqsure.errors import DataError, UsageError
from seqsure.replicates.merge import MODELS
from seqsure_tools._catalogue import find_tool
from tests.formats.vcf_builder import random_vcf, write_vcf
from tests.replicates.simulated import Simulated

THREE = ("a", "b", "c")


def records(results):
    return list(pysam.VariantFile(results.folder / "merged.vcf.gz"))


def calls(results):
    return [(r.pos, r.ref, ",".join(r.alts), r.samples[0]["GT"], *r.filter) for r in records(results)]


@pytest.fixture
def separate(test_data):
    return [test_data / f"replicate{number}.vcf.gz" for number in (1, 2, 3)]


def test_the_merged_file_passes_bcftools_and_beats_its_inputs(run_tool, test_data, separate, installed):
    results = run_tool("replicate-merge", *separate, report=True)
    merged = results.folder / "merged.vcf.gz"
    done = subprocess.run(
        [installed("bcftools"), "view", "-Ou", "-r", "chr2", merged], capture_output=True, check=True
    )
    assert not done.stderr
    assert list(pysam.VariantFile(merged).header.samples) == ["patient"]
    scores = run_tool("callset-score", merged, *separate, "--truth", test_data / "replicates-truth.vcf.gz")[
        "scores"
    ]
    scores = (
        scores.query("rule == 'genotype' and filter == 'pass'")
        .groupby("callset")[["fp", "fn"]]
        .sum()
        .sum(axis=1)
    )
    assert scores["merged"] < scores.drop("merged").min() / 2


def test_genotypes_keep_their_alleles_and_ploidy(run_tool, tmp_path):
    lines = [
        "X 5 A C,G 1/2 1/2 0/2",
        "X 5 ATT A,AT 1/2 1/2 2/2",
        "X 20 A C,G 0/1 0/2 0/2",
        "X 30 A C 1 1 .",
        "X 40 A C 0/1 0/0 0/0",
        "X 50 A C 0/0 0/0 ./.",
    ]
    results = run_tool(
        "replicate-merge", write_vcf(tmp_path / "a.vcf", *lines, samples=THREE), "--model", "consensus"
    )
    assert calls(results) == [
        (5, "A", "C,G", (1, 2), "PASS"),
        (5, "ATT", "A,AT", (1, 2), "PASS"),
        (20, "A", "G", (0, 1), "PASS"),
        (30, "A", "C", (1,), "PASS"),
        (40, "A", "C", (0, 0), "Rejected"),
    ]
    support = [(record.info["SUPPORT"], record.info["AGREE"]) for record in records(results)]
    assert support == [(THREE, 2), (THREE, 2), (THREE, 2), (("a", "b"), 2), (("a",), 2)]
    assert results.summary["left_out"] == {"sites where no callset has a variant": 1}


def test_the_review_lists_what_was_rejected_changed_or_promoted(run_tool, tmp_path):
    cells = {
        10: "0/1:PASS 0/1:PASS 0/1:PASS",
        20: "0/1:PASS 0/0:PASS 0/0:PASS",
        30: "1/1:PASS 0/1:PASS 0/1:PASS",
        40: "0/1:LowQual 0/1:LowQual 0/0:PASS",
        50: "0/1:LowQual 0/0:PASS 0/0:PASS",
    }
    vcf = write_vcf(
        tmp_path / "a.vcf", *(f"1 {at} . A C . . . GT:FT {c}" for at, c in cells.items()), samples=THREE
    )
    review = run_tool("replicate-merge", vcf, "--model", "consensus")["review"]
    assert review[["pos", "change", "genotype", "a:genotype", "a:filter"]].to_numpy().tolist() == [
        [20, "rejected", "ref/ref", "ref/alt", "pass"],
        [30, "changed", "ref/alt", "alt/alt", "pass"],
        [40, "promoted", "ref/alt", "ref/alt", "fail"],
    ]


@pytest.mark.parametrize("model", ["auto", "strict-consensus"])
def test_the_sample_of_posteriors_counts_every_cut_off_exactly(run_tool, tmp_path, model):
    vcfs = Simulated(tmp_path, sites=20_000, depth=10).vcfs
    sample = run_tool("replicate-merge", *vcfs, "--model", model)["posteriors"]
    assert len(sample) <= 13_000
    for cut_off in (0, 0.07, 0.5, 0.999):
        results = run_tool("replicate-merge", *vcfs, "--model", model, "--min-posterior", cut_off)
        passing = gzip.decompress((results.folder / "merged.vcf.gz").read_bytes()).count(b"\tPASS\t")
        assert sample["weight"][sample["posterior"] >= cut_off].sum() == passing


@pytest.mark.parametrize("model", MODELS)
def test_threads_change_nothing(run_tool, separate, model):
    runs = [
        run_tool("replicate-merge", *separate, "--model", model, "--trees", 10, "--threads", n)
        for n in (1, 3)
    ]
    for name in ("merged.vcf.gz", "review.tsv", "inputs.tsv", "posteriors.tsv"):
        assert (runs[0].folder / name).read_bytes() == (runs[1].folder / name).read_bytes()


def test_the_tool_offers_every_model():
    (model,) = (
        parameter for parameter in find_tool("replicate-merge").described if parameter.name == "model"
    )
    assert model.choices == tuple(MODELS)


@pytest.mark.parametrize("seed", range(6))
def test_any_valid_file_is_merged_into_a_valid_one(run_tool, tmp_path, seed):
    vcf = random_vcf(tmp_path / "a.vcf", seed)
    results = run_tool("replicate-merge", vcf, vcf, "--no-identity-check", report=seed == 0)
    assert len(records(results)) == results.summary["headline"]["sites"]
    assert all(0 <= record.samples[0]["GQ"] <= 99 for record in records(results))


def test_one_site_with_only_genotypes_is_enough(run_tool, tmp_path):
    vcf = write_vcf(tmp_path / "a.vcf", "1 5 A AT 0/1 0/1", samples=THREE[:2])
    assert calls(run_tool("replicate-merge", vcf, report=True)) == [(5, "A", "AT", (0, 1), "PASS")]


def test_many_contigs_and_a_very_long_one(run_tool, tmp_path):
    lines = [f"c{number} 5 A C 0/1 0/1" for number in range(3000, 0, -1)] + ["wheat 800000000 A C 1/1 1/1"]
    results = run_tool("replicate-merge", write_vcf(tmp_path / "a.vcf", *lines, samples=THREE[:2]))
    assert [record.pos for record in pysam.VariantFile(results.folder / "merged.vcf.gz").fetch("wheat")] == [
        800_000_000
    ]
    assert results.summary["headline"]["snvs_kept"] == 3001


def test_names_stay_text(run_tool, tmp_path):
    names = ["=cmd|x; y,z", "<b>$1$"]
    results = run_tool(
        "replicate-merge", write_vcf(tmp_path / "a.vcf", "1 5 A C 0/1 1/1", samples=names), report=True
    )
    assert records(results)[0].info["SUPPORT"] == ("%3Dcmd%7Cx%3B%20y%2Cz", "%3Cb%3E%241%24")
    assert results["inputs"]["callset"][0] == f"'{names[0]}"
    assert "<b>$1$" not in (results.folder / "report.html").read_text()


def test_regions_keep_only_the_targets(run_tool, separate, tmp_path):
    (tmp_path / "panel.bed").write_text("1\t0\t100000\n")
    results, whole = (
        run_tool("replicate-merge", *separate, "--regions", tmp_path / "panel.bed"),
        run_tool("replicate-merge", *separate),
    )
    inside = [record.pos for record in records(whole) if record.chrom == "chr1" and record.pos <= 100_000]
    assert [record.pos for record in records(results)] == inside
    assert results.summary["left_out"]["sites outside the regions"] == len(records(whole)) - len(inside)


def test_models_that_the_data_cannot_identify_are_refused(run_tool, separate, tmp_path):
    with pytest.raises(DataError, match=r"14 parameters for 7 free frequencies; use --model auto"):
        run_tool("replicate-merge", *separate[:2], "--model", "lca")
    bare = write_vcf(tmp_path / "a.vcf", *(f"1 {at} A C 0/1 0/1 0/1" for at in range(1, 200)), samples=THREE)
    with pytest.raises(DataError, match="it needs AB or QD"):
        run_tool("replicate-merge", bare, "--model", "gmm")
    with pytest.raises(UsageError, match="only one callset"):
        run_tool("replicate-merge", separate[0])


def test_a_vote_decides_indels_that_are_too_few_for_the_model(run_tool, tmp_path):
    results = run_tool(
        "replicate-merge", *Simulated(tmp_path, sites=1000, indel_share=0.005).vcfs, "--model", "gmm"
    )
    assert [fit["model"] for fit in results.summary["fitted"].values()] == ["gmm", "consensus"]
    assert "The consensus decided them" in results.notes[0]


def test_three_real_people_are_refused_with_the_evidence(run_tool, reference_data):
    trio = reference_data / "replicates" / "dialects" / "gatk4_joint_trio.vcf.gz"
    with pytest.raises(DataError, match=r"not one individual: their genotypes differ at \d+ of the \d+ SNVs"):
        run_tool("replicate-merge", trio)
    assert records(run_tool("replicate-merge", trio, "--no-identity-check"))


def test_a_file_of_other_regions_is_refused(run_tool, separate, tmp_path):
    other = write_vcf(tmp_path / "other.vcf", *(f"chr9 {at} A C 0/1" for at in range(1, 50)))
    with pytest.raises(DataError, match="none of the 49 variants of other is in another callset"):
        run_tool("replicate-merge", *separate, other)


def test_the_api_gives_tables(separate):
    result = merge_replicates([str(path) for path in separate])
    table = result.calls()
    assert np.array_equal(table["genotype"] != "ref/ref", table["posterior"] >= 0.5)
    assert set(result.review()["pos"]) < set(table["pos"])
    assert list(result.inputs()["callset"][:3]) == ["replicate1", "replicate2", "replicate3"]


def test_a_wild_annotation_does_not_break_the_mixture(run_tool, tmp_path):
    rng = np.random.default_rng(5)
    lines = [
        f"1 {at} . A C . . QD={rng.choice([1e29, 5, 20])} GT:AD"
        + f" 0/1:{rng.integers(30)},{rng.integers(1, 30)}" * 2
        for at in range(1, 300)
    ]
    results = run_tool(
        "replicate-merge", write_vcf(tmp_path / "a.vcf", *lines, samples=THREE[:2]), "--model", "gmm"
    )
    assert len(records(results)) == 299
