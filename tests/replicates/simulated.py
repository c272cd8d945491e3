"""Simulated replicates on disk, and how a merge of them compares with their truth."""

import numpy as np

from seqsure.analyses.replicate_merge import merge_replicates
from seqsure.replicates.calls import site_keys
from seqsure.simulate.replicates import Design, simulate_replicates


class Simulated:
    def __init__(self, folder, *, separate=False, blocks=0, **design):
        self.individual = individual = simulate_replicates(Design(**design))
        replicates = range(individual.depth.shape[1])
        self.truth = individual.write_truth(folder / "truth.vcf.gz")
        if separate or blocks:
            self.vcfs = [
                individual.write_calls(folder / f"rep{n + 1}.vcf.gz", [n], blocks=blocks) for n in replicates
            ]
        else:
            self.vcfs = [individual.write_calls(folder / "joint.vcf.gz", replicates)]

    def merged(self, model="auto", **options):
        return merge_replicates(self.vcfs, model=model, threads=1, **options).merged

    def true_category(self, merged):
        keys = site_keys(self.individual.contig, self.individual.position)
        return self.individual.truth[np.searchsorted(keys, merged.inputs.key & ~1)]

    def errors(self, merged):
        """Wrong categories, among the sites that some replicate calls."""
        return np.count_nonzero(merged.category != self.true_category(merged))

    def calibration(self, merged, edges=(0, 10, 20, 30, 100)):
        """For each band of genotype quality: the errors stated, and those observed."""
        quality = merged.qualities(slice(None))[1]
        wrong = merged.category != self.true_category(merged)
        return [
            np.histogram(quality, edges, weights=weights)[0]
            for weights in (10 ** (-quality / 10), 1.0 * wrong)
        ]
