"""What planemo's tests cannot express."""

from tests.galaxy.servers import ROOT

NAMES = ['café 1\'s "pilot"', "$(touch hacked) `id`; #if $x", "-o, b"]


def run_tool(api, history, tool, inputs):
    """The job once it has ended, and its outputs by name."""
    started = api.tools.run_tool(history, tool, inputs)
    job = started["jobs"][0]["id"]
    api.jobs.wait_for_job(job, maxwait=600, interval=1, check=False)
    return api.jobs.show_job(job, full_details=True), {
        out["output_name"]: out["id"] for out in started["outputs"]
    }


def upload(api, history, file, datatype, name=None):
    (dataset,) = api.tools.upload_file(str(ROOT / "test-data" / file), history, file_type=datatype)["outputs"]
    api.datasets.wait_for_dataset(dataset["id"], interval=1, maxwait=600)
    api.histories.update_dataset(history, dataset["id"], name=name or file)
    return {"src": "hda", "id": dataset["id"]}


def check_names_stay_text(api):
    history = api.histories.create_history("Awkward names")["id"]
    callsets = [
        upload(api, history, f"replicate{n}.vcf.gz", "vcf_bgzip", name) for n, name in enumerate(NAMES, 1)
    ]
    job, outputs = run_tool(api, history, "seqsure_replicate_merge", {"vcfs": {"values": callsets}})
    assert job["state"] == "ok", job
    rows = api.datasets.download_dataset(outputs["inputs"]).decode().splitlines()[1:]
    names = list(dict.fromkeys(row.split("\t")[0] for row in rows))
    assert names[:3] == [NAMES[0], NAMES[1], "o, b"], names

    counts = upload(api, history, "pool-counts.vcf", "vcf")
    for text in NAMES[:2]:
        job, _ = run_tool(api, history, "seqsure_pool_association", {"frequencies": counts, "cases": text})
        shown = [message["desc"] for message in job["job_messages"]]
        assert any(f"--cases names {text!r}" in message for message in shown), shown
    print("Dataset names and text fields stay text, and a failed job shows its one line")


def check_shards_give_the_same_tables(api):
    """Compares the runs that planemo made of the two workflows for pools."""
    invocations = (
        api.invocations.show_invocation(found["id"]) for found in api.invocations.get_invocations()
    )
    whole, sharded = [run["outputs"] for run in invocations if "association" in run["outputs"]][:2]
    for table in ("frequencies", "association"):
        assert api.datasets.download_dataset(whole[table]["id"]) == api.datasets.download_dataset(
            sharded[table]["id"]
        )
    print("Shards give the tables of one job")
