"""Starts Galaxy and a Tool Shed on loopback, with everything that would call out switched off."""

import json
import os
import secrets
import signal
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import requests
from bioblend.galaxy import GalaxyInstance

ROOT = Path(__file__).parents[2]
WRAPPERS = ROOT / "galaxy_wrappers"
WORKFLOWS = sorted((WRAPPERS / "workflows").glob("*.gxwf.yml"))
TOOLS = sorted(path for path in WRAPPERS.glob("*.xml") if path.read_text().startswith("<tool "))
ADMIN = "admin@example.org"
START_SECONDS, TEST_SECONDS = 420, 1500


@dataclass(frozen=True)
class Server:
    url: str
    key: str
    password: str

    @property
    def api(self):
        return GalaxyInstance(self.url, self.key)


def requirements():
    return {
        item.text: item.get("version")
        for item in ElementTree.parse(WRAPPERS / "macros.xml").iter("requirement")
    }


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for(condition, what, seconds=START_SECONDS):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(requests.ConnectionError, requests.Timeout):
            if result := condition():
                return result
        time.sleep(1)
    raise TimeoutError(f"{what} took more than {seconds} seconds")


@contextmanager
def running(command, work, environment, ready_url=None):
    """Run a server until the block ends, logging to a file in `work`."""
    log = work / f"{command[0]}.log"
    with log.open("w") as output:
        process = subprocess.Popen(
            command,
            cwd=work,
            env=os.environ | environment,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )

    def is_ready():
        if process.poll() is not None:
            raise RuntimeError(f"{command[0]} stopped:\n{log.read_text()[-3000:]}")
        return requests.get(ready_url, timeout=10).ok

    try:
        if ready_url:
            wait_for(is_ready, f"Starting {command[0]}")
        yield
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@contextmanager
def galaxy(work, job_setup, *, port=None, shed_url=None):
    """A Galaxy with the checkout's wrappers or, given a Tool Shed, with none. Jobs first run `job_setup`."""
    url = f"http://127.0.0.1:{port or free_port()}"
    bootstrap_key, password = secrets.token_hex(16), secrets.token_urlsafe(9)
    work.mkdir(parents=True, exist_ok=True)
    config = work / "galaxy.yml"
    config.write_text(json.dumps({"galaxy": _galaxy_settings(work, url, bootstrap_key, job_setup, shed_url)}))
    environment = {"GALAXY_CONFIG_FILE": str(config)}
    queues = "celery,galaxy.internal,galaxy.external"
    with ExitStack() as stack:
        web = ["galaxy-web", "--bind", url.removeprefix("http://")]
        stack.enter_context(running(web, work, environment, f"{url}/api/version"))
        worker = [
            "celery",
            "--app",
            "galaxy.celery",
            "worker",
            "--pool=threads",
            "--concurrency=2",
            "-Q",
            queues,
        ]
        stack.enter_context(running(worker, work, environment))
        users = GalaxyInstance(url, bootstrap_key).users
        admin = users.create_local_user("admin", ADMIN, password)
        yield Server(url, users.create_user_apikey(admin["id"]), password)


def _galaxy_settings(work, url, bootstrap_key, job_setup, shed_url):
    def written(name, text):
        (work / name).parent.mkdir(parents=True, exist_ok=True)
        (work / name).write_text(text)
        return str(work / name)

    for package, version in requirements().items():
        written(f"deps/{package}/{version}/env.sh", job_setup)
    section = f'<section id="seqsure" name="seqsure"><tool_dir dir="{WRAPPERS}" recursive="false"/></section>'
    tools = f'<toolbox><tool file="data_source/upload.xml"/>{"" if shed_url else section}</toolbox>'
    shed = f'<tool_shed name="local" url="{shed_url}/"/>' if shed_url else ""
    genomes = written(
        "fasta_indexes.loc", f"example\texample\tExample genome\t{ROOT}/test-data/pool-reference.fa\n"
    )
    tables = (
        (WRAPPERS / "tool_data_table_conf.xml.sample")
        .read_text()
        .replace("tool-data/fasta_indexes.loc", genomes)
    )
    return {
        "data_dir": str(work / "data"),
        "managed_config_dir": str(work / "config"),
        "tool_config_file": written("tools.xml", tools),
        "tool_sheds_config_file": written("sheds.xml", f"<tool_sheds>{shed}</tool_sheds>"),
        "tool_data_table_config_path": written("tables.xml", tables),
        "tool_dependency_dir": str(work / "deps"),
        "dependency_resolvers": [{"type": "galaxy_packages"}],
        "galaxy_infrastructure_url": url,
        "bootstrap_admin_api_key": bootstrap_key,
        "admin_users": ADMIN,
        "id_secret": secrets.token_hex(16),
        "log_level": "INFO",
        # With Celery a job takes seconds; without it, each loads Galaxy anew to set metadata.
        "enable_celery_tasks": True,
        "metadata_strategy": "directory_celery",
        "job_config": {
            "runners": {"local": {"load": "galaxy.jobs.runners.local:LocalJobRunner", "workers": 2}},
            "execution": {
                "default": "local",
                "environments": {"local": {"runner": "local", "local_slots": 2}},
            },
        },
        "conda_auto_init": False,
        "conda_auto_install": False,
        "enable_mulled_containers": False,
        "involucro_auto_init": False,
        "container_resolvers": [{"type": "explicit"}],
        "enable_tool_shed_check": False,
        "biotools_use_api": False,
        "edam_panel_views": "",
        "tool_training_recommendations": False,
        "enable_old_display_applications": False,
        "gtn_database_refresh_interval": 0,
        "iwc_manifest_refresh_interval": 0,
    }


@contextmanager
def tool_shed(work, categories):
    """An empty Tool Shed whose one user is called seqsure."""
    port, bootstrap_key, password = free_port(), secrets.token_hex(16), secrets.token_urlsafe(9)
    url = f"http://127.0.0.1:{port}"
    for folder in ("files", "tmp", "hgweb"):
        (work / "database" / folder).mkdir(parents=True)
    settings = {
        "database_connection": f"sqlite:///{work}/database/shed.sqlite",
        "file_path": str(work / "database/files"),
        "new_file_path": str(work / "database/tmp"),
        "hgweb_config_dir": str(work / "database/hgweb"),
        "data_dir": str(work / "database"),
        "bootstrap_admin_api_key": bootstrap_key,
        "admin_users": ADMIN,
        "id_secret": secrets.token_hex(16),
        "tool_shed_url": url,
    }
    (work / "shed.yml").write_text(json.dumps({"tool_shed": settings}))
    command = [
        "uvicorn",
        "--factory",
        "tool_shed.webapp.fast_factory:factory",
        "--host=127.0.0.1",
        f"--port={port}",
    ]
    with running(command, work, {"TOOL_SHED_CONFIG_FILE": str(work / "shed.yml")}, f"{url}/api/version"):

        def post(path, **body):
            requests.post(
                url + path, json=body, headers={"x-api-key": bootstrap_key}, timeout=60
            ).raise_for_status()

        for name in categories:
            post("/api/categories", name=name, description=name)
        post("/api/users", username="seqsure", email=ADMIN, password=password)
        key = requests.get(f"{url}/api/authenticate/baseauth", auth=(ADMIN, password), timeout=60).json()[
            "api_key"
        ]
        yield Server(url, key, password)
