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
from helpers.course.judging.tasks import Case, Task, Trial, judge_copy
from helpers.course.judging.values import Tolerance, plain
from helpers.course.judging.verdicts import Verdict

_N_DRAWN = 30


def _as_meant(answer: Any) -> Any:
    """In a typed answer, capitals and spare spaces mean nothing."""
    if isinstance(answer, list):
        return [_as_meant(item) for item in answer]
    if isinstance(answer, dict):
        return {key: _as_meant(item) for key, item in answer.items()}
    return " ".join(answer.casefold().split()) if isinstance(answer, str) else answer


class _FunctionTask(Task):
    """A case is an expression that calls the answer, with the variables that it is given."""

    def praise(self, n_cases: int) -> str:
        return "Correct."

    def explain(self, failed: Trial, mistake: str, parcel: Parcel) -> list[str]:
        call, given = failed.case.arguments.values()
        lines = [mistake or failed.fault or "", *([wording.as_assignments(given)] if given else []), call]
        lines += [wording.labelled("Expected   ", failed.expected)]
        return lines + wording.what_happened(failed.outcome, parcel)


class _ValueTask(_FunctionTask):
    """The expected value is the answer itself, so it stays hidden."""

    def explain(self, failed: Trial, mistake: str, parcel: Parcel) -> list[str]:
        wanted, got = wording.kind(failed.expected), wording.kind(failed.outcome.value)
        if got != wanted:
            return [mistake or f"The answer should be {wanted}, and yours is {got}."]
        return [mistake or "Check your working, or open the hint below."]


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
        return self._task().judge(parcel, seed=0)

    def _task(self) -> Task:
        names = fresh_names(f"{self.setup}\n{self.drawn}")
        return (_FunctionTask if self.cases else _ValueTask)(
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
