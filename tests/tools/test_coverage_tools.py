"""coverage-predict, coverage-plan, library-complexity and coverage-validate, as a user runs them."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from seqsure.errors import DataError, UsageError

REPORTS = Path(__file__).parents[1] / "formats/reports"


@pytest.mark.parametrize("options", [[], ["--keep-duplicates"], ["--method", "pade"]])
def test_a_histogram_predicts_exactly_what_its_alignments_do(run_tool, test_data, options):
    histogram = run_tool("coverage-histogram", test_data / "pilot.bam").folder / "histogram.tsv"
    direct, stored = (
        run_tool("coverage-predict", path, *options) for path in (test_data / "pilot.bam", histogram)
    )
    assert " ".join(direct["prediction"]).startswith("sample min_depth fold reads covered low high fraction")
    pd.testing.assert_frame_equal(direct["prediction"], stored["prediction"])


def test_pade_through_the_tool_equals_preseqr(run_tool, reference_data):
    path = reference_data / "coverage/histograms/Shakespeare.tsv"
    ours = run_tool("coverage-predict", path, "--method", "pade", "--min-depth", "1,5", "--fold", "2,10,100")
    theirs = pd.read_csv(reference_data / "coverage/preseqR/rsac.tsv", sep="\t").query(
        "dataset == 'Shakespeare' and estimator == 'ds.rSAC' and r in (1, 5) and t in (2, 10, 100)"
    )
    assert list(ours["prediction"]["covered"]) == pytest.approx(list(theirs["value"]), rel=1e-4)


def test_reads_in_all_and_a_pilot_too_small_among_others(run_tool, test_data, tmp_path):
    (tmp_path / "tiny.tsv").write_text("1\t50\n")
    results = run_tool(
        "coverage-predict", test_data / "pilot-even.tsv", tmp_path / "tiny.tsv", "--total-reads", "1M"
    )
    assert set(results["prediction"]["reads"]) == {1_000_000}
    assert results.notes[0].startswith("tiny: the pilot is too small")


@pytest.mark.parametrize("name", ["billions", "defects", "gap_at_four", "saturated", "shallow", "zero_row"])
def test_histograms_that_preseq_refuses(run_tool, reference_data, name):
    path = reference_data / f"coverage/awkward/{name}.tsv"
    counts, items = np.loadtxt(path).T
    table = run_tool("library-complexity", path, "--fold", "0.5,1,2,100")["complexity"]
    assert table["distinct"][0] == pytest.approx(items @ (1 - 0.5**counts), rel=1e-3)
    assert table["distinct"][1] == items[counts > 0].sum()
    assert table["distinct"].is_monotonic_increasing
    assert (table["distinct"] <= table["fold"] * (counts @ items)).all()


@pytest.mark.parametrize(
    ("name", "molecules"),
    [
        ("clip.sam", 1),
        ("strand.sam", 2),
        ("supp.sam", 1),
        ("umi.sam", 2),
        ("long_insert.sam", 3),
        ("long_interval.bed", 4),
    ],
)
def test_a_few_reads_are_counted_rightly_and_called_too_few(run_tool, reference_data, name, molecules):
    path = reference_data / "coverage/awkward" / name
    assert run_tool("library-complexity", path)["library_size"]["distinct"].item() == molecules
    with pytest.raises(DataError, match=r"too small to predict from.* times as much"):
        run_tool("coverage-predict", path)


def test_the_plan_adds_up_and_agrees_with_the_prediction(run_tool, test_data):
    pilot = test_data / "pilot.bam"
    row = run_tool("coverage-plan", pilot, "--min-depth", 8, "--price-per-gb", 5, "--lane-size", "1M")[
        "plan"
    ].iloc[0]
    assert row["low"] < row["to_order"] == row["total"] - row["done"] < row["high"]
    assert [row["gigabases"], row["lanes"], row["cost"]] == pytest.approx(
        np.array([2e-7, 1e-6, 1e-6]) * row["to_order"], rel=1e-4
    )
    predicted = run_tool("coverage-predict", pilot, "--min-depth", 8, "--total-reads", 2 * row["total"])
    assert predicted["prediction"]["fraction"].item() == pytest.approx(0.9, abs=1e-3)


def test_other_goals(run_tool, test_data):
    def plan(*options):
        return run_tool("coverage-plan", test_data / "pilot-exhausted.tsv", *options)

    assert plan("--molecules", 1000).answer.startswith("No more sequencing is needed")
    assert "cannot get there; it levels off near" in plan("--min-depth", 30).answer
    row = plan("--mean-depth", 20, "--keep-duplicates")["plan"].iloc[0]
    assert row["fold"] == pytest.approx(20 / row["now"], rel=1e-3)


def test_a_plate_with_bad_libraries(run_tool, test_data, tmp_path):
    (tmp_path / "cut.bam").write_bytes((test_data / "pilot.bam").read_bytes()[:500_000])
    rows = [
        f"=A1,{test_data}/pilot.bam,{test_data}/pilot-targets.bed,4,",
        f"<b>,{test_data}/pilot-even.tsv,,,30",
        f"used up,{test_data}/pilot-exhausted.tsv,,30,",
        "cut,cut.bam,,,",
        "lost,lost.bam,,,",
    ]
    (tmp_path / "plate.csv").write_text("\n".join(["sample,file,regions,min_depth,mean_depth", *rows]))
    results = run_tool("coverage-plan", "--samples", tmp_path / "plate.csv", report=True)
    plan = results["plan"]
    assert list(plan["status"]) == ["reachable", "reachable", "unreachable", "failed", "failed"]
    assert list(plan["pool_share"][:2]) == pytest.approx(
        list(plan["to_order"][:2] / plan["to_order"].sum()), 1e-4
    )
    assert plan["reason"][2:].notna().all()
    assert (plan["sample"][0], plan["goal"][0]) == ("'=A1", "cover 90% of the targets at least 4 times")
    assert "&lt;b&gt;" in (results.folder / "report.html").read_text()


def test_on_a_shared_server_a_sheet_reaches_only_the_files_beside_it(
    run_tool, test_data, tmp_path, monkeypatch
):
    (job := tmp_path / "job").mkdir()
    for link in (job / "own.tsv", tmp_path / "other.tsv"):
        link.symlink_to(test_data / "pilot-even.tsv")
    (tmp_path / "other.bed").write_text("chr1\t0\t500000\n")
    rows = [
        r"a,C:\runs\own.tsv,",
        "b,../other.tsv,",
        f"c,{tmp_path}/other.tsv,",
        "d,other.tsv,",
        "e,..,",
        "f,own.tsv,../other.bed",
    ]
    (job / "plate.csv").write_text("\n".join(["sample,file,regions", *rows]))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SEQSURE_CONFINED", "1")
    plan = run_tool("coverage-plan", "--samples", job / "plate.csv")["plan"]
    assert plan["status"][0] == "reachable"
    assert plan["reason"][1:].str.contains("no such file").all()


def test_a_budget_buys_as_many_samples_as_reach_the_goal(run_tool, test_data):
    results = run_tool(
        "coverage-plan", test_data / "pilot-even.tsv", "--budget", "10M", "--sample-cost", "100k"
    )
    reaching = results["budget"].query("reaches_goal == 'yes'")["samples"].max()
    assert reaching == 10e6 // (results["plan"]["total"].item() + 100e3)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("samtools-stats.txt", [], "give --genome-size"),
        ("picard-duplicates.txt", ["--genome-size", "2M"], "use --molecules"),
        ("genomecov.txt", ["--genome-size", "3.1"], "genome-size"),
        ("genomecov.txt", ["--genome-size", "2000"], "give it in bases"),
        ("genomecov.txt", ["--molecules", "1M"], "does not show its molecules"),
    ],
)
def test_a_goal_that_the_table_cannot_answer(run_tool, name, options, message):
    with pytest.raises(UsageError, match=message):
        run_tool("coverage-plan", REPORTS / name, *options)


def test_other_programs_tables_plan_like_the_alignments(run_tool, test_data):
    def total(path, *options):
        return run_tool("coverage-plan", path, *options)["plan"]["total"].item()

    pilot = test_data / "pilot.bam"
    pairs = total(pilot, "--keep-duplicates")
    assert total(REPORTS / "samtools-stats.txt", "--genome-size", "2M") == pytest.approx(pairs, rel=0.06)
    assert total(REPORTS / "genomecov.txt", "--sequenced-reads", 12_898) == pytest.approx(2 * pairs, rel=0.06)
    goal = ("--molecules", "200k")
    assert total(REPORTS / "picard-duplicates.txt", *goal) == pytest.approx(total(pilot, *goal), rel=0.01)


def test_complexity_finds_the_simulated_size_and_sets_aside_a_stripped_file(run_tool, test_data, tmp_path):
    (tmp_path / "stripped.bed").write_text(
        "".join(f"c\t{9 * n}\t{9 * n + 50}\tr{n}\t0\t+\n" for n in range(3000))
    )
    results = run_tool("library-complexity", test_data / "pilot-exhausted.tsv", tmp_path / "stripped.bed")
    row = results["library_size"].iloc[0]
    assert row["lower_bound_low"] < 60_000
    assert row["population"] == pytest.approx(60_000, rel=0.1)
    assert results.notes[0].startswith("stripped: there are no duplicates")


def test_preseqs_files_have_its_layout_and_its_observed_curve(run_tool, reference_data):
    path = reference_data / "coverage/histograms/Shakespeare.tsv"
    folder = run_tool("library-complexity", path, "--step", "100k", "--extrapolate", "2M").folder
    for ours, theirs in (("preseq", "lc_extrap"), ("bound_pop",) * 2, ("pop_size",) * 2, ("c_curve",) * 2):
        table = pd.read_csv(folder / f"Shakespeare.{ours}.txt", sep="\t")
        peer = pd.read_csv(reference_data / f"coverage/preseq/Shakespeare.{theirs}.tsv", sep="\t")
        assert list(table) == list(peer)
    assert table.to_numpy() == pytest.approx(peer.to_numpy(), rel=0.01)  # preseq draws one random subsample


def test_multiqc_picks_up_the_curve(run_tool, test_data, installed, tmp_path):
    multiqc = installed("multiqc")
    folder = run_tool("library-complexity", test_data / "pilot.bam").folder
    options = ["--no-version-check", "--no-ai", "--data-format", "json", "--outdir", tmp_path]
    subprocess.run([multiqc, folder, *options], check=True, capture_output=True)
    curves = json.loads((tmp_path / "multiqc_data/preseq_complexity_plot_molecules.json").read_text())
    plotted = np.array(list(curves["pilot.preseq"].values()))  # in millions
    written = np.loadtxt(folder / "pilot.preseq.txt", skiprows=1)
    assert plotted[:, 1] * 1e6 == pytest.approx(np.interp(plotted[:, 0] * 1e6, *written.T[:2]))


def test_validation_repeats_the_papers_errors(run_tool):
    options = ["--model", "z,p", "--methods", "chao-shen,bbc", "--replicates", 1]
    errors = run_tool("coverage-validate", *options)["mean_errors"].set_index(["sample", "method"])["error"]
    assert [errors["Z", "chao-shen"], errors["P", "bbc"]] == pytest.approx([0.525, 0.50], abs=0.02)


def test_validation_thins_alignments_across_pilot_sizes(run_tool, test_data):
    options = ["--pilot-size", "0.1,0.5", "--methods", "auto,logseries", "--replicates", 2, "--max-depth", 2]
    results = run_tool(
        "coverage-validate", test_data / "pilot.bam", *options, "--bootstraps", 20, report=True
    )
    errors = results["mean_errors"].set_index(["pilot_size", "method"])
    assert errors["error"][0.5, "auto"] < min(0.03, errors["error"][0.5, "logseries"])
    assert errors["held"].between(0, 1).all()
