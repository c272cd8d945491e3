"""Notebook forms that run seqsure's tools, and views that answer as you drag a slider."""

from seqsure_widgets.examples import EXAMPLES
from seqsure_widgets.forms import Form as form
from seqsure_widgets.suite import App as app
from seqsure_widgets.views.offers import coverage_view, design_view, replicates_view

__all__ = ["EXAMPLES", "app", "coverage_view", "design_view", "form", "replicates_view"]
