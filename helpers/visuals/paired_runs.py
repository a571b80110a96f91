"""A chart of runs that share their seeds."""

from collections.abc import Sequence

import pandas as pd

from helpers.visuals.picture import COLOURS, GREY, Picture, styled


@styled
def paired_runs(
    table: pd.DataFrame, *, xlabel: str, ylabel: str, description: str, colours: Sequence[str] = COLOURS
) -> Picture:
    """A column of dots for each column of the table. A grey line joins the dots of each row."""
    picture = Picture(description, (6.8, 3.8))
    axes = picture.axes[0]
    axes.plot(table.to_numpy().T, color=GREY, alpha=0.5, linewidth=0.9)
    for place, name in enumerate(table):
        colour = colours[place % len(colours)]
        axes.plot([place] * len(table), table[name], "o", color=colour, ms=6, markeredgewidth=0)
    axes.set_xticks(range(table.shape[1]), [str(name) for name in table])
    axes.set(xlabel=xlabel, ylabel=ylabel, xlim=(-0.4, table.shape[1] - 0.6))
    axes.grid(axis="y")
    return picture
