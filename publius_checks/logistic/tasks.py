"""The logistic regression lab's tasks, in order, and the numbers of its written questions."""

import math
from typing import Any

import numpy as np
from scipy.special import expit

from publius_checks.logistic import blocks, features, losses, steps, stopping

TASKS = [
    features.BUILD_VOCABULARY,
    features.COUNT_MATRIX,
    losses.BINARY_LOSS,
    losses.BINARY_OBJECTIVE,
    losses.NUMERICAL_GRADIENT,
    steps.MINIBATCHES,
    steps.SGD_EPOCH,
    stopping.EARLY_STOPPING,
    stopping.FIT,
    losses.LOG_SOFTMAX,
    losses.SOFTMAX_OBJECTIVE,
    blocks.ATTRIBUTE_BLOCKS,
]
MAY_USE = ("scipy.sparse",)
MAY_NOT_USE = ("numpy.logaddexp",)


def question_numbers(rng: np.random.Generator) -> dict[str, Any]:
    numbers = _step_question(rng) | _clipping_question(rng) | _decay_question(rng)
    return {name: str(value).replace("-", "−") for name, value in numbers.items()}


def _step_question(rng: np.random.Generator) -> dict[str, Any]:
    """One step on two blocks. The third word is in neither, so only the penalty moves its weight."""
    counts = np.column_stack([rng.integers(1, 4, (2, 2)), [0, 0]])
    weights = np.array([-rng.integers(2, 10), rng.integers(2, 10), rng.integers(1, 10)]) / 10
    logits = counts @ weights
    errors = expit(logits) - [0, 1]
    gradient = errors @ counts / 2
    stepped = weights - 0.5 * (gradient + 2 * 0.1 * weights)

    def listed(values: Any) -> str:
        return ", ".join(f"{round(value, 3) + 0:g}" for value in values)

    return {
        **{f"x{row}{column}": count for (row, column), count in np.ndenumerate(counts[:, :2])},
        **{f"w{column}": weight for column, weight in enumerate(weights)},
        "logits": listed(logits),
        "errors": listed(errors),
        "gradient": listed(gradient),
        "stepped": listed(stepped),
        "new_bias": listed([-0.5 * errors.mean()]),
    }


def _clipping_question(rng: np.random.Generator) -> dict[str, Any]:
    logit, digits = int(rng.integers(40, 700)), int(rng.integers(6, 13))
    return {"logit": logit, "digits": digits, "clipped": f"{digits * math.log(10):.1f}"}


def _decay_question(rng: np.random.Generator) -> dict[str, Any]:
    n_blocks, batch_size = int(rng.integers(300, 900)), int(rng.choice([16, 20, 25, 32]))
    n_epochs, strength = int(rng.integers(8, 25)), float(rng.choice([0.01, 0.02, 0.03]))
    n_steps, factor = n_epochs * math.ceil(n_blocks / batch_size), 1 - 2 * 0.05 * strength
    return {
        "n_blocks": n_blocks,
        "batch_size": batch_size,
        "n_epochs": n_epochs,
        "strength": strength,
        "n_steps": n_steps,
        "factor": f"{factor:g}",
        "left": f"{factor**n_steps:.2f}",
        "left_by_full_batch": f"{factor**n_epochs:.2f}",
    }
