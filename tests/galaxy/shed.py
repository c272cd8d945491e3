"""The Tool Shed path from end to end: build, upload, install, and test as a strict cluster would run it."""

import os
import re
import shlex
import shutil
import subprocess
import sys

import yaml
from bioblend.toolshed import ToolShedInstance

from tests.galaxy.planemo import planemo_test
from tests.galaxy.servers import (
    TEST_SECONDS,
    TOOLS,
    WORKFLOWS,
    WRAPPERS,
    galaxy,
    requirements,
    tool_shed,
    wait_for,
)

NAMES_ON_PYPI = {"matplotlib-base": "matplotlib", "python-isal": "isal"}


def bare_environment(folder):
    """Python with the wrappers' requirements and nothing else: no seqsure."""
    pins = [
        f"{NAMES_ON_PYPI.get(name, name)}=={version}"
        for name, version in requirements().items()
        if name != "python"
    ]
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    subprocess.run(
        [folder / "bin/pip", "install", "--quiet", "--disable-pip-version-check", *pins], check=True
    )
    return folder


def strict_python(work):
    """A `python` that can write neither to its code nor to a home folder, even when started by root."""
    python = bare_environment(work / "bare") / "bin/python"
    wrapper = work / "strict/python"
    wrapper.parent.mkdir()
    powerless = "setpriv --bounding-set=-all --inh-caps=-all" if os.geteuid() == 0 else ""
    wrapper.write_text(
        "#!/bin/sh\n"
        "unset XDG_CACHE_HOME XDG_CONFIG_HOME NUMBA_CACHE_DIR MPLCONFIGDIR\n"
        f'HOME=/proc/nowhere exec {powerless} {shlex.quote(str(python))} "$@"\n'
    )
    wrapper.chmod(0o755)
    return wrapper


def with_installed_ids(workflow, tools, work):
    """A copy of a workflow, beside its tests, that names the tools as the manual tells administrators to."""
    (work / "test-data").symlink_to(WRAPPERS / "test-data")
    copy = shutil.copytree(workflow.parent, work / "workflows") / workflow.name
    installed = {tool.split("/")[-2]: tool for tool in tools}
    copy.write_text(re.sub(r"(?<=tool_id: )\w+", lambda short: installed[short[0]], copy.read_text()))
    return copy


def install_and_test(work, words):
    categories = yaml.safe_load((WRAPPERS / ".shed.yml").read_text())["categories"]
    job_setup = f'export PATH={shlex.quote(str(strict_python(work).parent))}:"$PATH"\n'
    with (
        tool_shed(work / "shed", categories) as shed,
        galaxy(work / "galaxy", job_setup, shed_url=shed.url) as server,
    ):
        upload = ["planemo", "shed_create", "--shed_target", shed.url, "--shed_key", shed.key, WRAPPERS]
        subprocess.run(upload, cwd=work, check=True, timeout=600)
        (revision,) = ToolShedInstance(shed.url).repositories.get_ordered_installable_revisions(
            "seqsure", "seqsure"
        )
        server.api.toolshed.install_repository_revision(
            shed.url, "seqsure", "seqsure", revision, new_tool_panel_section_label="seqsure"
        )

        def installed():
            tools = [tool["id"] for tool in server.api.tools.get_tools() if "/repos/seqsure/" in tool["id"]]
            return len(tools) == len(TOOLS) and tools

        tools = wait_for(installed, "Installing from the Tool Shed")
        (code,) = (work / "galaxy").glob(f"data/shed_tools/**/{revision}/seqsure")
        subprocess.run(["chmod", "-R", "a-w", code], check=True)
        try:
            for tool in tools:
                if any(word in tool for word in words or [""]):
                    tool_id, _, version = tool.rpartition("/")
                    command = ["galaxy-tool-test", "-u", server.url, "-k", server.key, "-a", server.key]
                    command += ["-t", tool_id, "--tool-version", version, "--parallel-tests", "2"]
                    command += ["--with-reference-data"]
                    done = subprocess.run(
                        command, cwd=work, capture_output=True, text=True, timeout=TEST_SECONDS
                    )
                    print(done.stdout + done.stderr if done.returncode else f"{tool}: passed", flush=True)
                    done.check_returncode()
            if any(word in WORKFLOWS[-1].name for word in words or [""]):
                planemo_test(server, [with_installed_ids(WORKFLOWS[-1], tools, work)], work)
            assert not list(code.rglob("__pycache__")), "the jobs could write to their code"
        finally:
            subprocess.run(["chmod", "-R", "u+w", code], check=True)
