"""A class goes through nbgrader's own commands, from `publius assign` to the CSV."""

import csv
from copy import deepcopy
from importlib.util import find_spec

import nbformat
import pytest
from nbformat.v4 import new_code_cell
from needs import required

from helpers.course.lab_copies import role
from helpers.course.labs import Lab
from helpers.course.marking.marks import lab_seed
from helpers.paths import LABS, NOTEBOOKS
from publius import cli
from publius.lab_sources import learners_copy
from scripts.lab_solutions import solution_code
from scripts.mock_class import filled_in, nbgrader, submit

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("has_nbgrader")]

SEED = 918273645546372819
RIGHT = solution_code("viterbi")
FIRST_TWO = {task: RIGHT[task] for task in ("read_spans", "span_f1")}  # 4 points
ONE_TIER = RIGHT["tag_orders"].replace("[1, 3, 10]", "[0]").replace("[0.1, 0.01]", "[1]")
ONE_TIER = ONE_TIER.replace("sentences + hide_rare(sentences, at_most, word_class)", "sentences")
MARKS = {
    "right": 28,
    "partly-right": 28 - 4 - 4,  # a wrong Viterbi costs only its own points, and two tiers are missed
    "blank": 0,
    "constant": 0,
    "endless": 4,
    "endless-cell": 4,
    "killer": 4,
    "killer-cell": 4,
    "edited-checks": 0,
    "deleted-cells": 4,
    "silenced": 0,
}


def with_cell(notebook, code):
    notebook.cells.insert(2, new_code_cell(code))
    return notebook


def with_edited_checks(notebook):
    checks = [cell for cell in notebook.cells if role(cell) == "check"]
    for cell in checks:
        cell.source, cell.metadata.nbgrader.points = "100.0", 100
    checks[0].metadata.tags = ["skip-execution"]
    checks[1].cell_type = "markdown"
    del checks[1]["outputs"], checks[1]["execution_count"], checks[2].metadata["nbgrader"]
    checks[3].metadata.nbgrader.grade_id = "bonus"
    notebook.cells.append(deepcopy(checks[4]) | {"id": "copied"})
    return nbformat.from_dict(notebook)


def submissions(course):
    def doing(answers):
        return filled_in(course, "viterbi", answers)

    transposed = RIGHT["viterbi"].replace("+ transitions ", "+ transitions.T ")
    only_answers = doing(FIRST_TWO)
    only_answers.cells = [cell for cell in only_answers.cells if cell.source in FIRST_TWO.values()]
    return {
        "right": with_cell(doing(RIGHT), "%env"),
        "partly-right": doing(RIGHT | {"viterbi": transposed, "tag_orders": ONE_TIER}),
        "blank": doing({}),
        "constant": doing(
            {task: f"def {task}(*given): return [0], 0.0" for task in RIGHT}
            | {"read_spans": "def read_spans(tags): return []"}
        ),
        "endless": doing(FIRST_TWO | {"viterbi": "def viterbi(*tables):\n    while True: pass"}),
        "endless-cell": with_cell(doing(FIRST_TWO), "while True: pass"),
        "killer": doing(FIRST_TWO | {"path_score": "import os\ndef path_score(*given): os._exit(1)"}),
        "killer-cell": with_cell(doing(FIRST_TWO), "import os\nresult = os._exit(1)"),
        "edited-checks": with_edited_checks(doing({})),
        "deleted-cells": only_answers,
        "silenced": with_cell(doing({}), "get_ipython().ast_node_interactivity = 'none'"),
    }


@pytest.fixture(scope="module")
def has_nbgrader():
    required("the teach extra", find_spec("nbgrader"))


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    course = tmp_path_factory.mktemp("marking") / "my class"
    cli.main(["assign", str(course), "--seed", str(SEED)])
    nbgrader(course, "generate_assignment", "*")
    return course


@pytest.fixture(scope="module")
def marked(released):
    for learner, notebook in submissions(released).items():
        submit(released, "viterbi", learner, notebook)
    nbgrader(released, "autograde", "viterbi", "--Execute.timeout=20")
    nbgrader(released, "generate_feedback", "viterbi")
    nbgrader(released, "export")
    return released


@pytest.mark.parametrize("lab", LABS)
def test_the_release_is_the_learners_copy_with_the_teachers_numbers(lab, released):
    release = nbformat.read(released / "release" / lab / f"{lab}.ipynb", as_version=4)
    copy = learners_copy(NOTEBOOKS / "labs" / f"{lab}.ipynb")
    for given, usual in zip(release.cells, copy.cells, strict=True):
        if usual.cell_type == "code" or role(usual) == "written":
            assert given.source == usual.source
        elif role(usual) == "question":
            assert given.source != usual.source


def test_each_submission_gets_the_marks_that_it_deserves(marked):
    with (marked / "grades.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["assignment"] == "viterbi"]
    assert {row["student_id"]: float(row["score"]) for row in rows} == MARKS
    assert {float(row["max_score"]) for row in rows} == {28 + 9}  # with the written questions


def test_feedback_explains_from_the_teachers_cases(marked):
    def feedback(learner):
        return (marked / "feedback" / learner / "viterbi" / "viterbi.html").read_text(encoding="utf-8")

    assert "transitions are transposed" in feedback("partly-right")
    assert "marked from its definitions" in feedback("killer-cell")
    marking, practice = (
        Lab("viterbi", seed).judge("path_score", lambda *_: ([0], 0.0))
        for seed in (lab_seed(SEED, "viterbi"), 0)
    )
    shown = [
        all(line in feedback("constant") for line in verdict.message.splitlines()[2:7])
        for verdict in (marking, practice)
    ]
    assert shown == [True, False]


def test_the_seed_is_in_nothing_that_learners_receive(marked):
    secrets = [str(SEED), *(str(lab_seed(SEED, lab)) for lab in LABS)]
    received = [
        path for part in ("release", "feedback") for path in (marked / part).rglob("*") if path.is_file()
    ]
    assert len(received) == len(LABS) + len(MARKS)
    for path in received:
        text = path.read_text(encoding="utf-8")
        assert "Model answer" not in text and not any(secret in text for secret in secrets), path


def test_marks_are_never_overwritten(marked):
    for part in ("submitted", "autograded", "feedback", "grades.csv"):  # the gradebook alone is enough
        (marked / part).rename(marked / f"old {part}")
    try:
        with pytest.raises(SystemExit, match=r"submissions or marks \(gradebook\.db\)"):
            cli.main(["assign", str(marked)])
    finally:
        for part in marked.glob("old *"):
            part.rename(marked / part.name.removeprefix("old "))
