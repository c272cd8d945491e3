"""Runs seqsure in a real Galaxy on loopback. Its data lasts only as long as the command."""

import argparse
import shlex
import signal
import subprocess
import tempfile
from pathlib import Path

import yaml

from tests.galaxy.checks import check_names_stay_text, check_shards_give_the_same_tables
from tests.galaxy.planemo import planemo_test
from tests.galaxy.servers import ADMIN, ROOT, TOOLS, WORKFLOWS, galaxy
from tests.galaxy.shed import install_and_test
from tests.galaxy.timing import time_jobs

IN_THE_CHECKOUT = f'export PATH={shlex.quote(str(ROOT / ".venv/bin"))}:"$PATH"\n'


def serve(work, arguments):
    """Start Galaxy with the tools, workflows and example data, until Ctrl-C."""
    print("Starting Galaxy, which takes a minute or two", flush=True)
    with galaxy(work, IN_THE_CHECKOUT, port=arguments.port) as server:
        for workflow in WORKFLOWS:
            server.api.workflows.import_workflow_dict(yaml.safe_load(workflow.read_text()))
        history = server.api.histories.create_history("seqsure examples")
        for path in sorted((ROOT / "test-data").iterdir()):
            if path.suffix not in (".bai", ".fai", ".tbi", ".csi"):
                server.api.tools.upload_file(str(path), history["id"])
        print(f"Open {server.url} and log in as {ADMIN} with the password {server.password}", flush=True)
        print('The example data is under Histories, as "seqsure examples".')
        print(f"The API key is {server.key}. Ctrl-C stops Galaxy and discards its data.", flush=True)
        signal.pause()


def test(work, arguments):
    """Run `planemo test` on every wrapper and workflow, or on those whose names hold one of the words."""
    with galaxy(work, IN_THE_CHECKOUT) as server:
        for paths in (TOOLS, WORKFLOWS):
            if chosen := [
                path for path in paths if any(word in path.name for word in arguments.words or [""])
            ]:
                planemo_test(server, chosen, work)
        if not arguments.words:
            check_names_stay_text(server.api)
            check_shards_give_the_same_tables(server.api)


def lint(work, arguments):
    """Run planemo's linters on the wrappers and workflows; a warning is a failure."""
    for linter, paths in (("lint", TOOLS), ("workflow_lint", WORKFLOWS)):
        subprocess.run(
            ["planemo", linter, "--fail_level", "warn", "--report_level", "warn", *paths], check=True
        )


def shed(work, arguments):
    """Upload to a Tool Shed, install from it, and test with only the declared requirements."""
    install_and_test(work, arguments.words)


def time(work, arguments):
    """Time a job of each family, and a plan from each BAM file named."""
    with galaxy(work, IN_THE_CHECKOUT) as server:
        time_jobs(server.api, [str(Path(word).absolute()) for word in arguments.words])


parser = argparse.ArgumentParser(prog="scripts/galaxy", description=__doc__)
commands = parser.add_subparsers(required=True)
for action in (serve, test, lint, shed, time):
    subparser = commands.add_parser(action.__name__, help=action.__doc__)
    subparser.set_defaults(action=action)
    if action is serve:
        subparser.add_argument("--port", type=int, default=8944)
    elif action is not lint:
        subparser.add_argument("words", nargs="*")
parsed = parser.parse_args()
signal.signal(signal.SIGTERM, signal.default_int_handler)
with tempfile.TemporaryDirectory(prefix="seqsure-galaxy-", ignore_cleanup_errors=True) as folder:
    try:
        parsed.action(Path(folder), parsed)
    except KeyboardInterrupt:
        raise SystemExit(130) from None
    except subprocess.CalledProcessError as error:
        raise SystemExit(error.returncode) from None
