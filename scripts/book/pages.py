"""Sphinx's sources: the notebooks as a reader with no kernel sees them, the glossary and the contents."""

import re
import shutil
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from helpers.course.exercises import NOT_ATTEMPTED
from helpers.course.lab_copies import PROJECT, learners_copy
from helpers.paths import LABS

PARTS = {
    "Before you begin": range(1),
    "Part I: one label for a document": range(1, 9),
    "Part II: one label for each token": range(9, 20),
    "Part III: your own data": range(20, 22),
    "Part IV: pretrained models": range(22, 100),
}
_STILL = '<p class="still">A still of an explorer. Run this lesson in JupyterLab to use its controls.</p>'
_UNSOLVED = (
    "*This page shows the lab's empty functions, with the results that a finished one gives. "
    "To do the lab, open it in JupyterLab.*"
)


def write_pages(notebooks: Path, pages: Path) -> None:
    pages.mkdir()
    lessons = sorted(notebooks.glob("[0-9][0-9]_*.ipynb"))
    for path in lessons:
        _write_page(nbformat.read(path, as_version=4), pages / path.name)
    labs = _write_labs(notebooks, pages) if (notebooks / "labs").is_dir() else []
    # The terms are small headings for JupyterLab's sake, but Sphinx allows no level to be skipped.
    terms = re.sub(r"(?m)^### ", "## ", (notebooks / "glossary.md").read_text(encoding="utf-8"))
    (pages / "glossary.md").write_text(terms, encoding="utf-8")
    (pages / "index.md").write_text(_contents(lessons, labs), encoding="utf-8")


def _write_labs(notebooks: Path, pages: Path) -> list[str]:
    """The labs without their solutions, and the final project. Returns the names of their pages."""
    (pages / "labs").mkdir()
    for name in LABS:
        notebook = learners_copy(notebooks / "labs" / f"{name}.ipynb", keep_results=True)
        title, _, rest = notebook.cells[0].source.partition("\n")
        notebook.cells[0].source = f"{title}\n\n{_UNSOLVED}\n{rest}"
        _write_page(notebook, pages / "labs" / f"{name}.ipynb")
    shutil.copy(notebooks / "labs" / PROJECT, pages / "labs")
    return [f"labs/{name}" for name in (*LABS, Path(PROJECT).stem)]


def _write_page(notebook: NotebookNode, path: Path) -> None:
    for cell in notebook.cells:
        if cell.cell_type == "code":
            _prepare_outputs(cell)
    nbformat.write(notebook, path)


def _prepare_outputs(cell: NotebookNode) -> None:
    kept = []
    for output in cell.outputs:
        text = output.get("data", {}).get("text/plain", "")
        if text.startswith("[progress:") or text.endswith(NOT_ATTEMPTED.message):
            continue
        if text.startswith("Click to download:"):  # the book has no such files
            output.data["text/html"] = re.sub(
                "<a [^>]*>|</a>|Click to download:<br>", "", output.data["text/html"]
            )
        kept.append(output)
        if text.startswith("[explorer:"):
            kept.append(nbformat.v4.new_output("display_data", {"text/html": _STILL}))
    cell.outputs = kept
    # MyST-NB takes a picture's description from its cell, where JupyterLab takes it from the output.
    descriptions = [output.get("metadata", {}).get("image/png", {}).get("alt") for output in kept]
    if any(descriptions):
        cell.metadata.mystnb = {"image": {"alt": " ".join(filter(None, descriptions))}}


def _contents(lessons: list[Path], labs: list[str]) -> str:
    groups = {
        caption: [path.stem for path in lessons if int(path.name[:2]) in numbers]
        for caption, numbers in PARTS.items()
    }
    trees = [
        "\n".join(["```{toctree}", f':caption: "{caption}"', ":maxdepth: 1", "", *names, "```"])
        for caption, names in (groups | {"Labs": labs, "Reference": ["glossary"]}).items()
        if names
    ]
    return "\n\n".join([Path(__file__).with_name("welcome.md").read_text(encoding="utf-8"), *trees])
