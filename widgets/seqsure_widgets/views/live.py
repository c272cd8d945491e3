"""What the live views share: sliders above an answer and a chart, redrawn at every move."""

from abc import ABC, abstractmethod
from typing import Any

import ipywidgets

from seqsure.errors import SeqsureError, UsageError
from seqsure_widgets.markup import Shown, classed, render, styled
from seqsure_widgets.views.chart import Chart

_ROUND_NUMBERS = (10, 12, 15, 20, 25, 30, 40, 50, 60, 80)


class LiveView(Shown, ABC):
    """`view.answer` is the sentence on show, and `view.move(name=value)` moves sliders from code."""

    def __init__(self, title: str, hint: str, **controls: ipywidgets.Widget) -> None:
        self.controls, self.answer = controls, ""
        self._display = ipywidgets.HTML()
        for control in controls.values():
            control.observe(lambda _: self._update(), "value")
        rows = [classed(ipywidgets.VBox([ipywidgets.HBox([c])]), "seqsure-field") for c in controls.values()]
        self.widget = styled(ipywidgets.HTML(render("heading", title, hint)), *rows, self._display)
        self._update()

    def move(self, **values: Any) -> None:
        for name, value in values.items():
            if name not in self.controls:
                raise UsageError(f"there is no slider called {name}; there are {', '.join(self.controls)}")
            control = self.controls[name]
            if hasattr(control, "max"):
                control.min, control.max = min(control.min, value), max(control.max, value)
            elif hasattr(control, "options") and value not in control.options:
                control.options = sorted([*control.options, value])
            control.value = value

    @abstractmethod
    def _respond(self, at: dict[str, Any]) -> tuple[str, Chart]:
        """The answer and the chart for these positions of the sliders."""

    def _update(self) -> None:
        try:
            self.answer, chart = self._respond({name: c.value for name, c in self.controls.items()})
        except SeqsureError as error:
            self.answer, self._display.value = str(error), render("line", "failure", str(error))
        else:
            self._display.value = chart.svg() + render("line", "answer", self.answer)


def slider(label: str, value: float, low: float, high: float, step: float, shown: str) -> ipywidgets.Widget:
    """An even scale, widened if `value` lies outside it. `shown` is a format such as ".0%"."""
    kind = ipywidgets.IntSlider if shown == "d" else ipywidgets.FloatSlider
    ends = {"min": min(low, value), "max": max(high, value)}
    return kind(value=value, **ends, step=step, description=label, readout_format=shown)


def round_slider(label: str, value: float, low: float, high: float, whole: bool = False) -> ipywidgets.Widget:
    """A scale of round numbers that grow by about a quarter at each step."""
    steps = (float(f"{digits}e{power}") for power in range(-5, 9) for digits in _ROUND_NUMBERS)
    numbers = sorted({value, *(step for step in steps if low <= step <= high)})
    options = [
        int(number) if number % 1 == 0 else number for number in numbers if number % 1 == 0 or not whole
    ]
    return ipywidgets.SelectionSlider(options=options, value=value, description=label)
