"""A form's field for each kind of parameter."""

from pathlib import Path
from typing import Any

import ipywidgets

from seqsure.errors import UsageError
from seqsure.toolkit.parameters import Parameter
from seqsure_widgets.chooser import Chooser, short_path
from seqsure_widgets.markup import classed, render, show


class Field:
    """A labelled box of text, with its help and any complaint beneath. Numbers are typed too, as `5M` say."""

    def __init__(self, parameter: Parameter) -> None:
        self.parameter = parameter
        self.problem = ""
        self.control = self._make_control()
        self._help = classed(ipywidgets.HTML(), "seqsure-under")
        self._row = ipywidgets.HBox([self.control])
        self.widget = classed(ipywidgets.VBox([self._row, self._help]), "seqsure-field")
        self.reset()
        self.control.observe(lambda _: self.check(), "value")

    def get(self) -> Any:
        """The value shown, or a `UsageError`. An empty field has the default."""
        value = self._read()
        if value is None and self.parameter.required:
            raise UsageError("This is needed.")
        return self.parameter.default if value is None else value

    def set(self, value: Any) -> None:
        """Show a value, or text as a user would type it."""
        many = self.parameter.many and not isinstance(value, list | tuple | None)
        self._write([value] if many else value)

    def reset(self) -> None:
        self.set(None if self.parameter.required else self.parameter.default)
        self.mark("")

    def check(self) -> bool:
        try:
            self.get()
        except UsageError as error:
            self.mark(str(error).replace(self.parameter.flag, "This", 1))
        else:
            self.mark("")
        return not self.problem

    def mark(self, problem: str) -> None:
        self.problem = problem
        self._help.value = render("help", f"{self.parameter.help} {self.parameter.bounds}", problem)
        (self.widget.add_class if problem else self.widget.remove_class)("seqsure-bad")

    def _make_control(self) -> ipywidgets.Widget:
        hint = "several, with commas between" if self.parameter.many else ""
        return ipywidgets.Text(description=self.parameter.label, placeholder=hint, continuous_update=False)

    def _read(self) -> Any:
        text = self.control.value.strip()
        return self.parameter.parse(text) if text else None

    def _write(self, value: Any) -> None:
        self.control.value = "" if value is None else self.parameter.text(value)


class Switch(Field):
    def _make_control(self) -> ipywidgets.Widget:
        return ipywidgets.Checkbox(description=self.parameter.label)

    def _read(self) -> Any:
        return self.control.value

    def _write(self, value: Any) -> None:
        self.control.value = bool(value)


class Choice(Field):
    def _make_control(self) -> ipywidgets.Widget:
        choices, label = self.parameter.choices, self.parameter.label
        if self.parameter.many:
            return ipywidgets.SelectMultiple(options=choices, description=label, rows=min(len(choices), 8))
        blank = [("(automatic)", "")] * (self.parameter.default is None)
        return ipywidgets.Dropdown(options=[*blank, *zip(choices, choices, strict=True)], description=label)

    def _read(self) -> Any:
        return self.control.value or None

    def _write(self, value: Any) -> None:
        nothing = "" if self.parameter.default is None else None
        self.control.value = tuple(value or ()) if self.parameter.many else value or nothing


class Files(Field):
    """Paths, one a line, typed or picked."""

    def __init__(self, parameter: Parameter) -> None:
        super().__init__(parameter)
        self.chooser = Chooser(self.add, folders_too="results" in parameter.formats)
        self.browse = ipywidgets.ToggleButton(
            description="Browse", icon="folder-open", layout={"width": "100px"}
        )
        self.browse.observe(lambda change: self._toggle(change.new), "value")
        self._row.children += (self.browse,)
        self.widget.children += (classed(self.chooser.widget, "seqsure-under"),)
        show(self.chooser.widget, False)

    def add(self, path: Path) -> None:
        if self.parameter.many:
            self.set(list(dict.fromkeys([*self._lines(), short_path(path)])))
        else:
            self.set(path)
            self.browse.value = False

    def _toggle(self, browsing: bool) -> None:
        if browsing:
            self.chooser.open(self.chooser.folder)
        show(self.chooser.widget, browsing)

    def _lines(self) -> list[str]:
        return [line.strip() for line in self.control.value.splitlines() if line.strip()]

    def _make_control(self) -> ipywidgets.Widget:
        optional = "" if self.parameter.required else " (optional)"
        settings = {"description": self.parameter.label, "continuous_update": False}
        if self.parameter.many:
            return ipywidgets.Textarea(placeholder=f"one file a line{optional}", rows=2, **settings)
        return ipywidgets.Text(placeholder=f"a file{optional}", **settings)

    def _read(self) -> Any:
        paths = tuple(Path(line).expanduser() for line in self._lines())
        if missing := [path for path in paths if not path.exists()]:
            raise UsageError(f"There is no file {missing[0]}.")
        return (paths if self.parameter.many else paths[0]) if paths else None

    def _write(self, value: Any) -> None:
        paths = [] if value is None else value if self.parameter.many else [value]
        self.control.value = "\n".join(short_path(Path(path).expanduser()) for path in paths)
        if self.parameter.many:
            self.control.rows = min(max(len(paths), 2), 6)


def field_for(parameter: Parameter) -> Field:
    kind = (
        Files
        if parameter.formats
        else Choice
        if parameter.choices
        else Switch
        if parameter.kind is bool
        else Field
    )
    return kind(parameter)
