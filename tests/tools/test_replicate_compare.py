import pytest

from seqsure.replicates.merge import MODELS
from tests.replicates.real_sets import real_sets

COUNTS = ["tp", "fp", "fn", "tn"]


@pytest.fixture
def scoring(test_data):
    return [
        "--truth",
        test_data / "replicates-truth.vcf.gz",
        "--regions",
        test_data / "replicates-confident.bed",
    ]


def test_a_models_row_is_the_score_of_its_merge_made_without_truth(run_tool, test_data, scoring):
    joint = test_data / "replicates-joint.vcf.gz"
    results = run_tool("replicate-compare", joint, *scoring, "--trees", 10, report=True)
    table = results["models"].set_index(["callset", "type"])
    assert list(table.xs("snv", level="type").index) == ["truth", "rep1", "rep2", "rep3", *MODELS]
    assert table[["reference", "heterozygous", "homozygous"]].sum(axis=1).to_numpy() == pytest.approx(
        1, abs=1e-5
    )
    for model in ("auto", "kamila"):
        merged = run_tool("replicate-merge", joint, "--model", model).folder / "merged.vcf.gz"
        scores = run_tool("callset-score", merged, *scoring, "--rule", "category")["scores"].query(
            "filter == 'all'"
        )
        assert table.loc[model][COUNTS].to_numpy().tolist() == scores[COUNTS].to_numpy().tolist()
    effects = results["covariates"].query("type == 'snv' and covariates == 'AB'")
    assert (effects["log_odds_per_unit"] > 0).all()
    assert (effects["p_value"] < 1e-6).all()


def test_without_truth_a_model_that_cannot_be_fitted_is_a_note(run_tool, test_data):
    pair = [test_data / f"replicate{number}.vcf.gz" for number in (1, 2)]
    results = run_tool("replicate-compare", *pair, "--models", "lca,consensus", report=True)
    assert set(results["models"]["callset"]) == {"replicate1", "replicate2", "consensus"}
    assert "lca cannot be fitted" in results.notes[0]


def test_fitted_as_in_the_paper_the_latent_classes_are_polcas(run_tool, reference_data):
    real = real_sets(reference_data)["chr1_three_pipelines"]
    options = [word for name, path in real.scoring.items() for word in (f"--{name}", path)]
    table = run_tool("replicate-compare", *real.vcfs, *options, "--models", "lca", "--fit-in-regions")[
        "models"
    ]
    row = table.query("callset == 'lca' and type == 'snv'").iloc[0]
    assert (row["sites"], row["fp"] + row["fn"]) == (4163, 205)
    assert (row["log_likelihood"], row["bic"]) == pytest.approx((-5103.982, 10374.644), abs=0.05)
