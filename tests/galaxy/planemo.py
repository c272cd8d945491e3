"""`planemo test` against a running Galaxy, with the reason for each failure printed."""

import json
import subprocess

from tests.galaxy.servers import TEST_SECONDS


def planemo_test(server, targets, work):
    report = work / "planemo.json"
    command = [
        "planemo",
        "test",
        "--engine",
        "external_galaxy",
        "--no_shed_install",
        "--test_output_json",
        report,
    ]
    command += ["--galaxy_url", server.url, "--galaxy_admin_key", server.key, "--galaxy_user_key", server.key]
    done = subprocess.run([*command, *targets], cwd=work, timeout=TEST_SECONDS)
    for test in json.loads(report.read_text())["tests"] if report.exists() else []:
        if (result := test["data"])["status"] != "success":
            problems = [result.get("execution_problem"), *(result.get("output_problems") or [])]
            for text in filter(None, [test["id"], *problems, (result.get("job") or {}).get("stderr")]):
                print(text[:1500])
    done.check_returncode()
