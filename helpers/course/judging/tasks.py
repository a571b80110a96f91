"""A task: cases drawn from a seed, a reference that answers them, and the mistakes that learners make."""

import time
import warnings
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from helpers.course.judging import wording
from helpers.course.judging.outcomes import Outcome
from helpers.course.judging.parcel import CannotCopyError, Parcel, is_blank, pack
from helpers.course.judging.process import end_leftovers, run_apart
from helpers.course.judging.slips.rewriting import Rewrite
from helpers.course.judging.slips.search import code_after_stub, find_slip
from helpers.course.judging.values import Tolerance, leaves, plain, same
from helpers.course.judging.verdicts import NOT_ATTEMPTED, Verdict
from helpers.course.judging.worker import call

_PATIENCE = 10  # all the cases together may take this many times the limit for one
_ALIKE = 0.7  # the share of the cases on which a known mistake must behave as the answer does


class Case:
    """One input, by argument. `about` is said if this is the smallest input on which an answer fails."""

    def __init__(self, about: str = "", /, **arguments: Any) -> None:
        self.about, self.arguments = about, arguments
        self.expected: Any = None

    def expecting(self, result: Any) -> "Case":
        """Give the right result outright, for a task that has no reference."""
        self.expected = result
        return self

    @property
    def size(self) -> int:
        return sum(1 for _ in leaves(plain(self.arguments)))


class Trial(NamedTuple):
    """A case, its right result, what the answer did, and what is wrong with that: None if nothing is."""

    case: Case
    expected: Any
    outcome: Outcome
    fault: str | None


@dataclass(frozen=True, kw_only=True, eq=False)
class Task:
    """docs/writing-labs.md explains the fields."""

    name: str
    points: int = 1
    cases: Callable[[np.random.Generator], Iterable[Case]]
    reference: Callable[..., Any] | None = None
    mistakes: Sequence[tuple[str, Any]] = ()
    drive: Callable[..., Any] = call
    tidy: Callable[[Any], Any] = lambda result: result
    fault: Callable[..., str | None] | None = None
    tolerance: Tolerance = Tolerance()  # noqa: RUF009
    seconds: float = 2

    def judge(self, parcel: Parcel, seed: int) -> Verdict:
        trials = list(self.try_cases(parcel, seed))
        failed = next((trial for trial in trials if trial.fault is not None), None)
        if failed is None:
            return Verdict("right", self.praise(len(trials)))
        if failed.outcome.ending == "blank":
            return unfinished(parcel)
        mistake = self.likely_mistake(trials)
        advice, *evidence = self.explain(failed, mistake, parcel)
        can_search = trials[-1].outcome.ending in ("returned", "raised")  # it has been through every case
        if can_search and (slip := find_slip(parcel, partial(self._is_mended, parcel, trials), mistake)):
            advice = slip if mistake else f"{failed.fault} {slip}"
        return Verdict("wrong", "\n".join([f"Not yet. {advice.strip()}".strip(), *evidence]))

    def passes(self, parcel: Parcel, seed: int) -> bool:
        """Quicker than `judge` where the answer is wrong, since it does not ask why."""
        return all(trial.fault is None for trial in self.try_cases(parcel, seed))

    def praise(self, n_cases: int) -> str:
        return f"Correct, on all {n_cases} cases."

    def explain(self, failed: Trial, mistake: str, parcel: Parcel) -> list[str]:
        """A line of advice, and then the evidence."""
        lines = [mistake or failed.fault or "Work the case below on paper, and compare."]
        lines += [f"The smallest input that failed: {failed.case.about}".strip()]
        lines += [wording.as_assignments(failed.case.arguments), ""]
        lines += [wording.labelled("Expected   ", failed.expected)]
        is_too_long = lines[-1].endswith(wording.CUT_SHORT)
        lines += wording.what_happened(failed.outcome, parcel)
        if is_too_long and failed.outcome.ending == "returned" and not self.fault:
            lines.append(wording.first_difference(failed.outcome.value, failed.expected, self.tolerance))
        return lines

    def try_cases(self, parcel: Parcel, seed: int) -> Iterator[Trial]:
        """Run the cases, smallest first. Those after a failure help to tell one mistake from another."""
        spent = 0.0
        for case, expected in _worked_cases(self, seed):
            began = time.monotonic()
            outcome = run_apart(parcel, self.drive, tuple(case.arguments.values()), self.seconds)
            spent += min(time.monotonic() - began, self.seconds)  # the rest was spent in loading
            if spent > _PATIENCE * self.seconds:
                outcome = Outcome("too slow")
            yield Trial(case, expected, outcome, self._fault(outcome, expected, case))
            if outcome.ending not in ("returned", "raised"):
                break

    def likely_mistake(self, trials: list[Trial]) -> str:
        """The advice of the known mistake that behaves most like the answer, if one is close enough."""
        failed = [trial for trial in trials if trial.fault is not None]
        likeness: dict[str, float] = {}
        for advice, mistaken in self.mistakes:
            if any(self._behaves_like(mistaken, trial) for trial in failed[:3]):
                # Not every case need agree, since the two may break a tie differently.
                agreeing = [trial for trial in trials if self._behaves_like(mistaken, trial)]
                on_failures = sum(trial.fault is not None for trial in agreeing) / len(failed)
                likeness[advice] = max(likeness.get(advice, 0), min(on_failures, len(agreeing) / len(trials)))
        best = max(likeness, key=likeness.__getitem__, default="")
        return best if best and likeness[best] >= _ALIKE else ""

    def _is_mended(self, parcel: Parcel, trials: list[Trial], rewrite: Rewrite) -> bool:
        for case, expected, *_ in sorted(trials, key=lambda trial: trial.fault is None):  # the failures first
            outcome = run_apart(parcel, self.drive, tuple(case.arguments.values()), self.seconds, rewrite)
            if self._fault(outcome, expected, case) is not None:
                return False
        return True

    def _result(self, function: Callable[..., Any], case: Case) -> Any:
        """What a function of the course's own gives. That is safe to run here."""
        with warnings.catch_warnings(action="ignore"):
            return plain(self.drive(function, *deepcopy(list(case.arguments.values()))))

    def _fault(self, outcome: Outcome, expected: Any, case: Case) -> str | None:
        if outcome.ending == "blank":
            return ""
        if outcome.ending != "returned":
            return wording.ending_advice(outcome, self.seconds)
        try:
            got, wanted = self.tidy(outcome.value), self.tidy(expected)
            if self.fault:
                with warnings.catch_warnings(action="ignore"):
                    fault = self.fault(got, wanted, *case.arguments.values())
            else:
                fault = None if same(got, wanted, self.tolerance) else ""
        except Exception:  # the result cannot even be taken apart
            got, fault = outcome.value, ""
        return fault if fault != "" else wording.form_advice(got, expected)

    def _behaves_like(self, mistaken: Callable[..., Any], trial: Trial) -> bool:
        outcome = trial.outcome
        try:
            result = self._result(mistaken, trial.case)
        except Exception as problem:
            return outcome.ending == "raised" and outcome.detail.partition(":")[0] == type(problem).__name__
        try:
            return outcome.ending == "returned" and same(
                self.tidy(outcome.value), self.tidy(result), self.tolerance
            )
        except Exception:
            return False


@lru_cache(maxsize=64)  # a learner checks a task again and again, and so does a whole class
def _worked_cases(task: Task, seed: int) -> list[tuple[Case, Any]]:
    cases = sorted(task.cases(generator(seed, task.name)), key=lambda case: case.size)
    return [(case, task._result(task.reference, case) if task.reference else case.expected) for case in cases]


def unfinished(parcel: Parcel) -> Verdict:
    """The verdict on an answer that ran into its stub."""
    leftover = code_after_stub(parcel)
    return Verdict("wrong", f"Not yet. {leftover}") if leftover else NOT_ATTEMPTED


def generator(seed: int, purpose: str) -> np.random.Generator:
    """Random numbers of its own for each purpose, so that one task's draws say nothing of another's."""
    return np.random.default_rng([abs(seed), seed < 0, zlib.crc32(purpose.encode())])


def judge_copy(answer: Any, judge: Callable[[Parcel], Verdict]) -> Verdict:
    """Pack an answer for `judge`, unless it is blank, is packed already or cannot be packed."""
    if is_blank(answer):
        return NOT_ATTEMPTED
    try:
        return judge(answer if isinstance(answer, Parcel) else pack(answer))
    except CannotCopyError as problem:
        return Verdict(
            "wrong",
            "Not yet. A check runs a copy of your answer, and something that yours uses cannot be copied, "
            "such as an open file or a generator made outside the function. Make it inside, or use a list."
            f"\n{problem}",
        )
    finally:
        end_leftovers()
