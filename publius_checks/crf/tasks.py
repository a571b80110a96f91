"""The CRF lab's tasks, in order, and the numbers of its written questions."""

from typing import Any

import numpy as np

from publius_checks.crf import features, sums, training

TASKS = [
    sums.LOG_Z,
    sums.FORWARD_BACKWARD,
    sums.MARGINALS,
    sums.TABLE_GRADIENTS,
    features.FEATURES,
    features.FEATURE_COUNTS,
    features.SCORE_TABLES,
    features.HMM_WEIGHTS,
    training.TRAIN_PERCEPTRON,
    training.WEIGHT_GRADIENT,
    training.TRAIN_CRF,
    training.TAG_ORDERS,
]


def question_numbers(rng: np.random.Generator) -> dict[str, Any]:
    return _paper_question(rng) | _update_question(rng) | _copies_question(rng)


def _paper_question(rng: np.random.Generator) -> dict[str, Any]:
    """Two tokens whose tags depend on each other, so that multiplying marginals goes visibly wrong."""
    while True:
        emissions, transitions = rng.integers(1, 6, (2, 2, 2))
        paths = emissions[0][:, None] * transitions * emissions[1]
        z, first, second = paths.sum(), paths[0].sum(), paths[:, 1].sum()
        if abs(paths[0, 1] / z - first * second / z**2) > 0.03:
            break
    return {
        **{f"e{t}{k}": factor for (t, k), factor in np.ndenumerate(emissions)},
        **{f"a{j}{k}": factor for (j, k), factor in np.ndenumerate(transitions)},
        "alpha": "{} and {}".format(*paths.sum(axis=0)),
        "beta": "{} and {}".format(*transitions @ emissions[1]),
        "z": z,
        "first": f"{first}/{z}",
        "second": f"{second}/{z}",
        "step": f"{paths[0, 1]}/{z}",
        "step_decimal": f"{paths[0, 1] / z:.3f}",
        "product": f"{first * second / z**2:.3f}",
        "slope": f"−{z - paths[0, 1]}/{z}",
    }


def _update_question(rng: np.random.Generator) -> dict[str, Any]:
    gold_percent, in_rival, extra = (int(rng.integers(*span)) for span in [(52, 80), (1, 4), (1, 4)])
    expected = in_rival + extra * gold_percent / 100
    return {
        "gold_percent": gold_percent,
        "rival_percent": 100 - gold_percent,
        "in_gold": in_rival + extra,
        "in_rival": in_rival,
        "expected_count": f"{expected:.2f}",
        "rise": f"{in_rival + extra - expected:.2f}",
    }


def _copies_question(rng: np.random.Generator) -> dict[str, Any]:
    ratio, n_copies, prior = (int(rng.integers(*span)) for span in [(3, 8), (3, 5), (8, 25)])
    return {
        "ratio": ratio,
        "n_copies": n_copies,
        "prior": prior,
        "once": f"{ratio}/{ratio + prior}",
        "copied": f"{ratio**n_copies:,}/{ratio**n_copies + prior:,}",
    }
