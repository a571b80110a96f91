"""A lab has one source, with its solutions. This derives the learner's copy and the teacher's from it."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from helpers.course.lab_copies import SOLUTION, STUB, WRITTEN_STUB, role
from publius.notebook_files import read_notebook

PROJECT = "final_project.md"
WRITTEN_POINTS = 3
TASK_HEADING = re.compile(r"^### Task (\d+): .* \((\d+) points?\)$", re.MULTILINE)
DRAWN = re.compile(r'<span data-drawn="(\w+)">(.*?)</span>')
_RELATIVE_LINK = re.compile(r'\[([^\[\]]*)\]\((?!https?:|#)[^\s)]+(?: "[^"]*")?\)')
# nbgrader removes these lines from what learners receive, and puts them back in order to mark.
_MARKING = """### BEGIN HIDDEN TESTS
from helpers.course.marking.marks import marking_lab
lab = marking_lab("{lab}")
### END HIDDEN TESTS
"""


def with_numbers(markdown: str, numbers: Mapping[str, str]) -> str:
    """Write these numbers into the places marked for them. The marks stay."""
    return DRAWN.sub(lambda place: f'<span data-drawn="{place[1]}">{numbers[place[1]]}</span>', markdown)


def learners_copy(source: Path, keep_results: bool = False) -> NotebookNode:
    """No solutions and no outputs. With `keep_results`, only the checks lose their outputs."""
    notebook = _prepared(source, numbers={})
    for cell in notebook.cells:
        kind = role(cell)
        if cell.cell_type == "code" and (
            not keep_results or kind == "check" or "lab.summary(" in cell.source
        ):
            cell.outputs, cell.execution_count = [], None
        if kind == "answer":
            cell.source = SOLUTION.sub(lambda solution: solution[1] + STUB, cell.source)
        elif kind == "written":
            cell.source = WRITTEN_STUB
    return notebook


def teachers_copy(source: Path, numbers: Mapping[str, str]) -> NotebookNode:
    """The source from which nbgrader releases and marks, with these numbers in its written questions."""
    notebook = _prepared(source, numbers)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":  # learners may save it anywhere, far from the lessons
            cell.source = _RELATIVE_LINK.sub(r"\1", cell.source)
        else:
            cell.outputs, cell.execution_count = [], None
        if role(cell) == "check":
            cell.source = _MARKING.format(lab=source.stem) + cell.source
    return notebook


def _prepared(source: Path, numbers: Mapping[str, str]) -> NotebookNode:
    notebook, task_points = read_notebook(source), 0
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = DRAWN.sub(lambda place: numbers.get(place[1], place[2]), cell.source)
            if heading := TASK_HEADING.search(cell.source):
                task_points = int(heading[2])
        else:  # what nbval should skip is of no use in a copy
            cell.metadata["tags"] = [tag for tag in cell.metadata.get("tags", []) if tag == "given"]
        if kind := role(cell):
            cell.metadata.update(_protection(cell.id, kind, task_points))
    return notebook


def _protection(cell_id: str, kind: str, task_points: int) -> dict[str, Any]:
    """The metadata by which nbgrader knows a cell, and JupyterLab keeps it from being lost by accident."""
    is_learners = kind in ("answer", "written")
    points = {"check": task_points, "written": WRITTEN_POINTS}.get(kind)
    marking = {"grade_id": cell_id, "schema_version": 3, "task": False, "grade": points is not None}
    marking |= {"solution": is_learners, "locked": not is_learners} | ({"points": points} if points else {})
    return {"nbgrader": marking, "deletable": False, "editable": is_learners}
