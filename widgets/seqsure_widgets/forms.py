"""A tool as a form: its fields, a Run button, and the result."""

import re
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import ipywidgets

from seqsure.errors import SeqsureError, UsageError
from seqsure.report.page import preview
from seqsure.toolkit.results import FIGURE, Results
from seqsure_tools._catalogue import find_tool
from seqsure_widgets.examples import example_values
from seqsure_widgets.fields import field_for
from seqsure_widgets.job import Job
from seqsure_widgets.markup import Shown, button, classed, render, show, styled
from seqsure_widgets.next_steps import NextStep, next_steps
from seqsure_widgets.views.offers import view_after

_ROWS_SHOWN = 6


class Form(Shown):
    """One tool's form, such as `Form("coverage-plan", min_depth=8)`.

    After a run, `form.result` has the answer, and each table as a DataFrame: `form.result["plan"]`.
    """

    def __init__(self, tool: str, /, **values: Any) -> None:
        self.tool = find_tool(tool)
        self.result: Results | None = None
        self.error = ""
        self.take_next_step: Callable[[NextStep], None] = self._show_next_form
        self.fields = {parameter.name: field_for(parameter) for parameter in self.tool.described}
        self._job: Job | None = None

        self._advanced = ipywidgets.Accordion([self._column(advanced=True)], titles=["Advanced options"])
        self._run = button("Run", self.run, icon="play", button_style="primary")
        self._cancel = button("Cancel", self.cancel, icon="stop")
        self._bar, self._task = ipywidgets.IntProgress(layout={"width": "240px"}), ipywidgets.HTML()
        example = button("Fill in example data", self.fill_example, icon="flask")
        actions = ipywidgets.HBox([self._run, example, self._cancel, self._bar, self._task])
        self._outcome, self._sequel = ipywidgets.VBox(), ipywidgets.VBox()
        heading = ipywidgets.HTML(render("heading", self.tool.question, self.tool.program))
        inputs = [self._column(advanced=False), self._advanced, classed(actions, "seqsure-actions")]
        self.widget = styled(heading, *inputs, self._outcome, self._sequel)
        self._show_running(False)
        self.fill(**values)

    def fill(self, **values: Any) -> None:
        """Set fields by their parameters' names."""
        for name, value in values.items():
            if name not in self.fields:
                raise UsageError(f"{self.tool.name} has no {name}; it has {', '.join(self.fields)}")
            self.fields[name].set(value)

    def fill_example(self) -> None:
        out = self.fields["out"].get() or Path(f"{self.tool.name}-example")  # never over a real result
        self.fill(**example_values(self.tool) | {"out": out})

    def run(self) -> None:
        """Start the tool and return at once; `wait` blocks until it ends."""
        if self._job and self._job.running:
            return
        self.result, self.error = None, ""
        self._outcome.children = self._sequel.children = ()
        if bad := [field for field in self.fields.values() if not field.check()]:
            self._fail(f"{bad[0].parameter.label}: {bad[0].problem}")
            return
        values = {name: field.get() for name, field in self.fields.items()}
        self._show_running(True)
        self._show_progress("Working", 0)
        self._job = Job(
            self.tool.name,
            self.tool.words(**values),
            self._show_progress,
            lambda job: self._finish(job, values),
        )

    def wait(self) -> Results:
        """The result, once the run has ended. A failure is raised."""
        if self._job:
            self._job.wait()
        if not self.result:
            raise SeqsureError(self.error or "nothing has been run yet")
        return self.result

    def cancel(self) -> None:
        if self._job:
            self._job.cancel()

    def _column(self, advanced: bool) -> ipywidgets.VBox:
        return ipywidgets.VBox([f.widget for f in self.fields.values() if f.parameter.advanced == advanced])

    def _show_running(self, running: bool) -> None:
        self._run.disabled = running
        for widget in (self._cancel, self._bar, self._task):
            show(widget, running)

    def _show_progress(self, task: str, percent: int) -> None:
        self._bar.value, self._task.value = percent, render("line", "quiet", f"{task}…")

    def _finish(self, job: Job, values: dict[str, Any]) -> None:
        if not job.error:
            self.result = Results((values["out"] or Path(self.tool.name)).absolute())
            self._outcome.children = self._present(self.result, values)
        elif job.cancelled:
            self.error = "Cancelled. No results were changed."
            self._outcome.children = [ipywidgets.HTML(render("line", "note", self.error))]
        else:
            self._mark_fields_named_in(job.error)
            self._fail(job.error)
        self._show_running(False)

    def _mark_fields_named_in(self, message: str) -> None:
        for field in self.fields.values():
            if re.search(rf"{field.parameter.flag}(?![\w-])", message):
                field.mark(f"The message below calls this {field.parameter.flag}.")

    def _fail(self, message: str) -> None:
        self.error = message
        self._outcome.children = [ipywidgets.HTML(render("line", "failure", message))]
        if any(field.problem and field.parameter.advanced for field in self.fields.values()):
            self._advanced.selected_index = 0

    def _present(self, results: Results, values: dict[str, Any]) -> list[ipywidgets.Widget]:
        parts = [ipywidgets.HTML(render("answer", results.answer, results.notes))]
        if FIGURE in results.summary["files"]:
            parts.append(ipywidgets.Image(value=(results.folder / FIGURE).read_bytes(), format="png"))
        tables = [
            (name.removesuffix(".tsv"), about, preview(results.folder / name, _ROWS_SHOWN))
            for name, about in self.tool.outputs.items()
            if name.removesuffix(".tsv") in results.tables
        ]
        parts.append(
            ipywidgets.HTML(render("details", tables, results.summary["command"], results.folder.name))
        )
        offers = [self._offer(step) for step in next_steps(self.tool, results)]
        if make_view := view_after(self.tool.name, values, results):
            explore = button("Explore with sliders", lambda: self._show_view(make_view), icon="sliders")
            offers.insert(0, explore)
        return [*parts, classed(ipywidgets.HBox(offers), "seqsure-actions")]

    def _offer(self, step: NextStep) -> ipywidgets.Button:
        label = f"Use {step.path.name} in {step.tool.name}"
        return button(
            label, lambda: self.take_next_step(step), icon="arrow-right", tooltip=step.tool.question
        )

    def _show_next_form(self, step: NextStep) -> None:
        self._sequel.children = [Form(step.tool.name, **{step.parameter: step.path}).widget]

    def _show_view(self, make: Callable[[], Shown]) -> None:
        self._sequel.children = [ipywidgets.HTML(render("line", "quiet", "Preparing the sliders…"))]
        threading.Thread(target=self._make_view, args=[make], daemon=True).start()

    def _make_view(self, make: Callable[[], Shown]) -> None:
        try:
            self._sequel.children = [make().widget]
        except SeqsureError as error:
            self._sequel.children = [ipywidgets.HTML(render("line", "failure", str(error)))]
