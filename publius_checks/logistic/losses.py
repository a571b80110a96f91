"""Tasks of the logistic lab: the two losses, their gradients, and finite differences."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit, log_expit, log_softmax, softmax

from helpers.course.judging import wording
from helpers.course.judging.tasks import Case, Task
from helpers.course.judging.values import same

Array = np.ndarray
Result = tuple[Any, Any, Any]  # the loss, and its gradients for the weights and the bias
Objective = Callable[[Any, Array, Array, Any], Result]
_MOST_NUDGED = 30  # weights; beyond that, the formula is the reference, so that it can stand in on real data
_LARGE = "Some of the logits here are in the hundreds or thousands."
_OVERFLOW = "A probability is rounded to 0 or 1, or np.exp overflows. Work with the logits throughout."


def draw_problem(rng: np.random.Generator, n_rows: int, n_words: int, n_classes: int = 0) -> dict[str, Any]:
    """Counts, labels and a model, with few digits. With no `n_classes`, the model is binary."""
    classes = (n_classes,) if n_classes else ()
    bias = rng.choice([-1.0, -0.5, 0.5, 1.0], classes)
    return {
        "X": csr_array(rng.choice([0.0, 1.0, 2.0, 3.0], (n_rows, n_words), p=[0.35, 0.3, 0.25, 0.1])),
        "y": rng.integers(n_classes or 2, size=n_rows),
        "weights": rng.uniform(-1, 1, (n_words, *classes)).round(1) + 0.0,
        "bias": bias if n_classes else float(bias),
    }


def _loss_cases(rng: np.random.Generator) -> Iterator[Case]:
    for n_rows in [1, 1, 2, 2, 3, 3, 5, 30]:
        yield Case(logits=rng.uniform(-4, 4, n_rows).round(1), y=rng.integers(2, size=n_rows))
    for size in (40.0, 1000.0):
        for logit in (size, -size):
            for label in (0, 1):
                # The first two are ordinary, so that a wrong formula is first shown on a plain input.
                logits, y = np.array([0.0, 2.0, logit]), np.array([1, 0, label])
                yield Case(f"One logit here is {logit:,.0f}.", logits=logits, y=y)
    yield Case(_LARGE, logits=rng.uniform(-1000, 1000, 8).round(), y=rng.integers(2, size=8))


def _loss(logits: Array, y: Array) -> float:
    return -log_expit(np.where(y == 1, logits, -logits)).mean()


def _loss_fault(got: Any, expected: float, logits: Array, y: Array) -> str | None:
    if same(got, expected):
        return None
    if isinstance(got, int | float) and np.abs(logits).max() > 30:
        clipped = "Clipping, or adding a tiny number, hides the cost of a confident mistake."
        return _OVERFLOW if not np.isfinite(got) else clipped if 0 < got < expected else ""
    return ""


BINARY_LOSS = Task(
    name="binary_loss",
    points=2,
    cases=_loss_cases,
    reference=_loss,
    fault=_loss_fault,
    mistakes=[
        ("That is the sum. Take the mean over the examples.", lambda logits, y: len(y) * _loss(logits, y)),
        ("The sign is wrong. The loss is minus the log of a probability.", lambda *given: -_loss(*given)),
        ("The labels are swapped. A high logit stands for label 1.", lambda logits, y: _loss(logits, 1 - y)),
        ("The labels are not being used.", lambda logits, y: _loss(logits, 0 * y)),
        ("Use natural logs, and not logs to base 2.", lambda *given: _loss(*given) / np.log(2)),
    ],
)


def _slopes(function: Callable[[Array], float], point: Any, step: float) -> Array:
    nudges = step * np.eye(np.size(point)).reshape(-1, *np.shape(point))
    rises = [function(point + nudge) - function(point - nudge) for nudge in nudges]
    return np.reshape(rises, np.shape(point)) / (2 * step)


def binary_objective(X: Any, y: Array, weights: Array, bias: Any) -> Result:
    logits = X @ weights + bias
    errors = expit(logits) - y
    return _loss(logits, y), X.T @ errors / len(y), errors.mean()


def softmax_objective(X: Any, y: Array, weights: Array, bias: Any) -> Result:
    logits, is_right = X @ weights + bias, np.equal.outer(y, np.arange(len(bias)))
    errors = softmax(logits, axis=1) - is_right
    return -log_softmax(logits, axis=1)[is_right].mean(), X.T @ errors / len(y), errors.mean(axis=0)


def _by_finite_differences(objective: Objective) -> Objective:
    """The same loss, with gradients that owe nothing to the formula."""

    def reference(X: Any, y: Array, weights: Array, bias: Any) -> Result:
        if np.size(weights) > _MOST_NUDGED:
            return objective(X, y, weights, bias)
        counts = X.toarray() if hasattr(X, "toarray") else X
        return (
            objective(counts, y, weights, bias)[0],
            _slopes(lambda nudged: objective(counts, y, nudged, bias)[0], weights, 1e-5),
            _slopes(lambda nudged: objective(counts, y, weights, nudged)[0], bias, 1e-5),
        )

    return reference


def _objective_cases(rng: np.random.Generator, class_counts: list[int]) -> Iterator[Case]:
    for n_rows, n_words in [(1, 1), (1, 2), (2, 1), (2, 2), (2, 3), (3, 2), (3, 3), (5, 4), (20, 6)]:
        for n_classes in class_counts:
            yield Case(**draw_problem(rng, n_rows, n_words, n_classes))
    for n_classes in class_counts:
        alike = draw_problem(rng, 4, 3, n_classes)
        yield Case("Every example has label 0.", **alike | {"y": np.zeros(4, dtype=int)})
        for sign in (1, -1):
            large = draw_problem(rng, 6, 3, n_classes)
            large["weights"] *= 100
            large["bias"] += sign * 1000
            yield Case(_LARGE, **large | {"y": np.arange(6) % (n_classes or 2)})
        if n_classes:  # softmax ignores a shift of all the logits, so move one alone
            lopsided = draw_problem(rng, 6, 3, n_classes)
            lopsided["bias"][0] += 1000
            yield Case(_LARGE, **lopsided | {"y": np.arange(6) % n_classes})


def _objective_fault(got: Any, expected: Any, X: Any, y: Array, weights: Array, bias: Any) -> str | None:
    """Name the part that is wrong, since the loss is often right when a gradient is not."""
    if same(got, expected):
        return None
    is_large = np.abs(X @ weights + bias).max() > 30
    if wording.kind(got) == wording.kind(expected) and is_large:
        parts = [np.asarray(part, dtype=float) for part in got]
        if not all(np.isfinite(part).all() for part in parts):
            return _OVERFLOW
    if wording.form_advice(got, expected):
        return ""
    names = ["the loss", "the weights' gradient", "the bias's gradient"]
    wrong = [name for name, *pair in zip(names, got, expected, strict=True) if not same(*pair)]
    return f"Not as expected: {', '.join(wrong)}."


def _objective_mistakes(right: Objective) -> list[tuple[str, Any]]:
    def scaled(factors: Callable[[int], tuple[float, ...]]) -> Callable[..., Any]:
        return lambda X, y, *model: [
            part * factor for part, factor in zip(right(X, y, *model), factors(len(y)), strict=True)
        ]

    return [
        (
            "The gradients point the wrong way. The error is probability minus label.",
            scaled(lambda m: (1, -1, -1)),
        ),
        (
            "The loss is a mean, so divide the weights' gradient by the number of examples.",
            scaled(lambda m: (1, m, 1)),
        ),
        ("The bias's gradient is the mean of the errors, and not their sum.", scaled(lambda m: (1, 1, m))),
        ("Both gradients are sums. Divide them by the number of examples.", scaled(lambda m: (1, m, m))),
        ("The loss is a sum. Take the mean over the examples.", scaled(lambda m: (m, 1, 1))),
        ("The bias is missing from the logits.", lambda X, y, weights, bias: right(X, y, weights, 0 * bias)),
    ]


BINARY_OBJECTIVE = Task(
    name="binary_objective",
    points=3,
    cases=lambda rng: _objective_cases(rng, [0, 0]),
    reference=_by_finite_differences(binary_objective),
    fault=_objective_fault,
    mistakes=_objective_mistakes(binary_objective),
)

SOFTMAX_OBJECTIVE = Task(
    name="softmax_objective",
    points=3,
    cases=lambda rng: _objective_cases(rng, [2, 3, 4]),
    reference=_by_finite_differences(softmax_objective),
    fault=_objective_fault,
    mistakes=_objective_mistakes(softmax_objective),
)


def sum_of_cubes(point: Array) -> float:
    return float(np.sum(np.power(point, 3)))


def square_of_sum(point: Array) -> float:
    return float(np.sum(point) ** 2)


def _point_cases(rng: np.random.Generator) -> Iterator[Case]:
    functions = {sum_of_cubes: "(point ** 3).sum()", square_of_sum: "point.sum() ** 2"}
    for shape in [(1,), (2,), (3,), (1, 2), (2, 2), (2, 3), (4, 3)]:
        for function, formula in functions.items():
            for step in (float(rng.choice([0.25, 2.0])), 1e-5):
                point = rng.choice([-3.0, -2.0, -1.0, 1.0, 2.0, 4.0], shape)
                yield Case(f"The function is {formula}.", function=function, point=point, step=step)


def _one_sided(function: Callable[[Array], float], point: Array, step: float) -> Array:
    nudges = step * np.eye(point.size).reshape(-1, *point.shape)
    return np.reshape([function(point + nudge) - function(point) for nudge in nudges], point.shape) / step


NUMERICAL_GRADIENT = Task(
    name="numerical_gradient",
    points=2,
    cases=_point_cases,
    reference=_slopes,
    mistakes=[
        ("The two points are 2 * step apart, so divide by that.", lambda *given: 2 * _slopes(*given)),
        ("You nudge to one side only. Compare a step up with a step down.", _one_sided),
        (
            "Your second point is the original one. A step up and a step down must both start from there.",
            lambda *given: _one_sided(*given) / 2,
        ),
        (
            "The sign is wrong. Subtract the lower point's value from the upper's.",
            lambda *given: -_slopes(*given),
        ),
        (
            "`/ 2 * step` multiplies by the step. Put brackets round `2 * step`.",
            lambda function, point, step: _slopes(function, point, step) * step**2,
        ),
        ("Every slope is 0. Are your two points one and the same array?", lambda _, point, step: 0 * point),
        ("Use the step that is given.", lambda function, point, _: _slopes(function, point, 1e-5)),
        ("The result needs the shape of point.", lambda *given: _slopes(*given).ravel()),
    ],
)


def _logit_cases(rng: np.random.Generator) -> Iterator[Case]:
    for shape in [(1, 1), (1, 2), (1, 3), (2, 2), (2, 3), (3, 2), (3, 3), (12, 5)]:
        for digits in (0, 1):
            yield Case(logits=rng.uniform(-4, 4, shape).round(digits) + 0.0)
    for shifts, about in [
        ([[1000], [1000]], "These logits are near 1,000."),
        ([[-1000], [-1000]], "These logits are near -1,000."),
        ([[1000], [-1000]], "One row is near 1,000, and the other near -1,000."),
        ([1000, 0, -1000], "The logits within a row are far apart."),
    ]:
        yield Case(about, logits=rng.integers(-3, 4, (2, 3)) + np.array(shifts, dtype=float))


def _log_softmax(logits: Array) -> Array:
    return log_softmax(logits, axis=1)


def _less_log_total(shifted: Array) -> Array:
    return shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))


LOG_SOFTMAX = Task(
    name="log_softmax",
    points=2,
    cases=_logit_cases,
    reference=_log_softmax,
    mistakes=[
        ("Those are probabilities. Return their logs.", lambda logits: softmax(logits, axis=1)),
        (
            "You normalise each column. An example is a row: use axis=1.",
            lambda logits: log_softmax(logits, axis=0),
        ),
        ("You normalise the whole table. Each row needs a total of its own.", log_softmax),
        ("Subtract each row's largest logit before np.exp, or it overflows or underflows.", _less_log_total),
        (
            "You subtract the largest logit of the whole table. Each row needs its own.",
            lambda logits: _less_log_total(logits - logits.max()),
        ),
        (
            "A tiny probability is rounded to 0 before you take its log. Subtract the log of the total.",
            lambda logits: np.log(softmax(logits, axis=1)),
        ),
    ],
)
