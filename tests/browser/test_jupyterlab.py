"""The forms in a real JupyterLab. SEQSURE_SCREENSHOTS names a folder for a picture of each step."""

import os
import secrets
import socket
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.chromium import chromium_page

expect.set_options(timeout=120_000)


@pytest.fixture
def notebook(tmp_path):
    """A page on which `seqsure_widgets.app()` has been run."""
    cell = nbformat.v4.new_code_cell("import seqsure_widgets\nseqsure_widgets.app()")
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=[cell], metadata=kernel), tmp_path / "app.ipynb")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port, token = probe.getsockname()[1], secrets.token_hex(16)
    options = [
        *(
            "--ip=127.0.0.1",
            f"--port={port}",
            f"--IdentityProvider.token={token}",
            "--no-browser",
            "--allow-root",
        ),
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
        "--LabApp.expose_app_in_browser=True",
    ]
    homes = {f"JUPYTER_{kind}_DIR": str(tmp_path / ".jupyter") for kind in ("CONFIG", "DATA", "RUNTIME")}
    with subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", *options], cwd=tmp_path, env=os.environ | homes
    ) as lab:
        try:
            wait_for_port(port)
            with chromium_page() as page:
                page.goto(f"http://127.0.0.1:{port}/doc/tree/app.ipynb?token={token}")
                status = "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus"
                page.wait_for_function(f"{status} === 'idle'")
                page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
                yield page
        finally:
            lab.terminate()


def wait_for_port(port, seconds=120):
    for _ in range(seconds * 2):
        with socket.socket() as probe:
            if not probe.connect_ex(("127.0.0.1", port)):
                return
        time.sleep(0.5)
    pytest.fail("JupyterLab did not start")


def screenshot(page, name):
    if folder := os.environ.get("SEQSURE_SCREENSHOTS"):
        page.screenshot(path=Path(folder) / f"{name}.png")


def test_fill_run_drag_cancel_and_fail(notebook, tmp_path):
    page = notebook

    def click(name):
        page.get_by_role("button", name=name).click()

    def type_in(label, text):
        field = page.get_by_role("textbox", name=label).first
        field.fill(text)
        field.blur()

    click("coverage-plan")
    expect(page.get_by_role("heading", name="How much more must I sequence, and what")).to_be_visible()
    click("Fill in example data")
    expect(page.get_by_label("Least depth")).to_have_value("8")
    type_in("Share to cover", "80")
    expect(page.get_by_role("alert").filter(has_text="must be at most 1")).to_be_visible()
    screenshot(page, "1-form")

    type_in("Share to cover", "0.8")
    page.locator(".seqsure-actions").get_by_role("button", name="Run").click()
    expect(page.locator(".answer")).to_contain_text("To cover 80% of the genome at least 8 times, sequence")
    page.wait_for_function("document.querySelector('.seqsure img')?.naturalWidth > 1000")
    expect(page.locator(".seqsure pre")).to_contain_text("--min-depth 8 --fraction 0.8")
    screenshot(page, "2-result")

    click("Explore with sliders")
    handle = page.locator(".seqsure .noUi-handle").first
    handle.hover()
    page.mouse.down()
    page.mouse.move(handle.bounding_box()["x"] + 100, handle.bounding_box()["y"], steps=5)
    expect(page.locator(".answer").last).not_to_contain_text(
        "at least 8 times"
    )  # before the button is let go
    page.mouse.up()
    page.locator(".seqsure").last.scroll_into_view_if_needed()  # not the answer, which each move replaces
    screenshot(page, "3-sliders")

    os.mkfifo(tmp_path / "endless.bam")
    (tmp_path / "reads.fastq").write_text("@r\nACGT\n+\nIIII\n")
    type_in("Pilot runs", "endless.bam")
    page.locator(".seqsure-actions").get_by_role("button", name="Run").click()
    expect(page.locator(".seqsure .progress")).to_be_visible()
    click("Cancel")
    expect(page.locator(".note")).to_contain_text("Cancelled")

    type_in("Pilot runs", "")
    page.get_by_role("button", name="Browse").first.click()
    page.locator(".seqsure select:visible").first.select_option(label="reads.fastq")
    expect(page.get_by_label("Pilot runs")).to_have_value("reads.fastq")
    page.locator(".seqsure-actions").get_by_role("button", name="Run").click()
    expect(page.locator(".failure")).to_contain_text("align the reads first")
    screenshot(page, "4-error")
