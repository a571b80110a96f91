"""The learner's own copies of the lessons and the labs."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import nbformat
from nbformat.sign import NotebookNotary

from helpers.course.lab_copies import PROJECT, learners_copy
from helpers.course.originals import digest, read_record, write_record
from helpers.files.atomic import write_whole
from helpers.paths import LABS, NOTEBOOKS


@dataclass
class Changes:
    """The names of the files that were copied, replaced, or kept although a newer version exists."""

    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    outdated: list[str] = field(default_factory=list)


def lay_out(folder: Path, source: Path = NOTEBOOKS) -> Changes:
    """Copy the glossary, the lessons and the labs, but for those that the learner has changed."""
    folder.mkdir(parents=True, exist_ok=True)
    if folder.samefile(source):
        raise OSError("it holds the originals; choose another folder")
    copied_from, changes = read_record(folder), Changes()
    for name, content in _fresh_copies(source):
        copy, newest = folder / name, digest(content)
        held = digest(copy.read_bytes()) if copy.exists() else None
        if held == newest:
            copied_from[name] = newest
        elif held is None or held == copied_from.get(name):
            if copy.suffix == ".ipynb":  # JupyterLab strips the styles from stored HTML unless it is signed
                NotebookNotary().sign(nbformat.reads(content.decode(), as_version=nbformat.NO_CONVERT))
            write_whole(copy, content)
            copied_from[name] = newest
            (changes.updated if held else changes.added).append(name)
        elif copied_from.get(name, newest) != newest:
            changes.outdated.append(name)
    write_whole(folder / "glossary.md", (source / "glossary.md").read_bytes())
    write_record(folder, copied_from)
    return changes


def _unspoilt(lesson: Path) -> nbformat.NotebookNode:
    """Without the answers to its predictions, or any output that tells of the machine that ran it."""
    notebook, has_asked = nbformat.read(lesson, as_version=4), False
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            has_asked = has_asked or "**Predict first" in cell.source
        elif cell.outputs:
            if has_asked or {"timing", "versions"} & set(cell.metadata.get("tags", [])):
                cell.outputs, cell.execution_count = [], None
            has_asked = False
    return notebook


def _fresh_copies(source: Path) -> Iterator[tuple[str, bytes]]:
    for lesson in sorted(source.glob("[0-9][0-9]_*.ipynb")):
        yield lesson.name, f"{nbformat.writes(_unspoilt(lesson))}\n".encode()
    for path in sorted(source.glob("labs/*")):
        if path.suffix == ".ipynb" and path.stem in LABS:
            yield f"labs/{path.name}", f"{nbformat.writes(learners_copy(path))}\n".encode()
        elif path.name == PROJECT:
            yield f"labs/{path.name}", path.read_bytes()
