"""Every tool's form in one place, by family."""

import ipywidgets

from seqsure.toolkit.results import Results
from seqsure_tools._catalogue import find_tool, tools_by_family
from seqsure_widgets.forms import Form
from seqsure_widgets.markup import Shown, classed, styled
from seqsure_widgets.next_steps import NextStep


class App(Shown):
    """`app.form` is the form on show, and `app.result` its result. Forms keep their values when hidden."""

    def __init__(self) -> None:
        self._forms: dict[str, Form] = {}
        self._pickers = {}
        pages = []
        for family, tools in tools_by_family().items():
            picker = self._pickers[family] = ipywidgets.ToggleButtons(
                options=[tool.name for tool in tools], tooltips=[tool.question for tool in tools]
            )
            picker.observe(lambda _: self._update(), "value")
            pages.append(ipywidgets.VBox([classed(picker, "seqsure-choices")]))
        self._tabs = ipywidgets.Tab(pages, titles=list(self._pickers))
        self._tabs.observe(lambda _: self._update(), "selected_index")
        self.widget = styled(self._tabs)
        self._update()

    @property
    def form(self) -> Form:
        name = list(self._pickers.values())[self._tabs.selected_index].value
        if name not in self._forms:
            self._forms[name] = Form(name)
            self._forms[name].take_next_step = self._take
        return self._forms[name]

    @property
    def result(self) -> Results | None:
        return self.form.result

    def open(self, tool: str) -> Form:
        """Show a tool's form, and return it."""
        found = find_tool(tool)
        self._pickers[found.family].value = found.name
        self._tabs.selected_index = list(self._pickers).index(found.family)
        return self.form

    def _take(self, step: NextStep) -> None:
        self.open(step.tool.name).fill(**{step.parameter: step.path})

    def _update(self) -> None:
        page = self._tabs.children[self._tabs.selected_index]
        page.children = [page.children[0], self.form.widget]
