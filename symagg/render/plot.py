"""Plots described as data, and drawn with matplotlib, which is an optional extra."""

from __future__ import annotations

import io
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Literal

from symagg.errors import SymaggError
from symagg.render.plain import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

LONGEST_LABEL = 40

# The kinds of image, each with the metadata that leaves the date out of it.
IMAGE_FORMATS: dict[str, dict[str, None]] = {
    ".png": {},
    ".svg": {"Date": None},
    ".pdf": {"CreationDate": None},
}
_STYLES: dict[str, dict[str, Any]] = {
    "line": {},
    "dashed": {"linestyle": "--", "linewidth": 1.2},
    "points": {"linestyle": "", "marker": "o"},
}


@dataclass(frozen=True)
class Series:
    """One curve, or one set of points."""

    label: str
    xs: Sequence[float]
    ys: Sequence[float]
    style: Literal["line", "dashed", "points"] = "line"


@dataclass(frozen=True)
class Panel:
    """Series that share a vertical axis."""

    y_label: str
    series: Sequence[Series]


@dataclass(frozen=True)
class Bars:
    """A named bar for each of some values."""

    y_label: str
    labels: Sequence[str]
    heights: Sequence[float]


@dataclass(frozen=True)
class Plot:
    """Panels above one another, sharing the horizontal axis, and under them any bars."""

    x_label: str
    panels: Sequence[Panel]
    log_x: bool = False
    title: str = ""
    bars: Bars | None = None


def require_matplotlib() -> None:
    """Say how to install matplotlib, if it is absent."""
    if find_spec("matplotlib") is None:
        raise SymaggError("a plot needs matplotlib; install it with: pip install matplotlib")


def figure(plot: Plot) -> Figure:
    """The plot as a matplotlib figure, which needs no display."""
    require_matplotlib()
    from matplotlib.figure import Figure

    count = len(plot.panels) + (plot.bars is not None)
    drawn = Figure(figsize=(8, 1.2 + 2.8 * count), layout="constrained")
    column = drawn.subplots(count, sharex=plot.bars is None, squeeze=False)[:, 0]
    for axes, panel in zip(column, plot.panels, strict=False):
        _draw(axes, panel)
    if plot.panels:
        column[len(plot.panels) - 1].set_xscale("log" if plot.log_x else "linear")
        column[len(plot.panels) - 1].set_xlabel(printable(plot.x_label), parse_math=False)
    if plot.bars:
        _draw_bars(column[-1], plot.bars)
    # Without pyplot, Jupyter does not know how to show a figure.
    drawn._repr_png_ = partial(_saved, drawn, ".png", 100)  # type: ignore[attr-defined]
    column[0].set_title(printable(plot.title), parse_math=False)
    return drawn


def image(plot: Plot, suffix: str) -> bytes:
    """The plot as a file of the kind that the suffix names. The same plot gives the same bytes."""
    return _saved(figure(plot), suffix, 150)


def _saved(drawn: Figure, suffix: str, dpi: int) -> bytes:
    from matplotlib import rc_context

    file = io.BytesIO()
    with rc_context({"svg.hashsalt": "symagg"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        drawn.savefig(file, format=suffix[1:], dpi=dpi, metadata=IMAGE_FORMATS[suffix])
    return file.getvalue()


def _draw(axes: Axes, panel: Panel) -> None:
    lines = [axes.plot(s.xs, s.ys, **_STYLES[s.style])[0] for s in panel.series]
    # Labels are set afterwards: the legend would drop one that starts with an underscore.
    legend = axes.legend(
        lines, [" "] * len(lines), loc="upper left", bbox_to_anchor=(1, 1), frameon=False
    )
    for text, series in zip(legend.get_texts(), panel.series, strict=True):
        text.set_text(_label(series.label))
        text.set_parse_math(False)
    _frame(axes, panel.y_label)


def _draw_bars(axes: Axes, bars: Bars) -> None:
    places = range(len(bars.labels))
    axes.bar(places, bars.heights)
    labels = list(map(_label, bars.labels))
    axes.set_xticks(places, labels, parse_math=False, rotation=30, horizontalalignment="right")
    _frame(axes, bars.y_label)


def _label(text: str) -> str:
    label = printable(text)
    return label if len(label) <= LONGEST_LABEL else f"{label[:LONGEST_LABEL]}…"


def _frame(axes: Axes, y_label: str) -> None:
    axes.set_ylabel(printable(y_label), parse_math=False)
    axes.grid(alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
