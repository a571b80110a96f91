"""Build the course as a static site, in build/book."""

import argparse
import sys
from pathlib import Path

from helpers.paths import NOTEBOOKS
from publius.extras import require_extra

SITE, FRAMES = Path("build/book"), Path("build/frames")


def describe(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--stills", action="store_true", help="run no lesson, and show explorers as stills")


def run(given: argparse.Namespace) -> None:
    require_extra("book", "The book")
    from publius.book.search import INDEX
    from publius.book.site import BookError, build, make_films
    from publius.notebook_files import BrokenNotebookError

    site = SITE.resolve()
    if any(site.glob("*")) and not (site / INDEX).exists():
        sys.exit(f"{site} holds something other than the book. Move it away, or run this in another folder.")
    lessons = [] if given.stills else sorted(NOTEBOOKS.glob("[0-9][0-9]_*.ipynb"))
    print("Building the book. Drawing the explorers' frames takes some minutes, the first time.", flush=True)
    try:
        build(NOTEBOOKS, site, make_films(lessons, FRAMES.resolve()))
    except (BookError, BrokenNotebookError, OSError) as error:
        sys.exit(f"The book was not built.\n{error}")
    print(f"Open {site / 'index.html'}")
