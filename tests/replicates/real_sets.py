"""The public sets of replicates with truth, and a callset's errors on them."""

from dataclasses import dataclass
from pathlib import Path

from seqsure.analyses.replicate_compare import compare_models


@dataclass(frozen=True)
class RealSet:
    vcfs: tuple[Path, ...]
    folder: Path  # of its truth and regions

    @property
    def scoring(self):
        return {"truth": self.folder / "truth.vcf.gz", "regions": self.folder / "confident.bed.gz"}


def real_sets(reference_data):
    root = reference_data / "replicates"
    chr21, chr1 = root / "chr21_three_runs", root / "chr1_three_pipelines"
    runs = ("wgs_gatk16", "wgs_trio_gt_only", "exome_hc31")
    return {
        "chr21_three_runs": RealSet(tuple(chr21 / f"{name}.vcf.gz" for name in runs), chr21),
        "chr1_three_pipelines": RealSet(
            tuple(chr1 / f"{n}.vcf.gz" for n in ("gatk16.g", "hc34", "ug34")), chr1
        ),
        "chr21_joint": RealSet((root / "split_depth" / "chr21_joint.vcf.gz",), chr21),
        "chr1_joint": RealSet((root / "split_depth" / "chr1_joint.vcf.gz",), chr1),
    }


def errors(vcfs, kind="snv", **options):
    """False positives plus false negatives, for each model and for the best input."""
    return errors_in(compare_models(vcfs, **options), kind)


def errors_in(comparison, kind):
    rows = [row for row in comparison.rows if row["type"] == kind and row["kind"] != "truth"]
    inputs = [row["fp"] + row["fn"] for row in rows if row["kind"] == "input"]
    models = {row["callset"]: row["fp"] + row["fn"] for row in rows if row["kind"] == "model"}
    return {"best input": min(inputs), **models} if rows else {}
