"""The pieces from which forms and views are built. Every value that reaches HTML is escaped."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import ipywidgets

from seqsure.report.page import templates_in


class Shown:
    """Something that a notebook displays as its `widget`."""

    widget: ipywidgets.Widget

    def _repr_mimebundle_(self, **options: Any) -> Any:
        return self.widget._repr_mimebundle_(**options) | {"text/plain": f"<seqsure {type(self).__name__}>"}


def button(label: str, action: Callable[[], None], **looks: str) -> ipywidgets.Button:
    widget = ipywidgets.Button(description=label, **looks)
    widget.on_click(lambda _: action())
    return widget


def render(part: str, *values: Any) -> str:
    """One of the macros in templates/widgets.html."""
    return str(getattr(_macros(), part)(*values))


def styled(*children: ipywidgets.Widget) -> ipywidgets.VBox:
    """A column that brings our style sheet with it."""
    style = ipywidgets.HTML(render("style"), layout={"display": "none"})
    return classed(ipywidgets.VBox([style, *children]), "seqsure")


def classed(widget: ipywidgets.Widget, name: str) -> ipywidgets.Widget:
    widget.add_class(name)
    return widget


def show(widget: ipywidgets.Widget, shown: bool) -> None:
    widget.layout.display = None if shown else "none"


@cache
def _macros() -> Any:
    return templates_in(Path(__file__).parent / "templates").get_template("widgets.html").module
