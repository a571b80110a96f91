"""Build the book from the lessons' stored outputs, and run the lessons to draw their explorers' frames."""

import argparse
import sys
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SITE, FRAMES = ROOT / "build" / "book", ROOT / "build" / "frames"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.book", description=__doc__)
    parser.add_argument("--stills", action="store_true", help="run no lesson, and show explorers as stills")
    lessons = [] if parser.parse_args().stills else sorted(ROOT.glob("notebooks/[0-9][0-9]_*.ipynb"))
    if not all(map(find_spec, ["sphinx", "myst_nb", "furo", "sphinx-mathjax-offline"])):
        sys.exit("The book needs its tools, which `python start.py book` installs.")
    from helpers.course.notebook_files import BrokenNotebookError

    from .site import BookError, build, make_films

    print("Building the book. Drawing the explorers' frames takes some minutes, the first time.", flush=True)
    try:
        build(ROOT / "notebooks", SITE, make_films(lessons, FRAMES))
    except (BookError, BrokenNotebookError, OSError) as error:
        sys.exit(f"The book was not built.\n{error}")
    print(f"Open {SITE / 'index.html'}")


if __name__ == "__main__":
    main()
