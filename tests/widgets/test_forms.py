import os
import shlex
import time

import ipywidgets
import pytest

import seqsure_widgets
from seqsure.errors import SeqsureError
from seqsure_tools._catalogue import find_tool, tool_names
from seqsure_widgets import EXAMPLES
from seqsure_widgets.examples import example_values


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def walk(widget):
    yield widget
    for child in getattr(widget, "children", ()):
        yield from walk(child)


def html(shown):
    return "".join(widget.value for widget in walk(shown.widget) if isinstance(widget, ipywidgets.HTML))


def click(shown, label):
    (button,) = (w for w in walk(shown.widget) if isinstance(w, ipywidgets.Button) and w.description == label)
    button.click()


@pytest.mark.parametrize("name", tool_names())
def test_every_form_starts_at_the_defaults_and_holds_its_example(name):
    form, tool = seqsure_widgets.app().open(name), find_tool(name)
    optional = [parameter for parameter in tool.described if not parameter.required]
    assert [form.fields[p.name].get() for p in optional] == [p.default for p in optional]
    click(form, "Fill in example data")
    shown = tool.values(**{key: field.get() for key, field in form.fields.items() if key != "out"})
    assert shown == tool.values(**example_values(tool))


def test_a_run_gives_what_its_command_gives_and_feeds_the_next_tool(run_tool):
    app = seqsure_widgets.app()
    form = app.open("coverage-histogram")
    form.fill(alignments=EXAMPLES / "pilot.bam", min_mapq="30")
    click(form, "Run")
    assert form.result is None  # the click has returned while the tool runs
    result = form.wait()
    repeated = run_tool(*shlex.split(result.summary["command"])[1:])
    assert result["histogram"].equals(repeated["histogram"])
    assert repeated.summary["parameters"]["min_mapq"] == 30
    assert result.answer in html(form)
    assert any(isinstance(widget, ipywidgets.Image) for widget in walk(form.widget))

    click(form, "Use histogram.tsv in coverage-plan")
    assert app.form.tool.name == "coverage-plan"
    assert app.form.fields["pilots"].get()[0].samefile(result.folder / "histogram.tsv")


def test_a_bad_value_is_marked_at_its_field_and_nothing_runs():
    form = seqsure_widgets.form("coverage-plan", pilots=EXAMPLES / "pilot.bam", fraction="90")
    assert form.fields["fraction"].problem == "This must be at most 1, not 90; for a percentage, write 90%"
    click(form, "Run")
    with pytest.raises(SeqsureError, match="Share to cover"):
        form.wait()
    form.fill(fraction="90%", pilots="missing.bam")
    assert (form.fields["fraction"].problem, form.fields["fraction"].get()) == ("", 0.9)
    assert form.fields["pilots"].problem == "There is no file missing.bam."


def test_a_failed_run_shows_one_line_in_which_names_stay_text(tmp_path):
    broken = tmp_path / "-<b>$(x) é.bam"
    broken.write_bytes((EXAMPLES / "pilot.bam").read_bytes()[:50_000])
    form = seqsure_widgets.form("coverage-histogram", alignments=broken)
    form.run()
    with pytest.raises(SeqsureError, match=r"^-<b>\$\(x\) é.bam: is damaged or cut short"):
        form.wait()
    assert "&lt;b&gt;" in html(form)
    assert "<b>" not in html(form)


def test_cancel_stops_the_run_and_leaves_nothing(tmp_path):
    os.mkfifo(tmp_path / "never.bam")
    form = seqsure_widgets.form("coverage-histogram", alignments="never.bam", out="results")
    form.run()
    while not (tmp_path / "results").exists():
        time.sleep(0.02)
    click(form, "Cancel")
    with pytest.raises(SeqsureError, match="Cancelled"):
        form.wait()
    assert not (tmp_path / "results").exists()


def test_the_chooser_opens_folders_and_adds_files(tmp_path):
    (tmp_path / "runs").mkdir()
    for name in ("a.bam", "a.bam.bai", "b.bam"):
        (tmp_path / "runs" / name).touch()
    field = seqsure_widgets.form("coverage-predict").fields["pilots"]
    field.browse.value = True
    for label in ("runs/", "b.bam", "a.bam"):
        field.chooser.listing.label = label
    assert [label for label, _ in field.chooser.listing.options][1:] == ["a.bam", "b.bam"]
    assert field.control.value == "runs/b.bam\nruns/a.bam"
