"""The wrappers as Galaxy's own parser sees them. `scripts/galaxy test` runs them on a server."""

import tomllib
from pathlib import Path

import pytest
from galaxy.tool_util.lint import get_lint_context_for_tool_source
from galaxy.tool_util.parser import get_tool_source

from seqsure import __version__
from seqsure.toolkit.galaxy import SET_BY_GALAXY
from seqsure_tools._catalogue import find_tool, tool_names

ROOT = Path(__file__).parents[1]
CALLING_OUT = ["BioToolsValid"]

pytestmark = pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")


def wrapper(name):
    return get_tool_source(str(ROOT / "galaxy_wrappers" / f"{name.replace('-', '_')}.xml"))


@pytest.mark.parametrize("name", tool_names())
def test_a_wrapper_is_lint_free_and_offers_every_parameter(name):
    source = wrapper(name)
    found = get_lint_context_for_tool_source(source, skip_types=CALLING_OUT)
    assert [str(message) for message in found.error_messages + found.warn_messages] == []
    assert source.parse_version().startswith(f"{__version__}+")

    offered = {
        field.get("argument") or field.get("name").upper() for field in source.root.iterfind("inputs//param")
    }
    assert {p.flag for p in find_tool(name).described if p.name not in SET_BY_GALAXY} <= offered
    assert {test.get("expect_failure") for test in source.root.iterfind("tests/test")} == {None, "true"}


def test_the_wrappers_require_what_the_library_imports():
    on_conda = {"isal": "python-isal", "matplotlib": "matplotlib-base"}
    needed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    names = {requirement.partition(">")[0] for requirement in needed} - {
        "rich"
    }  # which only a terminal needs
    required = {item.text for item in wrapper("coverage-plan").root.iter("requirement")}
    assert required == {"python", *(on_conda.get(name, name) for name in names)}
