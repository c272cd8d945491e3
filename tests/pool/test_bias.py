"""`pool-bias` on simulated reads with known biases, and its profile."""

import json
import shutil
from pathlib import Path

import pytest

from seqsure.errors import DataError
from seqsure.formats.profile import read_profile
from tests.pool.public import GENOME_POOLS
from tests.pool.simulated import simulate

STORED = Path(__file__).parent / "profile-version-1.json"


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    protocol = {"depth": 300, "reference_bias": 0.56, "barcodes": True, "share_cv": 0.3}
    study = simulate(
        tmp_path_factory.mktemp("bias"), frequencies=[0.3, 0.5], length=30_000, spacing=330, **protocol
    )
    copies = study.chromosomes[0].reshape(-1, 12, 2).sum(axis=2).T
    people = {f"pool1-{number}": own for number, own in enumerate(copies, 1)}
    study.genome.write_vcf(study.folder / "genotypes.vcf", people)
    study.genome.write_vcf(study.folder / "swapped.vcf", dict(zip(people, copies[::-1], strict=True)))
    (study.folder / "members.csv").write_text(
        "Pool,Individual\n" + "".join(f"Pool1,{name}\n" for name in people)
    )
    return study


def test_the_four_factors_are_recovered_from_barcodes_alone(study, run_tool):
    results = run_tool("pool-bias", *study.arguments, report=True)
    factors = read_profile(results.folder / "profile.json").factors
    assert factors.error_rate == pytest.approx(0.012, rel=0.05)
    assert factors.error_shape > 10
    assert factors.reference_bias == pytest.approx(0.56, abs=0.015)
    assert factors.duplicate_share == pytest.approx(0.39, abs=0.01)
    assert factors.copies_cv == pytest.approx(0.39**0.5, abs=0.03)
    assert factors.amplification_cv < 0.03
    assert factors.share_cv == pytest.approx(0.3, abs=0.12)
    fit = results["fit"].set_index(["test", "counts"]).dispersion
    assert min(fit["alleles", "raw"], fit["individuals", "raw"]) > 1.7
    assert fit["individuals", "corrected"] == pytest.approx(1, abs=0.15)


def test_known_genotypes_give_the_bias_and_score_the_correction(study, run_tool):
    results = run_tool(
        "pool-bias", *study.arguments, "--genotypes", study.folder / "genotypes.vcf", "--pool-size", 12
    )
    headline = results.summary["headline"]
    assert headline["reference_bias"] == pytest.approx(0.56, abs=0.012)
    assert results["fit"].dispersion[1] == pytest.approx(1, abs=0.2)
    assert headline["rmse"]["with_barcodes"]["corrected"] < 0.4 * headline["rmse"]["with_barcodes"]["raw"]
    assert headline["rmse"]["without_barcodes"]["corrected"] < headline["rmse"]["without_barcodes"]["raw"]


def test_a_pool_without_barcodes_shows_bias_only_against_genotypes(study, run_tool):
    words = [*study.arguments, "--barcodes", "ignore", "--pool-size", 12]
    assert run_tool("pool-bias", *words, report=True).summary["headline"]["reference_bias"] is None
    known = ["--genotypes", study.folder / "genotypes.vcf", "--members", study.folder / "members.csv"]
    assert run_tool("pool-bias", *words, *known).summary["headline"]["reference_bias"] == pytest.approx(
        0.56, abs=0.015
    )


def test_other_peoples_genotypes_are_refused(study, run_tool):
    with pytest.raises(DataError, match="contradict the reads"):
        run_tool("pool-bias", *study.arguments, "--genotypes", study.folder / "swapped.vcf")


def test_a_profile_gives_what_pool_frequency_would_learn(study, run_tool):
    profile = run_tool("pool-bias", *study.arguments).folder / "profile.json"
    stored = run_tool("pool-frequency", *study.arguments, "--profile", profile)
    learnt = run_tool(
        "pool-frequency", *study.arguments, "--reference-bias", read_profile(profile).factors.reference_bias
    )
    assert stored.summary["fitted"]["from_profile"]
    assert stored["frequencies"].equals(learnt["frequencies"])


def test_the_first_version_of_the_profile_still_opens(test_data, run_tool):
    words = [
        test_data / "pool-case1.bam",
        "--reference",
        test_data / "pool-reference.fa",
        "--profile",
        STORED,
    ]
    fitted = run_tool("pool-frequency", *words).summary["fitted"]
    assert fitted["reference_bias"] == pytest.approx(0.535, abs=0.001)
    assert not fitted["from_profile"]
    assert len(read_profile(STORED).calibration(pools=1).pools) == 1


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"version": 99}, "version 99"),
        ({"factors": {"error_rate": 7}}, "altered"),
        ({"format": 1}, "not a whole profile"),
    ],
)
def test_an_altered_profile_is_refused(change, complaint, tmp_path):
    path = Path(shutil.copy(STORED, tmp_path))
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(DataError, match=complaint):
        read_profile(path)


def test_real_reads_have_the_published_bias(reference_data, run_tool):
    folder = reference_data / "pool" / "kg_pools"
    known = ["--reference", folder / "chr20_slice.fa", "--genotypes", folder / "genotypes.vcf"]
    headline = run_tool("pool-bias", *(folder / name for name in GENOME_POOLS), *known).summary["headline"]
    assert headline["reference_bias"] == pytest.approx(0.508, abs=0.006)
    assert headline["share_cv"] == pytest.approx(0.35, abs=0.05)
