"""A chart for explorers. It is written straight as SVG, since matplotlib is too slow to follow a slider."""

from collections.abc import Mapping
from itertools import cycle

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from helpers.visuals import svg
from helpers.visuals.markup import Html
from helpers.visuals.picture import COLOURS, GREY

Series = Mapping[str, tuple[ArrayLike, ArrayLike]]
_LEFT, _RIGHT, _TOP, _BOTTOM = 70, 530, 16, 280
_SHAPES = ["m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0", "m-4-4h8v8h-8z", "m0-5l5 9h-10z"]


def sketch(
    points: Series,
    *,
    xlabel: str,
    ylabel: str,
    description: str,
    curve: tuple[ArrayLike, ArrayLike] | None = None,
) -> Html:
    """Named groups of points (x, y), over a curve if one is given. Both axes include zero."""
    every = [*points.values(), *([curve] if curve else [])]
    x_ticks, y_ticks = (_ticks(np.concatenate([np.ravel(each[axis]) for each in every])) for axis in (0, 1))

    def places(x: ArrayLike, y: ArrayLike) -> list[tuple[float, float]]:
        across = np.interp(np.ravel(x), x_ticks[[0, -1]], [_LEFT, _RIGHT])
        up = np.interp(np.ravel(y), y_ticks[[0, -1]], [_BOTTOM, _TOP])
        return list(zip(across.tolist(), up.tolist(), strict=True))

    parts = []
    for tick, x in zip(x_ticks, np.linspace(_LEFT, _RIGHT, len(x_ticks)).tolist(), strict=True):
        parts += [_line([(x, _TOP), (x, _BOTTOM)], "#E6E6E6"), svg.text(x, _BOTTOM + 18, f"{tick:,g}", 12)]
    for tick, y in zip(y_ticks, np.linspace(_BOTTOM, _TOP, len(y_ticks)).tolist(), strict=True):
        label = svg.text(_LEFT - 8, y + 4, f"{tick:,g}", 12, extra='text-anchor="end"')
        parts += [_line([(_LEFT, y), (_RIGHT, y)], "#E6E6E6"), label]
    parts += [
        _line([(_LEFT, _TOP), (_LEFT, _BOTTOM), (_RIGHT, _BOTTOM)], "black"),
        svg.text((_LEFT + _RIGHT) / 2, _BOTTOM + 40, xlabel, 13),
        svg.text(-(_TOP + _BOTTOM) / 2, 20, ylabel, 13, extra='transform="rotate(-90)"'),
    ]
    if curve:
        parts.append(_line(places(*curve), GREY, 1.8))
    for row, ((name, group), colour, shape) in enumerate(zip(points.items(), cycle(COLOURS), cycle(_SHAPES))):
        key = _RIGHT + 20, _TOP + 8 + 22 * row
        for x, y in [*places(*group), key]:
            parts.append(f'<path d="M{x:.1f} {y:.1f}{shape}" fill="{colour}" opacity="0.85"/>')
        parts.append(svg.text(key[0] + 12, key[1] + 4, name, 12, extra='text-anchor="start"'))
    return svg.drawing(parts, _RIGHT + 140, _BOTTOM + 52, description)


def _ticks(values: np.ndarray) -> np.ndarray:
    low, high = values.min(initial=0), values.max(initial=0)
    return np.asarray(MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(low, high if high > low else 1))


def _line(places: list[tuple[float, float]], colour: str, width: float = 1) -> str:
    route = " ".join(f"{x:.1f},{y:.1f}" for x, y in places)
    return f'<polyline points="{route}" fill="none" stroke="{colour}" stroke-width="{width}"/>'
