"""Carrying a learner's kept notebooks to this release, by rewriting the imports of what has moved."""

import json
import sqlite3
from contextlib import suppress
from pathlib import Path
from typing import Any

import nbformat
from nbformat.sign import NotebookNotary

from helpers.course.moved_imports import out_of_reach, with_current_imports
from helpers.files.atomic import write_whole
from helpers.files.names import free_path
from helpers.launch.system_errors import in_plain_words

AS_IT_WAS = ".before-upgrade"


def upgrade_all(folder: Path) -> tuple[dict[str, str], list[str]]:
    """Renamed copies and a teacher's releases count too, but not a link, which may be to another's file.

    Returns each one changed, with the name of its earlier self, and a sentence on each that is left broken.
    """
    upgraded, faults = {}, []
    for path in sorted([*folder.glob("*.ipynb"), *folder.glob("labs/*.ipynb")]):
        name = path.relative_to(folder).as_posix()
        if AS_IT_WAS in name or path.is_symlink():
            continue
        try:
            notebook = json.loads(path.read_bytes())  # nbformat would also mend and reorder it
            cells = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
            before = ["".join(cell["source"]) for cell in cells]
        except (OSError, ValueError, KeyError, TypeError):  # Jupyter will say what is wrong with it
            continue
        after = with_current_imports(before)
        faults += [
            f"{name} uses {old}, which is now {new}. Change that by hand."
            for old, new in out_of_reach(after).items()
        ]
        if after != before:
            for cell, old, new in zip(cells, before, after, strict=True):
                cell["source"] = cell["source"] if new == old else new.splitlines(keepends=True)
            try:
                upgraded[name] = _replace(path, notebook).name
            except OSError as error:
                faults.append(
                    f"{name} imports what has moved, and cannot be rewritten: {in_plain_words(error)}"
                )
    return upgraded, faults


def _replace(path: Path, notebook: Any) -> Path:
    """Write the notebook over the file, once that has been kept beside it. Returns where it is kept."""
    held = path.read_bytes()
    earlier = free_path(path.with_stem(path.stem + AS_IT_WAS), held)
    if not earlier.exists():
        write_whole(earlier, held).chmod(path.stat().st_mode)
    text = json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"  # as Jupyter lays it out
    write_whole(path, rewritten := text.encode(errors="backslashreplace"))
    # Without this it is only untrusted, until it is run again.
    with suppress(sqlite3.Error, ValueError, nbformat.ValidationError):
        notary = NotebookNotary()
        if notary.check_signature(nbformat.reader.reads(held)):
            notary.sign(nbformat.reader.reads(rewritten))
    return earlier
