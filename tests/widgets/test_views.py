"""Each view against the tool that it stands for. Their speed is in the benchmarks."""

import shutil
from xml.etree import ElementTree

import ipywidgets
import pysam
import pytest

import seqsure_widgets
from seqsure_widgets.views.offers import view_after


def chart(view):
    (page,) = (w.value for w in view.widget.children if isinstance(w, ipywidgets.HTML) and "<svg" in w.value)
    assert "nan" not in page.partition("</svg>")[0]
    return ElementTree.fromstring(page.partition("</svg>")[0] + "</svg>")


def test_coverage_answers_as_the_tool_does_without_its_file(test_data, tmp_path, run_tool):
    copy = shutil.copy(test_data / "pilot.bam", tmp_path)
    view = seqsure_widgets.coverage_view(copy)
    (tmp_path / "pilot.bam").unlink()
    for depth, fraction in ((4, 0.5), (100, 0.99)):
        view.move(min_depth=depth, fraction=fraction, price_per_gb=7)
        goal = ["--min-depth", depth, "--fraction", fraction, "--price-per-gb", 7]
        assert view.answer == run_tool("coverage-plan", test_data / "pilot.bam", *goal).answer
        assert f"at least {depth} times" in chart(view).itertext()


def test_coverage_of_several_libraries_and_of_one_that_cannot_answer(test_data):
    view = seqsure_widgets.coverage_view(test_data / "pilot-even.tsv", test_data / "pilot-exhausted.tsv")
    assert "sequence" in view.answer
    view.move(library="pilot-exhausted")
    assert "levels off" in view.answer
    assert "genome size" in seqsure_widgets.coverage_view(test_data / "pilot-counts.tsv").answer


def test_design_agrees_with_the_tools_simulation(run_tool):
    grid = ["--frequencies", 0.2, "--relative-risks", 1.4, "--simulations", 2000]
    design = ["--pools", 30, "--pool-size", 15, "--depth", 100, "--frequency", 0.2, "--relative-risk", 1.4]
    result = run_tool("pool-design", *design, *grid)
    view = seqsure_widgets.design_view()
    view.move(pools=30, pool_size=15, depth=100, frequency=0.2, relative_risk=1.4)
    assert view.power == pytest.approx(result.summary["headline"]["power"]["corrected"], abs=0.04)
    assert len(chart(view).findall("polyline")) == 3
    assert view_after("pool-design", result.summary["parameters"], result)().answer == view.answer


@pytest.mark.parametrize("cut_off", [0.02, 0.5, 0.99])
def test_replicates_keeps_what_the_tool_would(test_data, run_tool, cut_off):
    joint = test_data / "replicates-joint.vcf.gz"
    view = seqsure_widgets.replicates_view(run_tool("replicate-merge", joint))
    view.move(min_posterior=cut_off)
    with pysam.VariantFile(
        run_tool("replicate-merge", joint, "--min-posterior", cut_off).folder / "merged.vcf.gz"
    ) as merged:
        assert view.kept == sum("PASS" in record.filter for record in merged)
    assert f"kept: {view.kept:,}" in chart(view).itertext()
