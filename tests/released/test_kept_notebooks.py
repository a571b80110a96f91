"""A notebook that a learner kept from commit feaa95a still runs, and its solutions still pass.

lessons/ holds the code cells and the folded solutions of that commit's notebooks. Never edit it.
"""

import ast
import json
import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from needs import required

from helpers.datasets import corpora

KEPT = sorted(Path(__file__).parent.glob("lessons/*.json"))


def test_every_lesson_of_that_commit_is_here():
    assert [int(path.name[:2]) for path in KEPT] == list(range(22))


@pytest.mark.slow
@pytest.mark.parametrize("path", KEPT, ids=lambda path: path.stem)
def test_it_runs_and_its_solutions_pass(path, tmp_path):
    kept = json.loads(path.read_text(encoding="utf-8"))
    needs = re.search(r"corpora\.require\((.*?)\)", kept["cells"][0], re.DOTALL)
    absent = corpora.missing(ast.literal_eval(f"[{needs[1]}]")) if needs else []
    required(f"{absent}: run `publius data`", not absent)
    solved = [
        f"{code}\n_verdict = lesson.exercises[{name!r}].judge({name})\n"
        "assert _verdict.status == 'right', _verdict.message"
        for name, code in kept["solutions"].items()
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, kept["cells"] + solved)))
    NotebookClient(notebook, kernel_name="python3").execute(cwd=tmp_path)
