import itertools
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

from seqsure_tools._catalogue import find_tool

settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def test_data():
    return ROOT / "test-data"


@pytest.fixture(scope="session")
def reference_data():
    """Public data with known truth. Its licences keep it out of the repository."""
    folder = ROOT.parent / "shared" / "reference"
    if not folder.is_dir():
        pytest.skip("the public reference data is not at ../shared/reference")
    return folder


@pytest.fixture(scope="session")
def installed():
    """Finds a peer program, such as `installed("bcftools")`, or skips the test."""
    return lambda program: shutil.which(program) or pytest.skip(f"{program} is not installed")


@pytest.fixture
def run_tool(tmp_path):
    """Runs a tool in this process, with no report unless `report=True`, and returns its `Results`."""
    folders = (tmp_path / f"run{number}" for number in itertools.count())

    def run(name, *words, report=False):
        options = ["--out", next(folders), *([] if report else ["--no-report"])]
        return find_tool(name).execute([str(word) for word in (*words, *options)])

    return run
