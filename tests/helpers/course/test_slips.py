"""The judge names a slip and its line in a task that knows of no mistakes."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import log_softmax

from helpers.course.judging.slips import search
from helpers.course.judging.tasks import Case, Task, judge_copy
from helpers.course.labs import Lab
from scripts.lab_solutions import answer, run, solution_code

LOSS = Task(
    name="loss",
    cases=lambda rng: (
        Case(scores=rng.normal(size=(rows, columns)), y=rng.normal(size=rows), floor=-0.5)
        for rows, columns in [(2, 2), (3, 3), (4, 3), (5, 2)]
    ),
    reference=lambda scores, y, floor: np.maximum(log_softmax(scores, axis=1).T * y, floor).sum(),
)
RIGHT = """
y_train, lowest = np.ones(2), -2.0
def loss(scores, y, floor):
    totals = np.log(np.exp(scores).sum(axis=1, keepdims=True))
    weighted = (scores - totals) * y[:, None]
    kept = np.maximum(weighted, floor)
    total = 0
    for row in range(len(scores)):
        total += kept[row].sum()
    return total
"""
LOOP = "for row in range(len(scores)):"


def told(code, task=LOSS):
    names = {"__name__": "__main__", "np": np}
    run(code, names)
    return judge_copy(names["loss"], lambda parcel: task.judge(parcel, 0))


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        (", keepdims=True", "", 4, "keepdims"),
        ("axis=1", "axis=0", 4, "wrong axis"),
        ("y[:, None]", "y", 5, "slip of broadcasting: `y`"),
        ("y[:, None]", "y[None, :]", 5, "new axis"),
        ("    weighted", "    y = y.reshape(-1, 1)\n    weighted", 5, "wrong shape"),
        ("np.maximum(", "np.max(", 6, "Compare it with `maximum`"),
        ("weighted, floor)", "weighted, lowest)", 6, "`lowest` is not an argument"),
        ("y[:, None]", "y_train[:, None]", 5, "`y_train` is not an argument"),
        ("len(scores))", "len(scores) - 1)", 8, "bounds"),
        ("range(len", "range(1, len", 8, "bounds"),
        ("    return", "        return", 10, "`return` is inside the loop"),
        ("total += ", "total = ", 9, "add to it"),
        (f"total = 0\n    {LOOP}", f"{LOOP}\n        total = 0", 8, "once, before"),
        ("    totals =", "    raise NotImplementedError\n    totals =", 4, "Delete that line"),
        ("scores - totals", "scores + totals", 5, "One small change"),
    ],
)  # fmt: skip
def test_a_slip_is_named_at_its_line(old, new, line, words):
    status, message = told(RIGHT.replace(old, new))
    advice = message.splitlines()[0]
    assert status == "wrong" and f"Look at line {line}, in loss" in advice and words in advice
    assert told(RIGHT).status == "right"


def test_an_error_shows_the_shapes_on_its_line():
    message = told(RIGHT.replace("y[:, None]", "np.ones(7)")).message
    assert "shapes of its arrays do not fit" in message and "totals has shape (2, 1)" in message


def test_a_change_that_makes_a_loop_endless_does_not_end_the_search(monkeypatch):
    monkeypatch.setattr(search, "SEARCH_SECONDS", 120)  # the endless changes take most of the usual time
    loop = (
        "row = 0\n    while row != len(scores):\n        total -= kept[row % len(y)].sum()\n        row += 1"
    )
    code = RIGHT.replace("for row in range(len(scores)):\n        total += kept[row].sum()", loop)
    assert "`total -= kept" in told(code, replace(LOSS, seconds=30)).message


def test_an_answer_with_no_one_slip_is_pointed_at_no_line():
    assert "Look at line" not in told("def loss(scores, y, floor): return 17.0").message


def test_the_missing_axis_that_a_labs_worked_example_hides():
    code = solution_code("crf")["log_z"]
    assert "[:, None]" in code
    assert (
        "Look at line"
        in Lab("crf").judge("log_z", answer("crf", "log_z", code.replace("[:, None]", ""))).message
    )
