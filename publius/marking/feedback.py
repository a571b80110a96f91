"""What goes back to the learners: nbgrader's page for each, in a zip that their platform hands out."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import nbformat
from nbconvert import HTMLExporter
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell
from nbgrader.converters import GenerateFeedback
from nbgrader.coursedir import CourseDirectory

from helpers.course.lab_copies import checked_task
from helpers.files.atomic import replacing
from publius.marking.gradebook import Scores
from publius.marking.records import Record
from publius.marking.submissions import plain_name


@cache
def _exporter() -> HTMLExporter:
    exporter = HTMLExporter(config=GenerateFeedback(coursedir=CourseDirectory()).config)
    exporter.register_preprocessor("nbconvert.preprocessors.CSSHTMLHeaderPreprocessor", enabled=True)
    return exporter


def page(notebook: NotebookNode, lab: str, scores: Scores, most: float) -> str:
    """As `nbgrader generate_feedback` writes it, without opening the gradebook."""
    for marking in (cell.metadata.nbgrader for cell in notebook.cells if "nbgrader" in cell.metadata):
        marking.score = scores.by_cell.get(marking.get("grade_id"), 0)
        marking.comment = scores.comments.get(marking.get("grade_id"))
    totals = {"notebook": lab, "score": scores.total, "max_score": most, "late_penalty": scores.penalty}
    return _exporter().from_notebook_node(notebook, {"nbgrader": totals})[0]


def as_notebook(notebook: NotebookNode, scores: Scores, most: float) -> str:
    """Canvas hands feedback out under the name of the learner's own file, so it has to be a notebook too."""
    cells = [new_markdown_cell(f"# Feedback: {scores.total:g} of {most:g} points")]
    for cell in notebook.cells:
        if checked_task(cell):
            cell.source = cell.source.strip().rpartition("\n")[2]  # without the lines that load the seed
        marking = cell.metadata.pop("nbgrader", {})
        name = marking.get("grade_id")
        points = f"**{scores.by_cell[name]:g} of {marking['points']:g}.**" if name in scores.by_cell else ""
        remark = f"{points} {scores.comments.get(name, '')}".strip()
        cells += [cell, new_markdown_cell(f"**Marker:** {remark}")] if remark else [cell]
    notebook.cells = cells
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    return nbformat.writes(notebook)


def entry_name(key: str, record: Record, lab: str) -> str:
    """The platform finds the learner by this."""
    if record.platform == "moodle":
        name = plain_name(record.name).replace("_", " ").lstrip("~")
        return f"{name}_{record.id}_assignsubmission_file_/{lab}-feedback.html"
    if record.prefix:
        return f"{record.prefix}{lab}-feedback.ipynb"
    return f"{key}/{lab}-feedback.html"


def write_zip(path: Path, entries: Mapping[str, Path | str]) -> None:
    """Each entry is a file, or its text."""
    with replacing(path) as draft, ZipFile(draft, "w", ZIP_DEFLATED) as archive:
        for name, entry in entries.items():
            archive.writestr(name, entry.read_bytes() if isinstance(entry, Path) else entry)
