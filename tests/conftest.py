import shutil
from pathlib import Path

import pytest
from hypothesis import settings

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
