"""What there is to say of a split, and of one shard of a library."""

from functools import partial
from typing import TYPE_CHECKING

from seqsure.report.findings import Findings
from seqsure.words import amount, counted, percent

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from seqsure.analyses.coverage_shards import ShardOfLibrary
    from seqsure.analyses.split_genome import Split


def split_findings(split: "Split", asked: int) -> Findings:
    made, busiest = len(split.shards), split.work_shares.max()
    return Findings(
        answer=(
            f"The genome is cut into {counted(made, 'shard')}; the busiest has {percent(busiest)} "
            "of the work. Run your tool on each with --shard, and give all the results to join-shards."
        ),
        notes=[f"The reads lie too close together for {asked:,} shards."] * (made < asked),
        draw=partial(_draw_split, split),
        headline={"shards": made, "largest_share_of_work": busiest},
    )


def shard_findings(part: "ShardOfLibrary") -> Findings:
    shard = part.shard
    return Findings(
        answer=(
            f"Shard {shard.number} of {shard.count} holds {amount(part.reads.reads)} reads. "
            "Give the results of every shard to join-shards for the histogram."
        ),
        draw=partial(_draw_reads, {"used": part.reads.used, **part.reads.left_out}),
        headline={"reads": part.reads.reads, "reads_used": part.reads.used},
        fitted={"shard": shard, "surveys": part.surveys},
        left_out={f"{reason}_reads": count for reason, count in part.reads.left_out.items()},
    )


def _draw_split(split: "Split", figure: "Figure") -> None:
    numbers = [shard.number for shard in split.shards]
    lengths = [100 * (shard.end - shard.start) / shard.places for shard in split.shards]
    panels = (("% of the work", 100 * split.work_shares, "C0"), ("% of the genome", lengths, "C7"))
    for axes, (label, shares, colour) in zip(figure.subplots(1, 2), panels, strict=True):
        axes.bar(numbers, shares, color=colour)
        axes.set(xlabel="Shard", ylabel=label)
        axes.xaxis.get_major_locator().set_params(integer=True)


def _draw_reads(reads: dict[str, int], figure: "Figure") -> None:
    axes = figure.subplots()
    bars = axes.barh([reason.replace("_", " ") for reason in reads], list(reads.values()))
    axes.bar_label(bars, [f"{count:,}" for count in reads.values()], padding=3)
    axes.set(xlabel="Reads", title="What became of this shard's reads")
    axes.invert_yaxis()
