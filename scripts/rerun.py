"""Run lessons and labs from top to bottom, store their outputs cleanly, and refresh the glossary.

Usage: python scripts/rerun.py [NOTEBOOK ...]    (all of them if none is named)
"""

import argparse
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient

from helpers.course.labs import LABS, Lab
from helpers.paths import NOTEBOOKS
from publius.lab_sources import with_numbers
from publius.notebook_files import BrokenNotebookError, read_notebook
from scripts.glossary import Term, glossary_page, terms, with_hover_text

_METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def refresh(path: Path, glossary: dict[str, Term], run: bool) -> None:
    """Rewrite one notebook. If a cell fails, the file stays as it was."""
    notebook = read_notebook(path)
    numbers = Lab(path.stem).question_numbers() if path.stem in LABS else {}
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = with_numbers(with_hover_text(cell.source, glossary), numbers)
    if run:
        client = NotebookClient(notebook, kernel_name="python3", record_timing=False, coalesce_streams=True)
        with TemporaryDirectory() as folder:  # a lesson numbers its results, and resumes from what it finds
            client.execute(cwd=folder)
    notebook.metadata = nbformat.from_dict(_METADATA)
    for cell in notebook.cells:
        cell.metadata = {"tags": cell.metadata.tags} if cell.metadata.get("tags") else {}
        for output in cell.get("outputs", []):
            # Without a kernel this entry hides the still behind "model not found".
            output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)
    nbformat.write(notebook, path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    everything = [*sorted(NOTEBOOKS.glob("*.ipynb")), *sorted(NOTEBOOKS.glob("labs/*.ipynb"))]
    parser.add_argument("notebooks", nargs="*", type=Path, default=everything)
    parser.add_argument("--no-run", action="store_true", help="keep the outputs; refresh only the glossary")
    arguments = parser.parse_args()
    glossary = terms()
    (NOTEBOOKS / "glossary.md").write_text(glossary_page(glossary), encoding="utf-8", newline="\n")
    for path in arguments.notebooks:
        started = time.perf_counter()
        try:
            refresh(path, glossary, run=not arguments.no_run)
        except BrokenNotebookError as error:
            sys.exit(str(error))
        print(f"{path.name}: {time.perf_counter() - started:.0f} s")


if __name__ == "__main__":
    main()
