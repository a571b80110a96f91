"""The one way in which tests and benchmarks work an explorer's controls."""

import time
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import ipywidgets as widgets
import numpy as np

from helpers.visuals import Explorer
from helpers.visuals.controls import stops

_MOST_STOPS = 7
AWKWARD_TEXTS = ["", "<script>$x$</script>", "খুব ভালো", "?! ,, -1 (("]


class Move(NamedTuple):
    control: str
    value: Any
    screen: str
    milliseconds: float  # of CPU time, until the new view has been sent


def route(control: widgets.ValueWidget) -> list[Any]:
    """Values that take a control across its range and back to where it was, each a change."""
    start = control.value
    if positions := stops(control):
        places = np.linspace(0, len(positions) - 1, min(len(positions), _MOST_STOPS)).round().astype(int)
        values = [positions[place][1] for place in places]
    elif isinstance(start, str):  # a keystroke, a word fewer, a text twice as long, and nonsense
        values = [start[:-1], start.rpartition(" ")[0], f"{start} {start}", *AWKWARD_TEXTS]
    else:
        values = [control.min, control.max]
    return [value for before, value in pairwise([start, *values, start]) if value != before]


def drive(explorer: Explorer) -> Iterator[Move]:
    """Take each control along its route in turn. An error in drawing is raised here."""
    for name, control in explorer.controls.items():
        before = explorer.values()
        for value in route(control):
            began = time.process_time()
            control.value = value
            if explorer.failure:
                raise explorer.failure
            yield Move(name, value, explorer.screen.value, 1000 * (time.process_time() - began))
        for other, value in before.items():  # a Stepper may have been cut short on the way
            explorer.controls[other].value = value
