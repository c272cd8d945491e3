"""The power of a study of pools, as its design moves."""

from typing import Any

import numpy as np

from seqsure.analyses.pool_design import design_factors
from seqsure.pool.design import Design, expected_power
from seqsure.words import counted, rounded
from seqsure_tools.pool_design import TOOL
from seqsure_widgets.views.chart import BLUE, GREY, ORANGE, Axis, Chart
from seqsure_widgets.views.live import LiveView, round_slider, slider

_FACTORS = ("error_rate", "reference_bias", "duplicate_share", "share_cv")
_GREATEST_RISK = 3


class DesignView(LiveView):
    """Takes options as pool-design does. Power is by formula; `view.power` is that of the design shown."""

    def __init__(self, **options: Any) -> None:
        given = self._given = TOOL.values(**options)
        self._factors = design_factors(given.profile, **{name: getattr(given, name) for name in _FACTORS})
        super().__init__(
            "How many pools do I need, how large and how deep?",
            f"Drag to change the study. Power is the chance of reaching p < {given.alpha:g}.",
            pools=round_slider("Pools in each group", given.pools, 2, 1000, whole=True),
            pool_size=round_slider("Individuals in a pool", given.pool_size, 1, 1000, whole=True),
            depth=round_slider("Depth", given.depth, 10, 20_000),
            frequency=round_slider("Allele frequency", given.frequency, 0.001, 0.8),
            relative_risk=slider("Relative risk", given.relative_risk, 1, _GREATEST_RISK, 0.01, ".2f"),
        )

    def _respond(self, at: dict[str, Any]) -> tuple[str, Chart]:
        design = Design(
            pools=at["pools"], size=at["pool_size"], depth=at["depth"], depth_cv=self._given.depth_cv
        )
        risk = at["relative_risk"]
        risks = np.append(np.geomspace(min(risk, 1), max(risk, _GREATEST_RISK), 100), risk)
        power = expected_power(design, at["frequency"], risks, self._factors, self._given.alpha)
        self.power = float(power.corrected[-1])

        chart = Chart(Axis("relative risk", risks[0], risks[-2]), Axis("power, %", 0, 100))
        chart.line(risks[:-1], 100 * power.genotyping[:-1], GREY, "genotyping everyone")
        chart.line(risks[:-1], 100 * power.full[:-1], ORANGE, "pools, t-test on raw counts", dashed=True)
        chart.line(risks[:-1], 100 * power.corrected[:-1], BLUE, "pools, with seqsure")
        chart.points([risk], [100 * self.power], BLUE)
        everyone, pools = 2 * design.pools * design.size, counted(design.pools, "pool")
        answer = (
            f"With {pools} of {design.size:,} in each group at {rounded(design.depth)}x, "
            f"the power is {_said(self.power)}. Genotyping all {everyone:,} individuals would give "
            f"{_said(power.genotyping[-1])}."
        )
        return answer, chart


def _said(power: float) -> str:
    return "over 99%" if power > 0.99 else f"{power:.0%}"
