"""The replicate examples in test-data/: three libraries of one individual, called together and one by one."""

from pathlib import Path

from seqsure.simulate.replicates import Design, simulate_replicates

_DESIGN = Design(sites=3000, depth=16, seed=5)
_UNCONFIDENT = 50_000  # bases at the start of each contig


def write_examples(folder: Path) -> None:
    individual = simulate_replicates(_DESIGN)
    vcfs = [individual.write_truth(folder / "replicates-truth.vcf.gz")]
    vcfs.append(individual.write_calls(folder / "replicates-joint.vcf.gz", range(_DESIGN.replicates)))
    for number in range(_DESIGN.replicates):
        vcfs.append(individual.write_calls(folder / f"replicate{number + 1}.vcf.gz", [number], ["patient"]))
    for vcf in vcfs:
        Path(f"{vcf}.tbi").unlink()

    confident = (f"{contig}\t{_UNCONFIDENT}\t{length}\n" for contig, length in individual.contigs.items())
    (folder / "replicates-confident.bed").write_text("".join(confident))
    names, hard = list(individual.contigs), individual.is_hard
    places = zip(individual.contig[hard], individual.position[hard], strict=True)
    difficult = (
        f"{names[contig]}\t{max(position - 50, 0)}\t{position + 50}\n" for contig, position in places
    )
    (folder / "replicates-difficult.bed").write_text("".join(difficult))
