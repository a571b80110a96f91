"""Finding the lab's cells in a submission, whatever an editor or the learner has done to them.

The result has the learner's cells in their order, each graded cell once, and nothing but their text.
"""

import re
from copy import deepcopy
from typing import Any, NamedTuple

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from helpers.course.lab_copies import WRITTEN_STUB, checked_task, role
from helpers.course.marking.statements import statements
from helpers.course.marking.typed_text import as_text, pictures

_CHECK = re.compile(r"""\s*lab\.check\(\s*["'](\w+)["']\s*,\s*([\w.]+)\s*\)\s*""")
_DEFINED = re.compile(r"(?m)^(?:def|class) +(\w+)")
_QUESTION = re.compile(r"\s*#+ *(Question \d+)")
_LINK_OR_TAG = re.compile(r'\]\([^\s)]+(?: "[^"]*")?\)|</?span[^>]*>')
_RUBRIC = "One point each"
_SHORTEST_ANSWER = 20  # letters and digits
ELSEWHERE = "*Nothing was typed in this cell. The learner's answer may be in a cell near it.*"


class Arranged(NamedTuple):
    notebook: NotebookNode
    other_questions: list[str]  # those that do not read as in the source, such as "Question 2"
    unplaced: list[str]  # questions with no answer of their own, where the learner has written elsewhere


def arranged(submitted: list[Any], source: NotebookNode) -> Arranged:
    """`submitted` is the list of cells as JSON gave it, in whatever state."""
    cells = [cell for cell in map(_bare, submitted) if cell.source.strip()]
    homes = _homes(cells, source.cells)
    questions = {place: cell for place, cell in enumerate(source.cells) if role(cell) == "question"}
    typed = _written_answers(cells, homes, source.cells)
    stray = [cell for cell, home in zip(cells, homes, strict=True) if home is None and _is_prose(cell)]
    stray = [cell for cell in stray if not any(cell is part for parts in typed.values() for part in parts)]
    placed: list[tuple[int | None, NotebookNode]] = []
    for cell, home in zip(cells, homes, strict=True):
        if not any(cell is part for parts in typed.values() for part in parts if part.cell_type != "code"):
            placed += _as_shown(cell, home, source.cells)
    placed = _with_missing_cells(placed, source.cells)
    other_questions, unplaced = [], []
    for place, question in questions.items():
        name, theirs = (
            _name_of(question),
            [cell for cell, home in zip(cells, homes, strict=True) if home == place],
        )
        added, is_other = _added_to(question, theirs[-1]) if theirs else ("", False)
        at = next(at for at, (home, _) in enumerate(placed) if home == place)
        if is_other:  # their working goes with the numbers that they saw
            placed[at] = place, _markdown(theirs[-1].source, theirs[-1:])
            other_questions.append(name)
        parts = [part for part in typed.get(place + 1, []) if part.cell_type != "code"]
        answer = "\n\n".join([added, *(part.source.replace(WRITTEN_STUB, "") for part in parts)]).strip()
        is_longer = (
            is_other and len(_words(theirs[-1].source)) > len(_words(question.source)) + _SHORTEST_ANSWER
        )
        if not answer and (stray or is_longer or len(typed.get(place + 1, [])) > len(parts)):
            answer = ELSEWHERE
            unplaced.append(name)
        written = _markdown(answer or WRITTEN_STUB, [*parts, *theirs[-1:]])
        written.metadata = deepcopy(source.cells[place + 1].metadata)
        placed.insert(at + 1, (place + 1, written))
    notebook = new_notebook(cells=[], metadata=deepcopy(source.metadata))
    notebook.cells = [cell for _, cell in placed]
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
    return Arranged(notebook, other_questions, unplaced)


def _bare(cell: Any) -> NotebookNode:
    """A cell's kind, its text, its pictures, and every ID that an editor may have left on it."""
    cell = cell if isinstance(cell, dict) else {}
    text = cell.get("source")
    text = "".join(map(str, text)) if isinstance(text, list) else text if isinstance(text, str) else ""
    metadata = _table(cell, "metadata") | _table(_table(cell, "metadata"), "metadata")
    ids = [_table(metadata, "nbgrader").get("grade_id"), cell.get("id"), metadata.get("id")]
    return NotebookNode(
        cell_type="code" if cell.get("cell_type") == "code" else "markdown",
        source=text.encode(errors="replace").decode().replace("\r\n", "\n"),
        ids=[each for each in ids if isinstance(each, str)],
        attachments=pictures(_table(cell, "attachments")),
    )


def _table(holder: dict[str, Any], key: str) -> dict[str, Any]:
    return holder[key] if isinstance(holder.get(key), dict) else {}


def _words(text: str) -> str:
    """What is left when links, spaces and punctuation do not count. A minus sign does."""
    return re.sub(r"[^\w−]+", "", _LINK_OR_TAG.sub("", text))


def _name_of(question: NotebookNode) -> str:
    heading = _QUESTION.match(question.source)
    return heading[1] if heading else question.id


def _is_prose(cell: NotebookNode) -> bool:
    return cell.cell_type != "code" and (len(_words(cell.source)) >= _SHORTEST_ANSWER or cell.attachments)


def _homes(cells: list[NotebookNode], source: list[NotebookNode]) -> list[int | None]:
    """For each cell, the place of the source's cell that it is, going by its text and then by its IDs."""
    places: dict[str | None, int] = {}
    for place, cell in enumerate(source):
        if role(cell) == "answer":
            places[f"defines {checked_task(source[place + 1])}"] = place
        elif role(cell) != "written":
            places[f"checks {task}" if (task := checked_task(cell)) else _opening(cell.source)] = place
        places[f"id {cell.id}"] = place

    def home(cell: NotebookNode) -> int | None:
        check = _CHECK.fullmatch(cell.source.rpartition("### END HIDDEN TESTS")[2])
        keys = [f"checks {check[1]}" if check else None, _opening(cell.source)]
        keys += [f"id {each}" for each in cell.ids] + [
            f"defines {name}" for name in _DEFINED.findall(cell.source)
        ]
        return next((places[key] for key in keys if key and key in places), None)

    return list(map(home, cells))


def _opening(text: str) -> str:
    """A question's numbers vary. It is known by its heading and its rubric, which an answer would lack."""
    heading = _QUESTION.match(text)
    return f"asks {heading[1]} {_RUBRIC in text}" if heading else _words(text)[:80]


def _written_answers(
    cells: list[NotebookNode], homes: list[int | None], source: list[NotebookNode]
) -> dict[int, list[NotebookNode]]:
    """By the place of each written answer: its own cell, and any new ones beneath its question."""
    typed: dict[int, list[NotebookNode]] = {}
    open_answer = None
    for cell, home in zip(cells, homes, strict=True):
        if home is not None:
            open_answer = {"question": home + 1, "written": home}.get(role(source[home]))
        if home is not None and role(source[home]) == "written":
            cell.cell_type = "markdown"
        if open_answer is not None and home in (None, open_answer):
            typed.setdefault(open_answer, []).append(cell)
    return typed


def _as_shown(
    cell: NotebookNode, home: int | None, source: list[NotebookNode]
) -> list[tuple[int | None, NotebookNode]]:
    """The source's own cell, if this is unchanged or must be restored, and whatever the learner typed."""
    original = deepcopy(source[home]) if home is not None else None
    if original is None:
        return [(None, _own(cell))]
    if role(original) == "answer":
        answer = (
            _own(cell)
            if cell.cell_type == "code" or not statements(cell.source, "", 0)
            else _code(cell.source)
        )
        answer.metadata = original.metadata if answer.cell_type == "code" else {}
        return [(home if answer.cell_type == "code" else None, answer)]
    if task := checked_task(original):
        check = _CHECK.fullmatch(cell.source.rpartition("### END HIDDEN TESTS")[2])
        if check and check[2] != task:  # they checked a function of another name
            return [(None, _code(f"{task} = {check[2]}")), (home, original)]
        return [*([] if check else [(None, _own(cell))]), (home, original)]
    is_same = _words(cell.source) == _words(original.source) if original.cell_type != "code" else False
    if role(original) == "question" or is_same or cell.source == original.source:
        return [(home, original)]
    return [(None, _own(cell))]


def _with_missing_cells(
    placed: list[tuple[int | None, NotebookNode]], source: list[NotebookNode]
) -> list[tuple[int | None, NotebookNode]]:
    """Each of nbgrader's cells stands once. One that is gone comes back, before the next that is there."""
    last = {home: at for at, (home, _) in enumerate(placed)}
    kept = []
    for at, (home, cell) in enumerate(placed):
        if home is None or last[home] == at or "nbgrader" not in cell.metadata:
            kept.append((home, cell))
        elif role(source[home]) == "answer":
            kept.append((None, _code(cell.source)))
    for place, cell in enumerate(source):
        is_needed = role(cell) == "question" or cell.metadata.get("nbgrader", {}).get("grade")
        if place not in last and is_needed and role(cell) != "written":
            after = (at for at, (home, _) in enumerate(kept) if home is not None and home > place)
            kept.insert(next(after, len(kept)), (place, deepcopy(cell)))
    return kept


def _added_to(question: NotebookNode, theirs: NotebookNode) -> tuple[str, bool]:
    """The lines that the learner typed into a question, and whether the question itself differs."""
    asked = set(map(_words, question.source.splitlines()))
    lines = theirs.source.splitlines()
    if not asked <= {"", *map(_words, lines)}:
        return "", True
    return "\n".join(line for line in lines if _words(line) not in asked | {""}), False


def _own(cell: NotebookNode) -> NotebookNode:
    return _code(cell.source) if cell.cell_type == "code" else _markdown(cell.source, [cell])


def _code(source: str) -> NotebookNode:
    return new_code_cell(source)


def _markdown(text: str, parts: list[NotebookNode]) -> NotebookNode:
    attachments = {name: picture for part in parts for name, picture in part.attachments.items()}
    return new_markdown_cell(as_text(text), **({"attachments": attachments} if attachments else {}))
