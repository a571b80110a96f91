"""Judge every solution of the labs that need no PyTorch. test_other_pythons.py runs this."""

from dataclasses import replace

from helpers.course.labs import Lab
from publius_checks.shared.challenge import Challenge
from scripts.lab_solutions import answer

for name in ("naive_bayes", "logistic", "evaluation", "viterbi", "crf"):
    lab = Lab(name)
    for task in list(lab.tasks.values()):
        if isinstance(task, Challenge):
            lab.tasks[task.name] = replace(task, n_draws=1)
        verdict = lab.judge(task.name, answer(name, task.name))
        assert verdict.status == "right" and "course's own" not in verdict.message, (name, task.name, verdict)
        print(name, task.name, verdict.message.partition("\n")[0])
