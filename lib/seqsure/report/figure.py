"""One look for every figure, with the answer written above it."""

import textwrap
import warnings
from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.ticker import LogFormatter, NullFormatter

from seqsure.report.findings import Findings
from seqsure.words import short

# Okabe and Ito's colours, which stay apart for colour-blind readers. Drawings call them "C0", "C1", ...
_COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#444444", "#999999"]
_STYLE: dict[Any, Any] = {
    "axes.prop_cycle": cycler(color=_COLOURS),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "grid.color": "#E8E8E8",
    "legend.frameon": False,
    "legend.fontsize": 9,
    "text.parse_math": False,  # a "$" in a sample's name stays a dollar sign
}
_LETTERS_PER_INCH = 10.5  # of the title


def render_png(draw: Callable[[Figure], None], title: str = "", dpi: int = 130) -> bytes:
    """Let `draw` fill a figure, 10 by 4.5 inches unless it sets a size, and return the picture."""
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing", UserWarning)
        figure = Figure(figsize=(10, 4.5), layout="constrained")
        draw(figure)
        _plain_logarithmic_ticks(figure)
        if title:
            lines = textwrap.wrap(title, int(figure.get_figwidth() * _LETTERS_PER_INCH), max_lines=5)
            figure.set_figheight(figure.get_figheight() + 0.22 * len(lines))
            figure.suptitle("\n".join(lines), x=0.01, ha="left", fontsize=11.5)
        picture = BytesIO()
        figure.savefig(picture, format="png", dpi=dpi, metadata={"Software": None})
    return picture.getvalue()


def save_figure(path: Path, findings: Findings) -> None:
    path.write_bytes(render_png(findings.draw, findings.answer))


def _plain_logarithmic_ticks(figure: Figure) -> None:
    """Write 1k and 10k where matplotlib would typeset powers of ten."""
    for axes in figure.axes:
        for axis in (axes.xaxis, axes.yaxis):
            if isinstance(axis.get_major_formatter(), LogFormatter):
                axis.set_major_formatter(lambda value, _: short(value))
            if isinstance(axis.get_minor_formatter(), LogFormatter):
                low, high = sorted(axis.get_view_interval())
                narrow = high < 10 * low
                axis.set_minor_formatter((lambda value, _: short(value)) if narrow else NullFormatter())
