"""Every task takes right answers in two styles, and refuses wrong ones with advice, on several seeds.

answers/LAB.py has, for each task, `RIGHT`: code in another style than the solution's, and `WRONG`:
three or more (old, new, words), where replacing old by new in the solution earns a message with those words.
"""

import runpy
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from helpers.course.judging.slips import search
from helpers.course.labs import LABS, Lab
from publius_checks.shared.challenge import Challenge
from scripts.lab_solutions import answer, solution_code

ANSWERS = {path.stem: runpy.run_path(str(path)) for path in Path(__file__).parent.glob("answers/*.py")}
SEEDS = [0, 1, 2**70 + 2]


@cache
def seeded_lab(name, seed):
    """With fewer draws for its challenge. nbval and benchmarks/tiers.py run them all."""
    lab = Lab(name, seed)
    for task in lab.tasks.values():
        if isinstance(task, Challenge) and name != "crf":  # on fewer draws, its HMM can reach a tier by luck
            lab.tasks[task.name] = replace(task, n_draws=max(task.n_draws // 3, 1))
    return lab


def every_task():
    for lab in ANSWERS:
        for name, task in seeded_lab(lab, 0).tasks.items():
            for place, seed in enumerate(SEEDS):
                is_quick = lab == "viterbi" and not place and not isinstance(task, Challenge)
                yield pytest.param(lab, name, seed, marks=[] if is_quick else pytest.mark.slow)


@pytest.mark.parametrize("lab", LABS)
def test_every_task_has_its_other_answers(lab):
    right, wrong = ANSWERS[lab]["RIGHT"], ANSWERS[lab]["WRONG"]
    assert list(right) == list(wrong) == list(solution_code(lab)) == list(Lab(lab).tasks)
    assert min(map(len, wrong.values())) >= 3


@pytest.mark.parametrize(("lab", "task", "seed"), list(every_task()))
def test_right_answers_pass(lab, task, seed):
    for code in (None, ANSWERS[lab]["RIGHT"][task]):
        verdict = seeded_lab(lab, seed).judge(task, answer(lab, task, code))
        assert verdict.status == "right" and "course's own" not in verdict.message, verdict.message


@pytest.mark.parametrize(("lab", "task", "seed"), list(every_task()))
def test_wrong_answers_are_refused_with_advice(lab, task, seed, monkeypatch):
    monkeypatch.setattr(search, "SEARCH_SECONDS", 0)  # test_slips.py has the search for the line
    solution = solution_code(lab)[task]
    for old, new, words in ANSWERS[lab]["WRONG"][task]:
        assert old in solution
        verdict = seeded_lab(lab, seed).judge(task, answer(lab, task, solution.replace(old, new)))
        assert verdict.status == "wrong" and words in verdict.message, f"{new}\n{verdict.message}"
        assert "could not finish" not in verdict.message
