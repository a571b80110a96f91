"""The one way in which tests, benchmarks and the book work an explorer's controls."""

import os
import time
from collections.abc import Iterator, Mapping
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import ipywidgets as widgets
import nbformat
import numpy as np
from nbclient import NotebookClient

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


def explorer_cells(notebook: nbformat.NotebookNode) -> list[int]:
    return [place for place, cell in enumerate(notebook.cells) if "[explorer:" in str(cell.get("outputs"))]


def probe(lesson: Path, calls: Mapping[int, str]) -> dict[int, str]:
    """Run a lesson, and after each of these cells hand its value to a function, such as `scripts.x.f`.

    Returns what each function returned, which must be text. The run ends at the last of the cells.
    """
    notebook, cells = nbformat.read(lesson, as_version=4), []
    probes: dict[int, nbformat.NotebookNode] = {}
    for place, cell in enumerate(notebook.cells[: max(calls) + 1]):
        cells.append(cell)
        if place in calls:
            function = f"__import__('pkgutil').resolve_name({calls[place]!r})"
            shown = f"display({{'text/plain': {function}(Out[max(Out)])}}, raw=True)"
            cells.append(probes.setdefault(place, nbformat.v4.new_code_cell(shown)))
    notebook.cells = cells
    one_thread = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    environment = os.environ | one_thread | {"PYTHONPATH": str(Path(__file__).resolve().parents[1])}
    with TemporaryDirectory() as folder:  # some lessons save files
        client = NotebookClient(notebook, kernel_name="python3", extra_arguments=["--log-level=ERROR"])
        client.execute(cwd=folder, env=environment)
    return {place: cell.outputs[-1].data["text/plain"] for place, cell in probes.items()}
