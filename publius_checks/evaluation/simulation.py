"""The evaluation lab's challenge: deciding simulated comparisons of two models."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from helpers.datasets.comparisons import DECISIONS, Comparison, simulate
from publius_checks.evaluation.resampling import accuracy
from publius_checks.shared.challenge import Challenge, HeldOut, labels_like


def _decide_each(decide: Callable[..., Any], comparisons: Sequence[Comparison]) -> list[Any]:
    return [decide(*comparison, accuracy) for comparison in comparisons]


def _held_out(rng: np.random.Generator) -> HeldOut:
    comparisons, right = simulate(rng, 100)

    def score(got: Any) -> float:
        return float(np.mean(np.array(labels_like(got, right, DECISIONS, "comparison")) == right))

    tiers = {
        "it allows for luck": 0.60,
        "it respects both the pairs and the groups": 0.77,
        "it allows for the pairs that were not reported": 0.88,
    }
    return HeldOut({"comparisons": comparisons}, score, tiers)


DECIDE = Challenge(
    name="decide",
    points=6,
    measure="share of right decisions",
    draw=_held_out,
    n_draws=6,
    drive=_decide_each,
    seconds=30,
)
