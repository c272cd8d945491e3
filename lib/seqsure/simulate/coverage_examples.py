"""The coverage examples in test-data/."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from seqsure.analyses.coverage_histogram import measure_pilot
from seqsure.formats.pilot import write_pilot
from seqsure.genome.contigs import Contigs
from seqsure.simulate.library import Library
from seqsure.simulate.populations import paper_population

# Small enough for test-data/: 0.6x of a genome of two megabases, with 2% duplicates.
PILOT = Library(
    contigs=Contigs(("chr1", "chr2"), (1_200_000, 800_000)),
    molecules=300_000,
    unevenness=0.3,
    optical_share=0.005,
    unmapped_share=0.03,
    seed=11,
)
_PLATE = {
    "pilot-even": replace(PILOT, molecules=5e6, unevenness=0.15, seed=12),
    "pilot-single-cell": replace(PILOT, molecules=2e6, unevenness=1.2, lost_share=0.15, seed=13),
    "pilot-exhausted": replace(PILOT, molecules=60_000, seed=14),
}
_SHEET = """sample\tfile\tregions\tmin_depth\tfraction\tmean_depth
genome\tpilot.bam\t\t8\t0.9\t
panel\tpilot.bam\tpilot-targets.bed\t8\t0.8\t
even\tpilot-even.tsv\t\t\t\t30
single cell\tpilot-single-cell.tsv\t\t4\t0.6\t
exhausted\tpilot-exhausted.tsv\t\t10\t0.9\t
"""


def write_examples(folder: Path) -> None:
    PILOT.write(folder / "pilot.bam", 13_000)
    for name, library in _PLATE.items():
        reads = folder / f"{name}.bam"
        library.write(reads, 40_000)
        write_pilot(folder / f"{name}.tsv", measure_pilot(reads))
        reads.unlink()
    targets = (f"chr1\t{start}\t{start + 20_000}\n" for start in range(0, 1_200_000, 40_000))
    (folder / "pilot-targets.bed").write_text("".join(targets))
    (folder / "pilot-plate.tsv").write_text(_SHEET)
    for name, effort in (("pilot-counts", 0.3), ("pilot-deep-counts", 30)):
        rows = paper_population("ln", 200_000).sample(np.random.default_rng(15), effort).as_dict().items()
        (folder / f"{name}.tsv").write_text("".join(f"{count}\t{items}\n" for count, items in rows))
