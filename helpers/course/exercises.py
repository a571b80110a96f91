"""A lesson's exercise: its table in the lesson's data file, as a task for the judge."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from helpers.course.judging import wording
from helpers.course.judging.expressions import defined_by, evaluate, fresh_names
from helpers.course.judging.parcel import Parcel
from helpers.course.judging.tasks import Case, Task, judge_copy
from helpers.course.judging.values import Tolerance, plain
from helpers.course.judging.verdicts import NOT_ATTEMPTED, Verdict

_N_DRAWN = 30


def _as_meant(answer: Any) -> Any:
    """In a typed answer, capitals and spare spaces mean nothing."""
    if isinstance(answer, list):
        return [_as_meant(item) for item in answer]
    if isinstance(answer, dict):
        return {key: _as_meant(item) for key, item in answer.items()}
    return " ".join(answer.casefold().split()) if isinstance(answer, str) else answer


@dataclass
class Exercise:
    """One `[exercises.NAME]` table of a lesson's data file; docs/writing-lessons.md gives the fields."""

    name: str
    expect: Any = None
    cases: list[dict[str, Any]] = field(default_factory=list)
    mistakes: list[dict[str, str]] = field(default_factory=list)
    setup: str = ""
    tolerance: float = 1e-6
    drawn: str = ""

    def judge(self, answer: Any) -> Verdict:
        return judge_copy(answer, self._judge)

    def answer_of(self, code: str) -> Any:
        """The answer that a piece of the course's own code gives to this exercise."""
        return defined_by(code, self.name, self.setup)

    def _judge(self, parcel: Parcel) -> Verdict:
        task = self._task()
        trials = task.try_cases(parcel, seed=0)
        failed = next((trial for trial in trials if trial.fault is not None), None)
        if failed is None:
            return Verdict("right", "Correct.")
        if failed.outcome.ending == "blank":
            return NOT_ATTEMPTED
        advice = task.likely_mistake(trials)
        if not self.cases:  # the expected value is the answer itself, so it stays hidden
            return Verdict("wrong", f"Not yet. {advice or self._value_advice(failed.outcome.value)}")
        call, given = failed.case.arguments.values()
        lines = [f"Not yet. {advice or failed.fault}".strip()]
        lines += [wording.as_assignments(given), call] if given else [call]
        lines += [wording.labelled("Expected   ", failed.expected)]
        return Verdict("wrong", "\n".join(lines + wording.what_happened(failed.outcome, parcel)))

    def _task(self) -> Task:
        names = fresh_names(f"{self.setup}\n{self.drawn}")
        return Task(
            name=self.name,
            cases=partial(self._cases, names),
            tidy=names.get("tidy", (lambda result: result) if self.cases else _as_meant),
            drive=partial(evaluate, self.name, self.setup),
            mistakes=[(known["says"], self.answer_of(known["code"])) for known in self.mistakes],
            seconds=5,
            tolerance=Tolerance(self.tolerance, 0),
        )

    def _cases(self, names: dict[str, Any], rng: np.random.Generator) -> Iterator[Case]:
        for case in self.cases or [{"call": self.name, "expect": self.expect}]:
            yield Case(call=case["call"], given={}).expecting(case["expect"])
        for _ in range(_N_DRAWN if self.drawn else 0):
            given = names["draw"](rng)
            call = names.get("CALL", f"{self.name}({', '.join(given)})")
            expected = evaluate(self.name, self.setup, names["reference"], call, deepcopy(given))
            yield Case(call=call, given=given).expecting(plain(expected))

    def _value_advice(self, got: Any) -> str:
        if wording.kind(got) != wording.kind(self.expect):
            return f"The answer should be {wording.kind(self.expect)}, and yours is {wording.kind(got)}."
        return "Check your working, or open the hint below."
