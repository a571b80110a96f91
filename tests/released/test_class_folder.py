"""A class that was set up with commit b47183c is released and marked with no step of upgrading.

class_folder/ holds three files that `publius assign` wrote then. Never edit them.
"""

import csv
import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest
from needs import required

from publius import cli
from publius.marking.gradebook import nbgrader
from scripts.lab_solutions import solution_code
from scripts.mock_class import filled_in, submit

KEPT = Path(__file__).parent / "class_folder"


@pytest.mark.slow
def test_a_lab_that_imports_what_has_moved_is_marked(tmp_path):
    required("the teach extra", find_spec("nbgrader"))
    course = shutil.copytree(KEPT, tmp_path / "class")
    (source := course / "source" / "naive_bayes").mkdir(parents=True)
    (course / "naive_bayes.json").rename(source / "naive_bayes.ipynb")
    nbgrader(course, "generate_assignment", "naive_bayes")
    answers = {task: code for task, code in solution_code("naive_bayes").items() if task != "attribute"}
    submit(course, "naive_bayes", "solved", filled_in(course, "naive_bayes", answers))
    nbgrader(course, "autograde", "naive_bayes")
    nbgrader(course, "export")
    (row,) = csv.DictReader((course / "grades.csv").read_text(encoding="utf-8").splitlines())
    assert float(row["score"]) == float(row["max_score"]) - 6 - 9  # but for the last task and the questions
    assert "ModuleNotFoundError" not in next(course.glob("autograded/**/*.ipynb")).read_text(encoding="utf-8")
    cli.main(["mark", str(course), "naive_bayes", str(course / "submitted")])
    (marks,) = csv.DictReader(
        (course / "marks/naive_bayes/marks.csv").read_text(encoding="utf-8-sig").splitlines()
    )
    assert (marks["id"], float(marks["points"])) == ("solved", float(row["score"]))
