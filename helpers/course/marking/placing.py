"""A submission laid out for marking: the learner's cells in their order, with each graded cell once."""

from copy import deepcopy
from typing import Any, NamedTuple

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from helpers.course.lab_copies import WRITTEN_STUB, checked_task, role
from helpers.course.marking.recognising import Cell, recognised, words
from helpers.course.marking.written import written_answers

ELSEWHERE = "*Nothing was typed in this cell. The answer may be in another cell, or in another file.*"
Placed = list[tuple[int | None, NotebookNode]]  # each with the place of the source's cell that it is


class Arranged(NamedTuple):
    notebook: NotebookNode
    other_questions: list[str]  # those that do not read as in the source, such as "Question 2"
    unplaced: list[str]  # questions with no answer of their own, where the learner has written elsewhere


def arranged(submitted: list[Any], source: NotebookNode, has_other_files: bool = False) -> Arranged:
    """Nothing of the learner's is kept but text and pictures: no metadata, and no output."""
    cells = recognised(submitted, source.cells)
    answers = written_answers(cells, source.cells, has_other_files)
    taken = {cell for answer in answers.values() for cell in answer.cells if cell.home not in answers}
    placed = [each for cell in cells if cell not in taken for each in _as_shown(cell, source.cells)]
    placed = _with_missing_cells(placed, source.cells)
    for place, answer in answers.items():
        at = next(at for at, (home, _) in enumerate(placed) if home == place)
        if answer.their_question:  # their working goes with the numbers that they saw
            placed[at] = place, answer.their_question.shown()
        pictures = {name: picture for cell in answer.cells for name, picture in cell.pictures.items()}
        text = ELSEWHERE if answer.may_be_elsewhere else answer.text or WRITTEN_STUB
        written = Cell(False, text, pictures).shown()
        written.metadata = deepcopy(source.cells[place + 1].metadata)
        placed.insert(at + 1, (place + 1, written))
    notebook = new_notebook(metadata=deepcopy(source.metadata))
    notebook.cells = [cell for _, cell in placed]
    for number, shown in enumerate(notebook.cells):
        shown.id = f"cell-{number}"
    other_questions = [each.name for each in answers.values() if each.their_question]
    return Arranged(
        notebook, other_questions, [each.name for each in answers.values() if each.may_be_elsewhere]
    )


def _as_shown(cell: Cell, source: list[NotebookNode]) -> Placed:
    """The source's own cell, if this is unchanged or must be restored, and whatever the learner typed."""
    if cell.home is None:
        return [(None, cell.shown())]
    original = deepcopy(source[cell.home])
    if role(original) == "answer" and cell.is_code:
        (answer := cell.shown()).metadata = original.metadata
        return [(cell.home, answer)]
    if task := checked_task(original):
        typed = [Cell(cell.is_code, cell.beside_check, cell.pictures).shown()] if cell.beside_check else []
        if cell.check and cell.check[1] != task:  # they checked a function of another name
            typed.append(new_code_cell(f"{task} = {cell.check[1]}"))
        return [*((None, each) for each in typed), (cell.home, original)]
    is_same = cell.text == original.source if cell.is_code else words(cell.text) == words(original.source)
    return [(cell.home, original) if is_same or role(original) == "question" else (None, cell.shown())]


def _with_missing_cells(placed: Placed, source: list[NotebookNode]) -> Placed:
    """Each of nbgrader's cells stands once. One that is gone comes back, before the next that is there."""
    last = {home: at for at, (home, _) in enumerate(placed)}
    kept: Placed = []
    for at, (home, cell) in enumerate(placed):
        if home is None or last[home] == at or "nbgrader" not in cell.metadata:
            kept.append((home, cell))
        elif role(source[home]) == "answer":
            kept.append((None, new_code_cell(cell.source)))
    for place, cell in enumerate(source):
        is_needed = role(cell) == "question" or cell.metadata.get("nbgrader", {}).get("grade")
        if place not in last and is_needed and role(cell) != "written":
            after = (at for at, (home, _) in enumerate(kept) if home is not None and home > place)
            kept.insert(next(after, len(kept)), (place, deepcopy(cell)))
    return kept
