"""A class's marks for one lab, as nbgrader keeps them: its database, and the Formgrader's notebooks."""

import os
import subprocess
import sys
import sysconfig
import warnings
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import nbformat
from nbformat import NotebookNode
from nbgrader.api import Gradebook, MissingEntry
from nbgrader.coursedir import CourseDirectory
from traitlets.config import PyFileConfigLoader

from helpers.course.lab_copies import WRITTEN_STUB
from helpers.course.marking.typed_text import as_text
from helpers.files.atomic import write_whole
from publius.marking.submissions import plain_name


class Scores(NamedTuple):
    total: float
    penalty: float  # for lateness, if nbgrader's own commands have set one
    by_cell: dict[str, float]
    comments: dict[str, str]
    unmarked: list[str]


def nbgrader(folder: Path, *arguments: str) -> str:
    """Run one of nbgrader's commands in a class's folder, and return its log."""
    # nbgrader runs alembic by name, so it needs the PATH of an active environment.
    active = os.environ | {"PATH": os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])}
    command = [sys.executable, "-m", "nbgrader", *arguments]
    done = subprocess.run(
        command, cwd=folder, env=active, capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode:
        raise OSError(f"nbgrader {arguments[0]} failed:\n{done.stderr}")
    return done.stderr


class LabMarks:
    def __init__(self, folder: Path, lab: str) -> None:
        self._lab = lab
        self._course = CourseDirectory(
            config=PyFileConfigLoader("nbgrader_config.py", str(folder)).load_config()
        )
        if not (folder / "gradebook.db").exists() or not self._is_released():
            nbgrader(folder, "generate_assignment", lab, "--force")
        self._book = self._open()

    def close(self) -> None:
        self._book.close()

    @property
    def most_points(self) -> dict[str, float]:
        return {
            cell.name: cell.max_score for cell in self._book.find_notebook(self._lab, self._lab).grade_cells
        }

    def path(self, step: str, key: str, ending: str) -> Path:
        """`step` is autograded or feedback."""
        folder = self._course.format_path(getattr(self._course, f"{step}_directory"), key, self._lab)
        return Path(self._course.root, folder, self._lab + ending)

    def notebook(self, key: str) -> NotebookNode | None:
        path = self.path("autograded", key, ".ipynb")
        return nbformat.read(path, as_version=4) if path.exists() else None

    def scores(self) -> dict[str, Scores]:
        """By key, for everyone who has been marked, by whichever command."""
        found = {}
        for each in self._book.notebook_submissions(self._lab, self._lab):
            penalty = each.late_submission_penalty or 0
            found[each.student.id] = Scores(
                round(each.score - penalty, 2),
                penalty,
                {grade.name: grade.score for grade in each.grades},
                {comment.name: comment.comment or "" for comment in each.comments},
                sorted(grade.name for grade in each.grades if grade.needs_manual_grade),
            )
        return found

    def enter(self, key: str, name: str, notebook: NotebookNode) -> list[str]:
        """Store a marked notebook. Returns the teacher's own marks that went with a changed answer."""
        earlier = self.notebook(key)
        self._book.update_or_create_student(key, first_name="", last_name=plain_name(name.replace("'", "’")))
        with warnings.catch_warnings(action="ignore"):  # SQLAlchemy's, about the order of nbgrader's steps
            self._book.update_or_create_submission(self._lab, key)
        entry = self._book.find_submission_notebook(self._lab, self._lab, key)
        now, before = dict(_marked_cells(notebook)), dict(_marked_cells(earlier or notebook))
        changed = {name for name in now | before if _answer(now.get(name)) != _answer(before.get(name))}
        dropped = []
        for grade in entry.grades:
            grade.auto_score = _automatic_score(now.get(grade.name))
            if {grade.name, f"{grade.name}-answer"} & changed and grade.manual_score is not None:
                dropped.append(f"{grade.manual_score:g} for {grade.name}")
                grade.manual_score = grade.extra_credit = None
            grade.needs_manual_grade = grade.auto_score is None and grade.manual_score is None
        for comment in entry.comments:
            is_blank = comment.name in now and now[comment.name].source == WRITTEN_STUB
            comment.auto_comment = "No response." if is_blank else None
            if comment.name in changed and comment.manual_comment:
                dropped.append(f"“{comment.manual_comment}” on {comment.name}")
                comment.manual_comment = None
        self._book.db.commit()
        write_whole(self.path("autograded", key, ".ipynb"), nbformat.writes(notebook))
        return dropped

    def _open(self) -> Gradebook:
        return Gradebook(self._course.db_url, self._course.course_id)

    def _is_released(self) -> bool:
        with self._open() as book, suppress(MissingEntry):
            return bool(book.find_notebook(self._lab, self._lab))
        return False


def _marked_cells(notebook: NotebookNode) -> Iterator[tuple[str, NotebookNode]]:
    return (
        (cell.metadata.nbgrader.grade_id, cell)
        for cell in notebook.cells
        if "grade_id" in cell.metadata.get("nbgrader", {})
    )


def _answer(cell: NotebookNode | None) -> Any:
    return cell and (as_text(cell.source).split(), cell.get("attachments") or {})


def _automatic_score(cell: NotebookNode | None) -> float | None:
    """None for what a person must mark."""
    if cell is None or cell.source == WRITTEN_STUB:
        return 0
    return float(cell.outputs[0].data["text/plain"]) if cell.get("outputs") else None
