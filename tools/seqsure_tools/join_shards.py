"""Puts the results of shards together into the tables that one run would give."""

import sys
from dataclasses import dataclass
from pathlib import Path

from seqsure.report.findings import Findings
from seqsure.toolkit.options import CommonOptions
from seqsure.toolkit.parameters import argument
from seqsure.toolkit.tool import Tool
from seqsure_tools import coverage_histogram, pool_frequency


@dataclass(frozen=True, kw_only=True)
class Parameters(CommonOptions):
    results: tuple[Path, ...] = argument(
        "Results of the shards",
        "What coverage-histogram or pool-frequency wrote for each shard: folders, or tar files of them.",
        formats=["results"],
    )


def run(parameters: Parameters, out: Path) -> Findings:
    from seqsure.toolkit.shards import shards_in_order

    shards = shards_in_order(parameters.results)
    if shards[0].summary["tool"] == pool_frequency.TOOL.name:
        from seqsure.analyses.pool_shards import join_pool_shards
        from seqsure.report.pool_frequency import frequency_findings

        return frequency_findings(join_pool_shards([shard.folder for shard in shards], out))

    from seqsure.analyses.coverage_shards import join_coverage_shards

    summaries = {shard.folder: shard.summary for shard in shards}
    return coverage_histogram.deliver(join_coverage_shards(summaries, parameters.threads), out)


TOOL = Tool(
    name="join-shards",
    family="Shards",
    question="How do I put the results of a divided job back together?",
    parameters=Parameters,
    run=run,
    outputs={
        name: about
        for tool in (coverage_histogram.TOOL, pool_frequency.TOOL)
        for name, about in tool.outputs.items()
        if not about.startswith("With --shard")
    },
    example="pilot-shard-1.tar pilot-shard-2.tar",
)

if __name__ == "__main__":
    sys.exit(TOOL.main())
