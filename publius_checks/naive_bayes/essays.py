"""The Naive Bayes lab's last task: attributing passages from essays that were held out whole."""

from typing import Any

import numpy as np
from sklearn.metrics import balanced_accuracy_score

from helpers.datasets.essay_passages import draw_split
from publius_checks.naive_bayes.markers import AUTHORS
from publius_checks.shared.challenge import Challenge, HeldOut, labels_like

_TIERS = {"a working classifier": 0.54, "a useful one": 0.72, "as good as well chosen markers": 0.82}


def _held_out(rng: np.random.Generator) -> HeldOut:
    split = draw_split(rng)
    gold = split.passage_authors.tolist()

    def score(got: Any) -> float:
        return float(balanced_accuracy_score(gold, labels_like(got, gold, AUTHORS, "passage")))

    return HeldOut(
        {"essays": split.essays, "authors": split.authors, "passages": split.passages}, score, _TIERS
    )


ATTRIBUTE = Challenge(
    name="attribute", points=6, measure="balanced accuracy", draw=_held_out, n_draws=12, seconds=15
)
