"""Running a lesson in a kernel, to get at its explorers."""

import os
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient


def explorer_cells(notebook: nbformat.NotebookNode) -> list[int]:
    return [place for place, cell in enumerate(notebook.cells) if "[explorer:" in str(cell.get("outputs"))]


def probe(lesson: Path, calls: Mapping[int, str]) -> dict[int, str]:
    """Run a lesson, and after each of these cells hand its value to a function, such as `publius.x.f`.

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
    with TemporaryDirectory() as folder:  # some lessons save files
        client = NotebookClient(notebook, kernel_name="python3", extra_arguments=["--log-level=ERROR"])
        client.execute(cwd=folder, env=os.environ | one_thread)
    return {place: cell.outputs[-1].data["text/plain"] for place, cell in probes.items()}
