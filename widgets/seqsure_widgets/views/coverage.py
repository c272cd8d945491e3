"""The reads and the money that a coverage goal takes, as the goal moves."""

from pathlib import Path
from typing import Any

import ipywidgets
import numpy as np

from seqsure.analyses.coverage import fit_libraries
from seqsure.coverage.methods import MOST_FOLD
from seqsure.coverage.order import Order, Prices
from seqsure.coverage.plan import Goal, at_least, make_plan
from seqsure.report.coverage_plan import order_sentence
from seqsure_tools.coverage_plan import TOOL
from seqsure_widgets.views.chart import BLUE, GREY, ORANGE, Axis, Chart
from seqsure_widgets.views.live import LiveView, round_slider, slider

_STARTING_PRICE = 5  # of a gigabase, until the user moves it
_POINTS = 50


class CoverageView(LiveView):
    """Takes pilots and options as coverage-plan does, and reads them once. `view.order` is the plan shown."""

    def __init__(self, *pilots: Path | str, **options: Any) -> None:
        given = TOOL.values(pilots=pilots, **options)
        forecasts = fit_libraries(given.pilots, *given.fitting())
        self._forecasts, self._lane_size = {f.sample: f for f in forecasts}, given.lane_size
        library = ipywidgets.Dropdown(options=list(self._forecasts), description="Library")
        super().__init__(
            "How much more must I sequence?",
            "Drag to change the goal. The band is the prediction's interval.",
            **({"library": library} if len(forecasts) > 1 else {}),
            min_depth=slider("Least depth", given.min_depth, 1, 100, 1, "d"),
            fraction=slider("Share to cover", given.fraction, 0.05, 0.995, 0.005, ".1%"),
            price_per_gb=round_slider(
                "Price of a gigabase", given.price_per_gb or _STARTING_PRICE, 0.5, 1000
            ),
        )

    def _respond(self, at: dict[str, Any]) -> tuple[str, Chart]:
        forecast = self._forecasts[at.get("library") or next(iter(self._forecasts))]
        depth, goal = at["min_depth"], Goal(min_depth=at["min_depth"], fraction=at["fraction"])
        plan = make_plan(forecast, goal)
        self.order = Order(forecast, plan, Prices(price_per_gb=at["price_per_gb"], lane_size=self._lane_size))

        # The axis grows tenfold at a time, so that it mostly stands still while the curve moves.
        farthest = min(10 ** np.ceil(np.log10(np.nanmax([100, 1.5 * plan.fold]))), MOST_FOLD)
        folds, size = np.geomspace(0.5, farthest, _POINTS), forecast.effort.size
        reads, whole = folds * size, f"% of the {forecast.library.whole} covered"
        chart = Chart(Axis(f"{forecast.effort.unit} in all", reads[0], reads[-1], True), Axis(whole, 0, 100))
        if depth > 1:
            once = forecast.expected(1, folds) / (forecast.genome_size or np.nan)
            chart.line(reads, 100 * once, GREY, at_least(1))
        band = goal.progress(forecast, folds) * 100
        chart.band(reads, band.low, band.high, BLUE)
        chart.line(reads, band.value, BLUE, at_least(depth))
        chart.line(reads[[0, -1]], [100 * goal.fraction] * 2, ORANGE, dashed=True)
        chart.points([size], [100 * plan.now], "#444444", "the pilot")
        chart.points([plan.fold * size], [100 * goal.fraction], ORANGE, "the goal")
        return order_sentence(self.order), chart
