"""The kinds of chart that the lessons use.

Each takes a `description` for readers who cannot see it and returns a Picture. Give `on=(picture, 1)`
to draw in panel 1 of an existing Picture. Other keywords, such as `title`, `ylim` or `xscale`, go to
matplotlib's `Axes.set`. Series differ in shape as well as in colour.
"""

from collections.abc import Collection, Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.ticker import FuncFormatter, NullFormatter
from numpy.typing import ArrayLike

from helpers.visuals.markup import number
from helpers.visuals.picture import BLUE, COLOURS, GREY, ORANGE, Picture, styled

Panel = tuple[Picture, int] | None
_MARKERS = "os^DvP"
_DASHES = ["-", "--", "-.", ":"]


@styled
def lines(
    x: ArrayLike,
    series: Mapping[str, ArrayLike],
    *,
    xlabel: str,
    ylabel: str,
    description: str = "",
    bands: Mapping[str, tuple[ArrayLike, ArrayLike]] | None = None,
    marks: Mapping[str, float] | None = None,
    levels: Mapping[str, float] | None = None,
    on: Panel = None,
    **settings: Any,
) -> Picture:
    """A line for each series. `bands` shade (low, high); `marks` name x values and `levels` y values."""
    picture, axes = _panel(on, description)
    x = np.asarray(x)
    for (name, y), colour, marker, dash in zip(
        series.items(), cycle(COLOURS), cycle(_MARKERS), cycle(_DASHES)
    ):
        axes.plot(x, y, ls=dash, color=colour, marker=marker if len(x) <= 15 else "", ms=4.5, label=name)
        if bands and name in bands:
            axes.fill_between(x, *bands[name], color=colour, alpha=0.18, linewidth=0)
    axes.grid()
    _finish(axes, xlabel, ylabel, settings, marks, levels)
    return picture


@styled
def scatter(
    groups: Mapping[str, tuple[ArrayLike, ArrayLike]],
    *,
    xlabel: str,
    ylabel: str,
    description: str = "",
    names: Mapping[str, tuple[float, float]] | None = None,
    curves: Mapping[str, tuple[ArrayLike, ArrayLike]] | None = None,
    on: Panel = None,
    **settings: Any,
) -> Picture:
    """Points (x, y) by group. `names` writes text at a place; `curves` draws named grey lines (x, y)."""
    picture, axes = _panel(on, description)
    for (name, points), colour, marker in zip(groups.items(), cycle(COLOURS), cycle(_MARKERS)):
        axes.plot(*points, marker, color=colour, ms=6, alpha=0.75, markeredgewidth=0, label=name)
    for (name, points), dash in zip((curves or {}).items(), cycle(_DASHES)):
        axes.plot(*points, ls=dash, color=GREY, linewidth=1.2, label=name, zorder=1)
    for name, place in (names or {}).items():
        axes.annotate(name, place, xytext=(4, 4), textcoords="offset points", fontsize=8)
    axes.grid()
    _finish(axes, xlabel, ylabel, settings)
    return picture


@styled
def strips(
    groups: Mapping[str, ArrayLike],
    *,
    xlabel: str,
    ylabel: str,
    description: str = "",
    marks: Mapping[str, float] | None = None,
    on: Panel = None,
    **settings: Any,
) -> Picture:
    """A row of dots for each group, one dot for each value. Dots that would collide spread out."""
    picture, axes = _panel(on, description, (6.8, 1.1 + 0.65 * len(groups)))
    rows = [np.sort(np.asarray(values, dtype=float)) for values in groups.values()]
    dot_width = (np.ptp(np.concatenate(rows)) or 1) / 60
    for row, (values, colour, marker) in enumerate(zip(rows, cycle(COLOURS), cycle(_MARKERS))):
        piles = pd.Series(values).groupby(np.round(values / dot_width))
        size = piles.transform("size")
        height = (piles.cumcount() - (size - 1) / 2) * np.minimum(0.14, 0.8 / size)
        axes.plot(values, row + height, marker, color=colour, ms=5, alpha=0.8, markeredgewidth=0)
    _name_rows(axes, groups)
    _finish(axes, xlabel, ylabel, settings, marks)
    return picture


@styled
def intervals(
    groups: Mapping[str, pd.DataFrame],
    *,
    xlabel: str,
    ylabel: str,
    description: str = "",
    marks: Mapping[str, float] | None = None,
    on: Panel = None,
    **settings: Any,
) -> Picture:
    """A dot on a line for each row of each group's table, whose columns are a value, its low and its high."""
    names = pd.Index(dict.fromkeys(name for table in groups.values() for name in table.index))
    picture, axes = _panel(on, description, (6.8, 1.1 + len(names) * (0.15 + 0.18 * len(groups))))
    for place, ((name, table), colour, marker) in enumerate(
        zip(groups.items(), cycle(COLOURS), cycle(_MARKERS))
    ):
        value, low, high = table.to_numpy(dtype=float).T
        heights = names.get_indexer(table.index) + 0.6 * ((place + 0.5) / len(groups) - 0.5)
        axes.hlines(heights, low, high, color=colour, linewidth=1.8)
        axes.plot(value, heights, marker, color=colour, ms=6, label=name)
    _name_rows(axes, names)
    _finish(axes, xlabel, ylabel, settings, marks)
    return picture


@styled
def bars(
    values: pd.Series | pd.DataFrame,
    *,
    xlabel: str,
    ylabel: str,
    description: str = "",
    digits: int = 2,
    swap_colours: bool = False,
    on: Panel = None,
    **settings: Any,
) -> Picture:
    """Horizontal bars, a row for each index entry.

    Of a Series, the negative values are orange and the others blue, unless `swap_colours` is set.
    """
    negative, positive = (BLUE, ORANGE) if swap_colours else (ORANGE, BLUE)
    table = pd.DataFrame(values)
    n_rows, n_series = table.shape
    picture, axes = _panel(on, description, (6.8, 1 + n_rows * (0.08 + 0.16 * n_series)))
    thickness = 0.8 / n_series
    for place, ((name, column), colour) in enumerate(zip(table.items(), cycle(COLOURS))):
        fill = [negative if value < 0 else positive for value in column] if n_series == 1 else colour
        middles = np.arange(n_rows) - 0.4 + (place + 0.5) * thickness
        drawn = axes.barh(middles, column, thickness, color=fill, label=str(name))
        axes.bar_label(drawn, [number(value, digits) for value in column], padding=3, fontsize=8)
    axes.set_yticks(range(n_rows), [str(name) for name in table.index])
    axes.set_ylim(n_rows - 0.4, -0.6)
    axes.margins(x=0.12)
    _finish(axes, xlabel, ylabel, settings)
    return picture


@styled
def histogram(
    groups: Mapping[str, ArrayLike],
    *,
    xlabel: str,
    ylabel: str,
    description: str = "",
    bins: int | Sequence[float] = 25,
    marks: Mapping[str, float] | None = None,
    on: Panel = None,
    **settings: Any,
) -> Picture:
    """Overlaid histograms on shared bins."""
    picture, axes = _panel(on, description)
    edges = np.histogram_bin_edges(np.concatenate([np.ravel(values) for values in groups.values()]), bins)
    for (name, values), colour, dash in zip(groups.items(), cycle(COLOURS), cycle(_DASHES)):
        heights, _ = np.histogram(np.ravel(values), edges)
        axes.stairs(heights, edges, fill=True, fc=(colour, 0.3), ec=colour, ls=dash, lw=1.3, label=name)
    _finish(axes, xlabel, ylabel, settings, marks)
    return picture


@styled
def heatmap(
    table: pd.DataFrame,
    *,
    xlabel: str,
    ylabel: str,
    description: str = "",
    digits: int = 2,
    missing: str = "nan",
    on: Panel = None,
    **settings: Any,
) -> Picture:
    """A table with its numbers written in, shaded blue above zero and orange below. NaN reads `missing`."""
    n_rows, n_columns = table.shape
    picture, axes = _panel(on, description, (min(2 + 0.75 * n_columns, 8.5), 1.1 + 0.4 * n_rows))
    values = table.to_numpy(dtype=float)
    reach = np.abs(values[np.isfinite(values)]).max(initial=0) or 1
    shades = LinearSegmentedColormap.from_list("signed", [ORANGE, "white", BLUE])
    axes.imshow(values, cmap=shades.with_extremes(bad="#DDDDDD"), vmin=-reach, vmax=reach, aspect="auto")
    for (row, column), value in np.ndenumerate(values):
        ink = "white" if 0.65 * reach < abs(value) < np.inf else "black"
        label = missing if np.isnan(value) else number(value, digits)
        axes.text(column, row, label, ha="center", va="center", color=ink, fontsize=9)
    axes.set_xticks(range(n_columns), [str(name) for name in table.columns])
    axes.set_yticks(range(n_rows), [str(name) for name in table.index])
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    _finish(axes, xlabel, ylabel, settings)
    return picture


def _panel(on: Panel, description: str, size: tuple[float, float] = (6.8, 3.4)) -> tuple[Picture, Axes]:
    picture, panel = on or (Picture(description, size), 0)
    if not picture.description:
        raise ValueError("Give the figure a description: one sentence for readers who cannot see it.")
    return picture, picture.axes[panel]


def _name_rows(axes: Axes, names: Collection[str]) -> None:
    """From the top down, with room above for a mark's name."""
    axes.set_yticks(range(len(names)), [str(name) for name in names])
    axes.set_ylim(len(names) - 0.5, -0.75)
    axes.grid(axis="x")


def _finish(
    axes: Axes,
    xlabel: str,
    ylabel: str,
    settings: Mapping[str, Any],
    marks: Mapping[str, float] | None = None,
    levels: Mapping[str, float] | None = None,
) -> None:
    note: dict[str, Any] = {"textcoords": "offset points", "color": "#333333", "fontsize": 8.5}
    for name, x in (marks or {}).items():
        axes.axvline(x, color=GREY, linestyle="--", linewidth=1)
        axes.annotate(name, (x, 1), (4, -10), xycoords=axes.get_xaxis_transform(), **note)
    for name, y in (levels or {}).items():
        axes.axhline(y, color=GREY, linestyle="--", linewidth=1)
        axes.annotate(name, (0, y), (4, 3), xycoords=axes.get_yaxis_transform(), **note)
    axes.set(xlabel=xlabel, ylabel=ylabel, **settings)
    for axis in (axes.xaxis, axes.yaxis):
        if axis.get_scale() != "linear":  # the usual labels of a log axis are mathtext
            axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.12g}"))
            axis.set_minor_formatter(NullFormatter())
    if len(axes.get_legend_handles_labels()[0]) > 1:
        # Outside the plot, where it can hide no data.
        beside: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1, 1)}
        below: dict[str, Any] = {"loc": "upper center", "bbox_to_anchor": (0.5, -0.2), "ncols": 2}
        axes.legend(fontsize=9, **(beside if len(axes.figure.axes) == 1 else below))
