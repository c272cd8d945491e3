import numpy as np
import pytest
from scipy.stats import binomtest

from seqsure.errors import DataError
from tests.formats.vcf_builder import write_vcf

# TP, FP and FN of SNVs by the paper's rule, counted apart from seqsure: (truth, file, sample, filter).
PUBLISHED = {
    ("chr21_three_runs", "chr21_three_runs/wgs_gatk16", "wgs_gatk16", "all"): [9789, 116, 71],
    ("chr21_three_runs", "chr21_three_runs/wgs_gatk16", "wgs_gatk16", "pass"): [7082, 16, 2823],
    ("chr21_three_runs", "chr21_three_runs/wgs_trio_gt_only", "wgs_trio_gt_only", "all"): [8808, 88, 1051],
    ("chr21_three_runs", "chr21_three_runs/exome_hc31", "exome_hc31", "all"): [2447, 637, 6968],
    ("chr21_three_runs", "split_depth/chr21_joint", "rep2", "all"): [9582, 231, 151],
    ("chr1_three_pipelines", "chr1_three_pipelines/gatk16.g", "gatk16", "all"): [3614, 515, 81],
    ("chr1_three_pipelines", "chr1_three_pipelines/gatk16.g", "gatk16", "pass"): [3024, 11, 691],
    ("chr1_three_pipelines", "chr1_three_pipelines/hc34", "hc34", "all"): [3534, 27, 179],
    ("chr1_three_pipelines", "chr1_three_pipelines/ug34", "ug34", "all"): [3602, 185, 95],
    ("chr1_three_pipelines", "split_depth/chr1_joint", "rep3", "all"): [3553, 420, 121],
    ("chr20_100kb", "chr20_100kb/joint_freebayes", "rep3", "all"): [45, 4, 0],
    ("hg002_chr20", "hg002_chr20/ont_clair3", "ont_clair3", "all"): [71001, 415, 279],
}


def counts(scores, **labels):
    labels = {"rule": "genotype", "type": "snv", "filter": "pass", "stratum": "all", **labels}
    (row,) = scores[(scores[list(labels)] == list(labels.values())).all(axis=1)][
        ["tp", "fp", "fn", "tn"]
    ].to_numpy()
    return row.tolist()


@pytest.mark.parametrize("case", PUBLISHED, ids="-".join)
def test_the_papers_rule_gives_the_known_counts(run_tool, reference_data, case):
    root, (folder, file, callset, filter) = reference_data / "replicates", case
    truth = ["--truth", root / folder / "truth.vcf.gz", "--regions", root / folder / "confident.bed.gz"]
    scores = run_tool("callset-score", root / f"{file}.vcf.gz", *truth, "--rule", "category")["scores"]
    assert counts(scores, callset=callset, rule="category", filter=filter)[:3] == PUBLISHED[case]


@pytest.fixture
def small(tmp_path):
    """A call of each kind."""
    truth = [f"chr1 {at} A C 0/1" for at in (10, 20, 30, 40, 50)] + [
        "chr1 90 AT A 1/1",
        "chr1 95 . A C . LowQual . GT 0/1",
    ]
    calls = ["1 10 A C 1|0", "1 20 A C 1/1", "1 30 A G 0/1", "1 50 . A C . LowQual . GT 0/1", "1 60 A C 0/1"]
    calls += ["1 70 A C 0/0", "1 80 . A C . LowQual . GT 0/1", "1 90 ATT AT 1/1"]
    return [write_vcf(tmp_path / "calls.vcf", *calls), "--truth", write_vcf(tmp_path / "truth.vcf", *truth)]


def test_each_rule_and_filter(run_tool, small):
    results = run_tool("callset-score", *small, report=True)
    scores = results["scores"]
    assert counts(scores) == [1, 3, 4, 2]
    assert counts(scores, filter="all") == [2, 4, 3, 1]
    assert counts(scores, rule="category") == [2, 2, 2, 2]
    assert counts(scores, type="indel") == [1, 0, 0, 0]
    assert "precision 25% and recall 20% for SNVs" in results.answer
    assert dict(results["wrong"][["pos", "error"]].to_numpy()) == {
        20: "wrong genotype",
        30: "wrong genotype",
        40: "missed",
        50: "filtered out",
        60: "false call",
        80: "false but filtered",
    }
    interval = binomtest(1, 5).proportion_ci()
    assert [scores["recall_low"][0], scores["recall_high"][0]] == pytest.approx(interval, rel=1e-5)


def test_regions_targets_and_strata(run_tool, small, tmp_path):
    for name, (start, end) in {"confident": (0, 50), "panel": (10, 99), "gene": (19, 20)}.items():
        (tmp_path / f"{name}.bed").write_text(f"chr1\t{start}\t{end}\n")
    beds = [
        "--regions",
        tmp_path / "confident.bed",
        "--targets",
        tmp_path / "panel.bed",
        "--strata",
        tmp_path / "gene.bed",
    ]
    scores = run_tool("callset-score", *small, *beds)["scores"]
    assert counts(scores) == [0, 2, 4, 0]
    assert counts(scores, stratum="gene") == [0, 1, 1, 0]


def test_the_curve_is_the_score_of_the_calls_above_each_threshold(run_tool, tmp_path):
    rng = np.random.default_rng(1)
    quality, is_true = rng.integers(1, 60, 300), rng.random(300) < 0.7
    calls = write_vcf(
        tmp_path / "a.vcf", *(f"1 {at} . A C {q} . . GT 0/1" for at, q in enumerate(quality, 1))
    )
    truth = write_vcf(tmp_path / "t.vcf", *(f"1 {at + 1} A C 0/1" for at in [*np.flatnonzero(is_true), 500]))
    curve = run_tool("callset-score", calls, "--truth", truth)["curve"]
    assert len(curve) > 30
    for point in curve.itertuples():
        kept = quality >= point.threshold
        assert (point.tp, point.fp, point.fn) == (
            sum(kept & is_true),
            sum(kept & ~is_true),
            sum(~kept & is_true) + 1,
        )


def test_truth_or_regions_of_another_genome_are_refused(run_tool, small, tmp_path):
    with pytest.raises(DataError, match="no contig in common"):
        run_tool("callset-score", write_vcf(tmp_path / "b.vcf", "2L 5 A C 0/1"), *small[1:])
    (tmp_path / "fly.bed").write_text("2L\t0\t50\n")
    with pytest.raises(DataError, match="is it for another genome"):
        run_tool("callset-score", *small, "--regions", tmp_path / "fly.bed")
