"""A lab's last task, which has no single right answer: it is scored on held-out data, against tiers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from helpers.course.judging import wording
from helpers.course.judging.outcomes import Outcome
from helpers.course.judging.parcel import Parcel
from helpers.course.judging.process import run_apart
from helpers.course.judging.tasks import generator, unfinished
from helpers.course.judging.verdicts import TieredVerdict, Verdict
from helpers.course.judging.worker import call
from publius_checks.shared.leaks import data_from_outside


class UnscorableError(Exception):
    """Tells the learner why a result cannot be scored."""


class HeldOut(NamedTuple):
    """The answer sees only `arguments`. `tiers` maps what each tier stands for to its score, lowest first."""

    arguments: Mapping[str, Any]
    score: Callable[[Any], float]
    tiers: Mapping[str, float]


@dataclass(frozen=True, kw_only=True, eq=False)
class Challenge:
    """Reaching the lowest tier makes an answer right. Each tier earns an equal share of the points."""

    name: str
    points: int
    measure: str
    draw: Callable[[np.random.Generator], HeldOut]
    n_draws: int = 1  # scores and tiers are averaged over these, so that luck counts for less
    drive: Callable[..., Any] = call
    seconds: float = 60

    def judge(self, parcel: Parcel, seed: int) -> Verdict:
        if leak := data_from_outside(parcel):
            return Verdict("wrong", f"Not yet. {leak}")
        scores, tiers = [], []
        for held_out in _draws(self, seed):
            outcome = run_apart(parcel, self.drive, tuple(held_out.arguments.values()), self.seconds)
            if outcome.ending == "blank":
                return unfinished(parcel)
            try:
                scores.append(held_out.score(self._result(outcome)))
            except UnscorableError as problem:
                lines = [f"Not yet. {problem}", *wording.what_happened(outcome, parcel)]
                return Verdict("wrong", "\n".join(lines))
            tiers.append(held_out.tiers)
        return self._ranked(fmean(scores), {what: fmean(each[what] for each in tiers) for what in tiers[0]})

    def passes(self, parcel: Parcel, seed: int) -> bool:
        return self.judge(parcel, seed).status == "right"

    def _result(self, outcome: Outcome) -> Any:
        if outcome.ending != "returned":
            raise UnscorableError(wording.ending_advice(outcome, self.seconds))
        if outcome.value is None:
            raise UnscorableError(wording.NO_RETURN)
        return outcome.value

    def _ranked(self, score: float, tiers: Mapping[str, float]) -> Verdict:
        # Tiers are compared as they are shown, so that the message never contradicts itself.
        reached = {what: round(score, 3) >= round(needed, 3) for what, needed in tiers.items()}
        n_reached = sum(reached.values())
        result = f"Your {self.measure} on held-out data is {score:.3f}"
        opening = f"Tier {n_reached} of {len(tiers)}. {result}." if n_reached else f"Not yet. {result}."
        rows = [f"{'✓' if reached[what] else '○'} {needed:.3f}  {what}" for what, needed in tiers.items()]
        verdict = TieredVerdict("right" if n_reached else "wrong", "\n".join([opening, *rows]))
        verdict.share = n_reached / len(tiers)
        return verdict


@lru_cache(maxsize=4)  # a learner checks again and again, and so does a whole class
def _draws(challenge: Challenge, seed: int) -> list[HeldOut]:
    rng = generator(seed, challenge.name)
    return [challenge.draw(rng) for _ in range(challenge.n_draws)]


def labels_like(got: Any, gold: list[Any], allowed: list[Any], each: str) -> list[Any]:
    """The answer's predictions, if it has one of the `allowed` labels for each item of `gold`."""
    if not isinstance(got, list) or len(got) != len(gold):
        raise UnscorableError(
            f"Return one label for each {each}: {len(gold)} of them, not {wording.kind(got)}."
        )
    for label in got:
        if label not in allowed:
            raise UnscorableError(f"{label!r:.60} is not one of the labels, which are {allowed}.")
    return got
