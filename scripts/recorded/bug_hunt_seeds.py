"""What lesson 19's bugs do to its tagger's score, for five seeds. The workbench is the lesson's own."""

from collections.abc import Iterator
from typing import Any

import nbformat
import numpy as np

from helpers.course.lesson import Lesson
from helpers.paths import NOTEBOOKS
from scripts.recorded import record

SEEDS = range(5)
LOSSES = ["library_loss", "crf_loss", "token_loss"]


def workbench() -> dict[str, Any]:
    """The names that the lesson defines before it meets its first suspect."""
    names: dict[str, Any] = {}
    for cell in nbformat.read(NOTEBOOKS / "19_bug_hunt.ipynb", as_version=4).cells:
        if cell.cell_type == "code":
            if "lesson.suspect(" in cell.source:
                break
            exec(cell.source, names)
    return names


def runs() -> Iterator[dict[str, object]]:
    bench, lesson = workbench(), Lesson(19)
    fit, true_f1 = bench["fit"], bench["true_f1"]
    leaky, test = lesson.suspect("split")(bench["pool"], bench["new_names"], 100)
    train, _ = lesson.repaired("split")(bench["pool"], bench["new_names"], 100)
    token_f1, losses = lesson.suspect("span_f1"), {name: lesson.suspect(name) for name in LOSSES}
    for seed in SEEDS:
        theirs = fit(leaky, seed=seed)
        # The repair also shrinks the training set, so one run keeps the leak at the smaller size.
        fewer = [leaky[row] for row in np.random.default_rng(seed).permutation(len(leaky))[: len(train)]]
        yield {
            "seed": seed,
            "as reported": token_f1(bench["gold_of"](test), bench["predict"](theirs, test)),
            "counting spans": true_f1(theirs, test),
            "leak, fewer orders": true_f1(fit(fewer, seed=seed), test),
            "no leak": true_f1(fit(train, seed=seed), test),
            "sound CRF": true_f1(fit(train, bench["sentence_loss"], seed), test),
            **{name: true_f1(fit(train, loss, seed), test) for name, loss in losses.items()},
        }


if __name__ == "__main__":
    record("bug_hunt_seeds", runs())
