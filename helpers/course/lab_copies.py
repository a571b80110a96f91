"""The kinds of cell in a copy of a lab, and what stands in the places that a learner is to fill."""

import re

from nbformat import NotebookNode

STUB = "raise NotImplementedError  # replace this line with your code"
WRITTEN_STUB = "*Double-click here, and write your answer in place of this line.*"

CHECK_CALL = re.compile(r'^lab\.check\("(\w+)", \1\)$')
SOLUTION = re.compile(r"^( *)### BEGIN SOLUTION\n.*?### END SOLUTION$", re.DOTALL | re.MULTILINE)


def role(cell: NotebookNode) -> str:
    """answer, check, given (code), question or written (Markdown), or else an empty string."""
    if cell.cell_type == "code" and SOLUTION.search(cell.source):
        return "answer"
    if cell.cell_type == "code" and CHECK_CALL.match(cell.source):
        return "check"
    return next((tag for tag in cell.metadata.get("tags", []) if tag in ("given", "question", "written")), "")


def checked_task(cell: NotebookNode) -> str:
    """The task whose marks a cell carries, in a teacher's copy or a learner's. Otherwise an empty string."""
    is_marked = cell.cell_type == "code" and cell.metadata.get("nbgrader", {}).get("grade")
    call = CHECK_CALL.match(cell.source.strip().rpartition("\n")[2]) if is_marked else None
    return call[1] if call else ""
