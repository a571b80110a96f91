"""The secrets of a class's folder: the teacher's seed, and the labs with their model answers."""

import os
from hashlib import sha256
from pathlib import Path

import nbformat

from helpers.course.labs import Lab

SEED_FILE = "seed.txt"
FOLDER_VARIABLE = "PUBLIUS_COURSE"


def lab_seed(teachers_seed: int, lab: str) -> int:
    """Even a teacher's seed of 0 gives other cases than those on which learners practise."""
    return int(sha256(f"{teachers_seed} {lab}".encode()).hexdigest(), 16)


def course_folder() -> Path:
    """nbgrader_config.py names it. A teacher who opens source/LAB/LAB.ipynb by hand is two levels down."""
    return Path(os.environ.get(FOLDER_VARIABLE, "../.."))


def read_seed(folder: Path) -> int:
    try:
        return int((folder / SEED_FILE).read_text(encoding="utf-8-sig"))
    except ValueError:
        raise OSError(f"{SEED_FILE} should hold one whole number, the seed, and nothing else") from None


def read_source(folder: Path, lab: str) -> nbformat.NotebookNode:
    return nbformat.read(folder / "source" / lab / f"{lab}.ipynb", as_version=4)


def marking_lab(name: str) -> Lab:
    return Lab(name, lab_seed(read_seed(course_folder()), name))


def keep_private(folder: Path) -> None:
    """On a shared machine, no other account may read these. A colleague's folder is left as they set it."""
    for path in (folder, folder / SEED_FILE, folder / "source", *folder.glob("source/*/*.ipynb")):
        if path.exists() and (os.name == "nt" or path.stat().st_uid == os.getuid()):
            path.chmod(path.stat().st_mode & 0o700)
