"""Opening one of the course's notebooks, with a plain message if it is broken."""

import re
from pathlib import Path

import nbformat


class BrokenNotebookError(ValueError):
    pass


def has_conflict(content: bytes) -> bool:
    return bool(re.search(rb"(?m)^(<{7}|>{7}) ", content))


def read_notebook(path: Path) -> nbformat.NotebookNode:
    try:
        return nbformat.read(path, as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError):
        cause = "holds git's conflict markers (<<<<<<<)" if has_conflict(path.read_bytes()) else "is damaged"
        raise BrokenNotebookError(
            f"{path} {cause}, so it cannot be opened. Keep a copy if any of your work is in it. "
            f'Then restore it: in a clone, with git checkout HEAD -- "{path}"'
        ) from None
