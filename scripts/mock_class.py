"""Made-up submissions, for the tests and the benchmark of marking."""

from collections.abc import Mapping
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import nbformat
import regex
from nbformat import NotebookNode


def filled_in(course: Path, lab: str, answers: Mapping[str, str]) -> NotebookNode:
    """The released notebook, with this code for these tasks."""
    notebook = nbformat.read(course / "release" / lab / f"{lab}.ipynb", as_version=4)
    cells = {cell.id: cell for cell in notebook.cells}
    for task, code in answers.items():
        cells[f"{task}-answer"].source = code
    return notebook


def submit(course: Path, lab: str, learner: str, notebook: NotebookNode) -> None:
    folder = course / "submitted" / learner / lab
    folder.mkdir(parents=True)
    nbformat.write(notebook, folder / f"{lab}.ipynb")


def upload(path: Path, platform: str, files: Mapping[str, Mapping[str, bytes]]) -> Path:
    """The zip that "moodle" or "canvas" gives for these files, by learner and by name. IDs count from 101."""
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for number, (learner, theirs) in enumerate(files.items(), 101):
            for place, (name, content) in enumerate(theirs.items()):
                if platform == "moodle":
                    archive.writestr(f"{learner}_{number}_assignsubmission_file/{name}", content)
                else:
                    sortable = regex.sub(r"\W", "", learner).lower()
                    archive.writestr(f"{sortable}_{number}_{number}{place}0_{name}", content)
    return path
