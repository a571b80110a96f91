"""Time a learner's first start, from the clone to lesson 00 having run, with empty download caches.

Usage: python -m benchmarks.first_start [COMMIT ...]    (HEAD if none is named)
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import print_row

ROOT = Path(__file__).resolve().parents[1]


def first_start(commit: str, home: Path) -> list[str]:
    clone = home / "course"
    places = ["PIP_CACHE_DIR", "UV_CACHE_DIR", "JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR"]
    settings = os.environ | {name: str(home / name) for name in places}
    settings.pop("PYTHONDONTWRITEBYTECODE", None)  # which a learner would not have set
    python = clone / ".venv" / ("Scripts" if os.name == "nt" else "bin") / "python"

    def run(*command: str | Path) -> None:
        subprocess.run(
            command, cwd=clone if clone.exists() else home, env=settings, check=True, capture_output=True
        )

    began = time.perf_counter()
    run("git", "clone", ROOT, clone)
    run("git", "checkout", commit)
    run(sys.executable, "start.py", "--no-data", "--version")  # JupyterLab loads, and ends at once
    installed = time.perf_counter()
    run(python, "-m", "nbconvert", "--execute", "--inplace", "my-lessons/00_start_here.ipynb")
    ended = time.perf_counter()
    packages = len(list(clone.glob(".venv/**/site-packages/*.dist-info")))
    size = sum(file.lstat().st_size for file in clone.glob(".venv/**/*"))
    return [f"{installed - began:.0f} s", f"{ended - began:.0f} s", str(packages), f"{size / 1e9:.1f} GB"]


if __name__ == "__main__":
    print_row("Commit", "To JupyterLab", "To the end of lesson 00", "Packages", "On disk")
    print_row(*["---"] * 5)
    for commit in sys.argv[1:] or ["HEAD"]:
        with TemporaryDirectory() as folder:
            print_row(commit, *first_start(commit, Path(folder)))
