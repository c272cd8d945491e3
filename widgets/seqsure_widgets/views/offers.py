"""Which view goes on from which tool's run. A view's module is imported only when it is asked for."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from seqsure.toolkit.results import Results
from seqsure_widgets.markup import Shown


def coverage_view(*pilots: Path | str, **options: Any) -> Shown:
    """Sliders for a coverage goal and a price. Takes pilots and options as coverage-plan does."""
    from seqsure_widgets.views.coverage import CoverageView

    return CoverageView(*pilots, **options)


def design_view(**options: Any) -> Shown:
    """Sliders for a study of pools. Takes options as pool-design does."""
    from seqsure_widgets.views.design import DesignView

    return DesignView(**options)


def replicates_view(merge: Results | Path | str) -> Shown:
    """A slider for the posterior cut-off. Takes replicate-merge's result, or its folder."""
    from seqsure_widgets.views.replicates import ReplicatesView

    return ReplicatesView(merge)


def view_after(tool: str, values: dict[str, Any], results: Results) -> Callable[[], Shown] | None:
    """What makes the view that starts from this run, if there is one."""
    match tool:
        case "coverage-plan" if not values["samples"]:
            options = {name: value for name, value in values.items() if name != "pilots"}
            return lambda: coverage_view(*values["pilots"], **options)
        case "coverage-histogram" if "histogram" in results.tables:
            return lambda: coverage_view(
                results.folder / "histogram.tsv", keep_duplicates=values["keep_duplicates"]
            )
        case "pool-design":
            design = results.summary["headline"]["design"]  # which a budget may have chosen
            chosen = {"pools": design["pools"], "pool_size": design["size"], "depth": design["depth"]}
            return lambda: design_view(**values | chosen)
        case "replicate-merge":
            return lambda: replicates_view(results)
    return None
