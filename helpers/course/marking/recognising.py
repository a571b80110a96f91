"""Which of the lab's cells each cell of a submission is, whatever an editor or the learner has done to it."""

import re
from dataclasses import dataclass
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from helpers.course.lab_copies import checked_task, role
from helpers.course.marking.statements import statements
from helpers.course.marking.typed_text import as_text, with_pictures

QUESTION = re.compile(r"\s*#+ *(Question (\d+))")
_CHECK = re.compile(r"""(?m)^lab\.check\(\s*["'](\w+)["']\s*,\s*([\w.]+)\s*\)[ \t]*(?:#.*)?$""")
_HIDDEN = re.compile(r"(?s)### BEGIN HIDDEN TESTS.*?### END HIDDEN TESTS")
_DEFINED = re.compile(r"(?m)^(?:def|class) +(\w+)")
_LINK_OR_TAG = re.compile(r'\]\([^\s)]+(?: "[^"]*")?\)|</?span[^>]*>')
_RUBRIC = "One point each"


@dataclass(eq=False)
class Cell:
    """All that is kept of a learner's cell. `home` is the place of the source's cell that it is."""

    is_code: bool
    text: str
    pictures: dict[str, dict[str, str]]
    home: int | None = None

    @property
    def check(self) -> tuple[str, str] | None:
        """The task and the function that it checks."""
        found = _CHECK.search(self.text) if self.is_code else None
        return (found[1], found[2]) if found else None

    @property
    def beside_check(self) -> str:
        return _CHECK.sub("", _HIDDEN.sub("", self.text), count=1).strip()

    def shown(self) -> NotebookNode:
        if self.is_code:
            return new_code_cell(self.text)
        return new_markdown_cell(
            as_text(self.text), **({"attachments": self.pictures} if self.pictures else {})
        )


def recognised(submitted: list[Any], source: list[NotebookNode]) -> list[Cell]:
    """`submitted` is the list of cells as JSON gave it. A cell is known by its text, and then by its IDs."""
    places: dict[str, int] = {}
    for place, original in enumerate(source):
        if role(original) == "answer":
            places[f"defines {checked_task(source[place + 1])}"] = place
        elif role(original) != "written":
            task = checked_task(original)
            places[f"checks {task}" if task else _opening(original.source)] = place
        places[f"id {original.id}"] = place
    cells = []
    for given in (each for each in submitted if isinstance(each, dict)):
        cell = _bare(given)
        is_python = cell.is_code or bool(statements(cell.text, "", 0))  # one key turns code into Markdown
        defined = _DEFINED.findall(cell.text) if is_python else []
        keys = [f"checks {cell.check[0]}"] if cell.check and not defined else []
        keys += [_opening(cell.text), *(f"id {each}" for each in _ids(given))]
        keys += [f"defines {name}" for name in defined]
        cell.home = next((places[key] for key in keys if key and key in places), None)
        cell.is_code |= is_python and cell.home is not None and role(source[cell.home]) == "answer"
        cells += [cell] if cell.text.strip() else []
    return cells


def words(text: str) -> str:
    """What is left when links, spaces and punctuation do not count. A minus sign does."""
    return re.sub(r"[^\w−]+", "", _LINK_OR_TAG.sub("", text))


def _bare(cell: dict[str, Any]) -> Cell:
    text = cell.get("source")
    text = "".join(map(str, text)) if isinstance(text, list) else text if isinstance(text, str) else ""
    text = text.encode(errors="replace").decode().replace("\r\n", "\n")
    return Cell(cell.get("cell_type") == "code", *with_pictures(text, _table(cell, "attachments")))


def _ids(cell: dict[str, Any]) -> list[Any]:
    """Editors keep an ID in different places."""
    metadata = _table(cell, "metadata") | _table(_table(cell, "metadata"), "metadata")
    return [_table(metadata, "nbgrader").get("grade_id"), cell.get("id"), metadata.get("id")]


def _table(holder: dict[str, Any], key: str) -> dict[str, Any]:
    return holder[key] if isinstance(holder.get(key), dict) else {}


def _opening(text: str) -> str:
    """A question's numbers vary. It is known by its heading and its rubric, which an answer would lack."""
    heading = QUESTION.match(text)
    return f"asks {heading[1]} {_RUBRIC in text}" if heading else words(text)[:80]
