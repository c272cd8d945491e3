"""The calls that a merge keeps and loses, as the posterior cut-off moves."""

from pathlib import Path
from typing import Any

import numpy as np

from seqsure.errors import UsageError
from seqsure.toolkit.results import Results
from seqsure.words import amount
from seqsure_widgets.views.chart import BLUE, ORANGE, Axis, Chart
from seqsure_widgets.views.live import LiveView, slider

_MOST_POINTS = 3000  # a browser redraws this many at once


class ReplicatesView(LiveView):
    """Takes replicate-merge's result or its folder. `view.kept` counts the sites at the cut-off shown."""

    def __init__(self, merge: Results | Path | str) -> None:
        results = merge if isinstance(merge, Results) else Results(Path(merge))
        if "posteriors" not in results.tables:
            raise UsageError(f"{results.folder} does not hold the results of replicate-merge")
        sites = results["posteriors"]
        self._posterior, self._weight = sites["posterior"].to_numpy(), sites["weight"].to_numpy()
        self._shown = sites.dropna().iloc[:: len(sites) // _MOST_POINTS + 1]
        cut_off = results.summary["parameters"]["min_posterior"]
        hint = "Drag to trade missed calls against false ones. The sample drawn favours doubtful sites."
        super().__init__(
            "Which calls do I keep?",
            hint if len(self._shown) else "These files have no allele depths to draw, but the counts hold.",
            min_posterior=slider("Posterior cut-off", cut_off, 0.001, 0.999, 0.001, ".3f"),
        )

    def _respond(self, at: dict[str, Any]) -> tuple[str, Chart]:
        cut_off = round(at["min_posterior"], 3)
        kept, real = self._posterior >= cut_off, self._weight * self._posterior
        self.kept, lost = int(self._weight[kept].sum()), int(self._weight[~kept].sum())

        depth, balance = self._shown["depth"].to_numpy(), self._shown["allele_balance"].to_numpy()
        deepest = 1.2 * np.quantile(np.append(depth, 10), 0.99) + 1
        chart = Chart(Axis("depth", 0, deepest), Axis("share of reads with the variant", 0, 1))
        above = self._shown["posterior"].to_numpy() >= cut_off
        chart.points(depth[above], balance[above], BLUE, f"kept: {self.kept:,}", size=3)
        chart.points(depth[~above], balance[~above], ORANGE, f"lost: {lost:,}", size=5)
        answer = (
            f"A cut-off of {cut_off:g} keeps {self.kept:,} sites, of which the model expects about "
            f"{amount(self.kept - real[kept].sum())} to be false, and loses {lost:,}, of which "
            f"about {amount(real[~kept].sum())} may be real."
        )
        return answer, chart
