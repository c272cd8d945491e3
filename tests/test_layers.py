"""Imports run one way: formats -> a family -> report."""

import ast
from pathlib import Path

import pytest

LIBRARY = Path(__file__).parents[1] / "lib/seqsure"
BASE = {"arrays", "errors", "kernels", "parallel", "progress", "words", "genome"}
FAMILIES = {"coverage", "pool", "replicates"}
MAY_IMPORT = {
    **dict.fromkeys(BASE | FAMILIES, BASE),
    "formats": BASE | FAMILIES,  # for the types that files are read into and written from
    "simulate": BASE | FAMILIES | {"formats", "analyses"},
    "analyses": BASE | FAMILIES | {"formats", "simulate"},
    "report": BASE | FAMILIES | {"formats", "analyses"},
    "toolkit": BASE | {"report"},
}
MODULES = [path for path in sorted(LIBRARY.rglob("*.py")) if path.name != "__init__.py"]


def layer(path):
    return path.relative_to(LIBRARY).parts[0].removesuffix(".py")


def imports(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def calls(path):
    functions = (node.func for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.Call))
    return {getattr(function, "id", getattr(function, "attr", "")) for function in functions}


@pytest.mark.parametrize("name", sorted(MAY_IMPORT))
def test_a_layer_imports_only_what_lies_below_it(name):
    allowed = MAY_IMPORT[name] | {name, "__version__"}
    ours = ((path.name, module) for path in MODULES if layer(path) == name for module in imports(path))
    assert not [(file, m) for file, m in ours if m.startswith("seqsure") and m.split(".")[1] not in allowed]


def test_every_module_has_a_layer():
    assert {layer(path) for path in MODULES} == set(MAY_IMPORT)


def test_a_family_opens_no_file_and_prints_nothing():
    forbidden = {
        "open",
        "print",
        "read_text",
        "read_bytes",
        "write_text",
        "write_bytes",
        "read_csv",
        "to_csv",
    }
    assert not [
        (path.name, used) for path in MODULES if layer(path) in FAMILIES and (used := calls(path) & forbidden)
    ]


def test_nothing_can_reach_the_network():
    networking = ("socket", "http", "requests", "urllib.request", "ftplib")
    assert not [
        (path.name, name) for path in MODULES for name in imports(path) if name.startswith(networking)
    ]
