import os
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

NOTEBOOKS = Path(__file__).parents[2] / "widgets/notebooks"


@pytest.mark.parametrize(
    ("name", "shown"), [("coverage", "reachable"), ("pools", "3551"), ("replicates", "2426")]
)
def test_a_tutorial_is_stored_without_outputs_and_runs(name, shown, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    notebook = nbformat.read(NOTEBOOKS / f"{name}.ipynb", as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    NotebookClient(notebook, timeout=600, store_widget_state=False).execute(cwd=tmp_path)
    texts = [
        output.get("data", {}).get("text/plain", "")
        for cell in notebook.cells
        for output in cell.get("outputs", [])
    ]
    assert any(shown in text for text in texts)
