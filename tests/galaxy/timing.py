"""How long a Galaxy job takes from the click to its outputs."""

import time

from tests.galaxy.checks import run_tool, upload


def time_jobs(api, alignments):
    """A job of each family on the examples, and a plan from each of the BAM files `alignments`."""
    history = api.histories.create_history("Timing")["id"]

    def uploaded(datatype, *files):
        return {"values": [upload(api, history, file, datatype) for file in files]}

    reference = {"reference|source": "built_in", "reference|genome": "example"}
    jobs = [
        (
            "pool_frequency",
            "",
            {"alignments": uploaded("bam", "pool-case1.bam", "pool-control1.bam"), **reference},
        ),
        ("replicate_merge", "", {"vcfs": uploaded("vcf_bgzip", "replicates-joint.vcf.gz")}),
        *(
            ("coverage_plan", f"of {file}", {"pilots": uploaded("bam", file)})
            for file in ["pilot.bam", *alignments]
        ),
    ]
    for tool, about, inputs in jobs * 2:  # the first round may compile
        start = time.perf_counter()
        job, _ = run_tool(api, history, f"seqsure_{tool}", inputs)
        print(tool, about, job["state"], f"{time.perf_counter() - start:.0f} s", flush=True)
