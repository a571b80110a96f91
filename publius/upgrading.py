"""Carrying a learner's kept notebooks to this release, by rewriting the imports of what has moved."""

import json
from pathlib import Path

import nbformat
from nbformat.sign import NotebookNotary

from helpers.course.moved_imports import with_current_imports
from helpers.files.atomic import write_whole
from helpers.files.names import free_path

AS_IT_WAS = ".before-upgrade"


def upgrade_all(folder: Path) -> dict[Path, Path]:
    """Renamed copies and a teacher's releases count too. Returns each one changed, with its earlier self."""
    notebooks = sorted([*folder.glob("*.ipynb"), *folder.glob("labs/*.ipynb")])
    kept = {path: _upgrade(path) for path in notebooks if AS_IT_WAS not in path.name}
    return {path: earlier for path, earlier in kept.items() if earlier}


def _upgrade(path: Path) -> Path | None:
    try:
        held = path.read_bytes()
        notebook = json.loads(held)  # nbformat would also mend and reorder it
        cells = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
        before = ["".join(cell["source"]) for cell in cells]
    except (OSError, ValueError, KeyError, TypeError):  # Jupyter will say what is wrong with it
        return None
    if (after := with_current_imports(before)) == before:
        return None
    was_trusted = NotebookNotary().check_signature(_as_jupyter_reads(notebook))
    for cell, old, new in zip(cells, before, after, strict=True):
        if new != old:
            cell["source"] = new.splitlines(keepends=True)
    earlier = write_whole(free_path(path.with_stem(path.stem + AS_IT_WAS), held), held)
    earlier.chmod(path.stat().st_mode)
    text = json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"  # as Jupyter lays it out
    write_whole(path, text.encode(errors="backslashreplace"))
    if was_trusted:
        NotebookNotary().sign(_as_jupyter_reads(notebook))
    return earlier


def _as_jupyter_reads(notebook: object) -> nbformat.NotebookNode:
    return nbformat.reader.reads(json.dumps(notebook))
