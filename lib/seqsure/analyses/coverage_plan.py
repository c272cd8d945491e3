"""Plans the sequencing of one library or a plate of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from seqsure.analyses.coverage import DEFAULT_READING, Reading, fit_library, unused_name
from seqsure.coverage.forecast import Forecast
from seqsure.coverage.methods import DEFAULT_DESIGN, DEFAULT_SETTINGS, EFFICIENCY, Design, Settings
from seqsure.coverage.order import DEFAULT_PRICES, Order, Prices, Split, pool_shares, split_budget
from seqsure.coverage.plan import Goal, make_plan
from seqsure.errors import DataError, SeqsureError, UsageError
from seqsure.formats.detect import Kind, detect, sample_names
from seqsure.formats.pilot import is_pilot, read_pilot
from seqsure.formats.plate import Well, read_plate
from seqsure.progress import report_progress
from seqsure.words import listed

_MOST_BUDGET_ROWS = 200


@dataclass(frozen=True)
class Plate:
    """Every library asked about, in order: its order, or the reason why it has none."""

    results: dict[str, Order | str]
    notes: list[str]

    @property
    def orders(self) -> list[Order]:
        return [result for result in self.results.values() if isinstance(result, Order)]

    def table(self) -> pd.DataFrame:
        shares = dict(
            zip((order.forecast.sample for order in self.orders), pool_shares(self.orders), strict=True)
        )
        rows = [
            _row(result) | {"sample": sample, "pool_share": shares[sample]}
            if isinstance(result, Order)
            else {"sample": sample, "status": "failed", "reason": result}
            for sample, result in self.results.items()
        ]
        return pd.DataFrame(rows, columns=_COLUMNS)


_COLUMNS = [
    *("sample", "status", "goal", "unit", "done", "total", "to_order", "low", "high", "fold", "gigabases"),
    *("lanes", "cost", "cost_low", "cost_high", "pool_share", "now", "limit", "stops_paying", "reason"),
]


def plan_libraries(
    paths: Sequence[Path],
    goal: Goal,
    *,
    sheet: Path | None = None,
    prices: Prices = DEFAULT_PRICES,
    efficiency: float = EFFICIENCY,
    design: Design = DEFAULT_DESIGN,
    settings: Settings = DEFAULT_SETTINGS,
    reading: Reading = DEFAULT_READING,
) -> Plate:
    """A sheet's cells replace `goal`, `design` and the regions. Among several, a bad library is no error."""
    wells, notes = _wells(paths, sheet)
    if design.sequenced_reads and len(wells) > 1:
        message = "--sequenced-reads describes one library; use a sequenced_reads column in --samples"
        raise UsageError(message, parameter="sequenced_reads")
    results: dict[str, Order | str] = {}
    for done, well in enumerate(wells):
        report_progress("Planning", done / len(wells))
        try:
            forecast = _fit(well, design, settings, reading)
            results[well.sample] = Order(
                forecast, make_plan(forecast, _own_goal(goal, well), efficiency), prices
            )
        except SeqsureError as error:
            if len(wells) == 1:
                raise
            results[well.sample] = str(error)
    report_progress("Planning", 1)
    return Plate(results, notes)


def plan_budget(plate: Plate, budget: float, sample_cost: float = 0) -> tuple[Split, pd.DataFrame]:
    """How to spend a budget on new samples that are like the plate's average library."""
    orders = plate.orders
    if len({(order.plan.goal, order.forecast.effort.unit) for order in orders}) != 1:
        raise UsageError("--budget needs usable libraries of one kind, with one goal", parameter="budget")
    split = split_budget(orders, budget, sample_cost)
    rows = np.geomspace(1, len(split.samples), _MOST_BUDGET_ROWS).round().astype(int) - 1
    rows = np.unique([*rows, split.best, split.most_reaching or 0])
    columns = {
        "samples": split.samples[rows],
        "unit": orders[0].forecast.effort.unit,
        "each": split.size[rows].round(),
        "achieved": split.progress[rows],
        "reaches_goal": split.progress[rows] >= orders[0].plan.goal.target,
        "best": rows == split.best,
    }
    return split, pd.DataFrame(columns)


def _wells(paths: Sequence[Path], sheet: Path | None) -> tuple[list[Well], list[str]]:
    """The sheet's rows, each joined to the input that it names, and then the inputs that it omits."""
    if not paths and not sheet:
        raise UsageError("give a pilot's file, or --samples with a file column", parameter="pilots")
    wells, ignored = read_plate(sheet) if sheet else ([], [])
    notes = [f"The sheet's columns {listed(ignored)} mean nothing here, and were ignored."] * bool(ignored)
    omitted = []
    for path, name in zip(paths, sample_names(paths), strict=True):
        own = _stored_name(path) or name
        names = {own.lower(), name.lower(), path.name.lower()}
        matches = [index for index, well in enumerate(wells) if _is_of(well, path, names)]
        for index in matches:
            wells[index] = replace(wells[index], file=path)
        if not matches:
            sample = unused_name([own, name], [well.sample for well in wells])
            wells.append(Well(sample=sample, file=path, regions=None, goal={}, design={}))
            omitted.append(sample)
    if sheet and omitted:
        notes.append(f"The sheet does not name {listed(omitted)}, for which the command's own goal was used.")
    return wells, notes


def _is_of(well: Well, path: Path, names: set[str]) -> bool:
    if well.file is None:
        return well.sample.lower() in names
    return well.file.samefile(path) if well.file.exists() else well.file.name.lower() in names


def _stored_name(path: Path) -> str | None:
    """A histogram of ours knows its sample's name. A damaged one is reported when it is planned."""
    try:
        return read_pilot(path).sample if detect(path) is Kind.OTHER and is_pilot(path) else None
    except DataError:
        return None


def _fit(well: Well, design: Design, settings: Settings, reading: Reading) -> Forecast:
    if well.file is None:
        raise DataError(f"no input is named {well.sample}; give its file, or add a file column to the sheet")
    for path in filter(None, [well.file, well.regions]):
        if not path.is_file():
            raise DataError("no such file; check its name and folder in the sheet", path=path)
    reading = replace(reading, regions=well.regions or reading.regions)
    try:
        forecast = fit_library(well.file, replace(design, **well.design), settings, reading, well.sample)
    except PermissionError:
        raise DataError("may not be read; check its permissions", path=well.file) from None
    forecast.sample = well.sample
    return forecast


def _own_goal(goal: Goal, well: Well) -> Goal:
    return replace(replace(goal, mean_depth=None, molecules=None), **well.goal) if well.goal else goal


def _row(order: Order) -> dict[str, object]:
    plan, effort = order.plan, order.forecast.effort
    to_order, low, high = order.to_order.round()
    cost, cost_low, cost_high = order.cost
    return {
        "status": plan.status,
        "goal": plan.goal.wording(order.forecast.library.whole),
        "unit": effort.unit,
        "done": round(effort.size),
        "total": round(effort.size) + to_order,
        "to_order": to_order,
        "low": low,
        "high": high,
        "fold": plan.fold,
        "gigabases": order.gigabases[0],
        "lanes": order.lanes[0],
        "cost": cost,
        "cost_low": cost_low,
        "cost_high": cost_high,
        "now": plan.now,
        "limit": plan.limit,
        "stops_paying": np.round(plan.stop_fold * effort.size),
        "reason": " ".join(filter(None, [plan.obstacle, *order.forecast.library.notes])) or math.nan,
    }
