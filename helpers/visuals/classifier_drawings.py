"""Figures for lessons 5 and 7: a pipeline's stages, an SVM's margin, and reliability diagrams."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from helpers.visuals.charts import scatter
from helpers.visuals.picture import BLUE, COLOURS, GREY, Picture, styled

_STAGES = {
    "1. tokens": "cut at white space,\nor pick out the words",
    "2. features": "counts, presence\nor TF-IDF",
    "3. classifier": "Naive Bayes, logistic\nregression or SVM",
}
_BETWEEN = {
    "a text": "a dull\ndull film",
    "counts": "a  1\ndull  2\nfilm  1",
    "features": "a  1\ndull  1\nfilm  1",
    "a label": "negative",
}
_ARROW = {"arrowstyle": "->", "color": GREY, "shrinkA": 0, "shrinkB": 0}


@styled
def pipeline_diagram() -> Picture:
    """One short review on its way through the three stages, with presence as its features."""
    description = (
        "A text passes through three stages. The first turns it into counts, "
        "the second turns the counts into features, and the classifier turns those into a label."
    )
    picture = Picture(description, (9, 1.3))
    axes = picture.axes[0]
    axes.set(xlim=(-1.2, 25.2), ylim=(-1.6, 1.6))
    axes.set_axis_off()
    for place, (name, example) in enumerate(_BETWEEN.items()):
        axes.text(8 * place, 1.05, name, ha="center", va="center", color=GREY)
        axes.text(8 * place, -0.2, example, ha="center", va="center", multialignment="right", style="italic")
    for place, (name, choices) in enumerate(_STAGES.items()):
        x = 8 * place + 4
        axes.add_patch(Rectangle((x - 2.15, -1.3), 4.3, 2.6, facecolor=(BLUE, 0.15), edgecolor=BLUE))
        axes.text(x, 0.65, name, ha="center", va="center", fontsize=11)
        axes.text(x, -0.45, choices, ha="center", va="center", fontsize=9)
        for start in (x - 2.9, x + 2.2):
            axes.annotate("", (start + 0.7, -0.2), (start, -0.2), arrowprops=_ARROW)
    return picture


@styled
def margin_picture(
    points: ArrayLike, side: ArrayLike, weights: ArrayLike, bias: float, *, xlabel: str, ylabel: str
) -> Picture:
    """Two classes in the plane, with the margin shaded and the support vectors ringed."""
    points, side, weights = np.asarray(points), np.asarray(side), np.asarray(weights)
    # Gradient descent leaves a support vector's score a little off 1.
    supporting = points[side * (points @ weights + bias) < 1.05]
    description = (
        f"A shaded margin lies between the two classes. {len(supporting)} support vectors are ringed."
    )
    picture = Picture(description, (6.2, 3.9))
    axes = picture.axes[0]
    ends = (points.min() - 0.5, points.max() + 0.5)
    x, y = np.meshgrid(ends, ends)
    scores = weights[0] * x + weights[1] * y + bias
    axes.contourf(x, y, scores, levels=[-1, 1], colors=[GREY], alpha=0.15)
    axes.contour(x, y, scores, levels=[-1, 0, 1], colors=[GREY], linestyles=["--", "-", "--"], linewidths=1.2)
    axes.plot([], [], "-", color=GREY, linewidth=1.2, label="boundary: score 0")
    axes.plot([], [], "--", color=GREY, linewidth=1.2, label="edges: score ±1")
    axes.fill([], [], color=GREY, alpha=0.15, label="margin")
    axes.plot(*supporting.T, "o", ms=13, mfc="none", mec="black", label="support vector")
    groups = {"positive": tuple(points[side > 0].T), "negative": tuple(points[side < 0].T)}
    # Equal scales keep the margin's width true to the eye.
    return scatter(
        groups, xlabel=xlabel, ylabel=ylabel, on=(picture, 0), xlim=ends, ylim=ends, aspect="equal"
    )


@styled
def reliability_diagrams(tables: Mapping[str, pd.DataFrame], description: str) -> Picture:
    """A panel for each table of bins (claimed, happened, documents). A dot's area is its bin's size."""
    picture = Picture(description, (3.9 * len(tables), 3.9), panels=len(tables))
    for axes, (name, bins) in zip(picture.axes, tables.items(), strict=True):
        # A model keeps its colour from the learning curves.
        colour = COLOURS[1] if name == "logistic" else COLOURS[0]
        areas = 1200 * bins["documents"] / bins["documents"].sum()
        axes.plot([0, 1], [0, 1], "--", color=GREY, linewidth=1)
        axes.scatter(bins["claimed"], bins["happened"], areas, color=colour, alpha=0.75, linewidths=0)
        for row, area in zip(bins.to_dict("records"), areas, strict=True):
            place, above = (row["claimed"], row["happened"]), (-2, np.sqrt(area) / 2 + 3)
            count = axes.annotate(str(row["documents"]), place, above, textcoords="offset points", size=8)
            count.set(ha="center", bbox={"color": "white", "alpha": 0.8, "pad": 0.3, "linewidth": 0})
        axes.set(title=name, xlabel="predicted probability of positive", ylabel="share that is positive")
        axes.set(xlim=(-0.08, 1.08), ylim=(-0.08, 1.12))
        axes.grid()
    return picture
