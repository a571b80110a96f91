"""Tasks of the logistic lab: drawing minibatches, and one epoch of stochastic gradient descent."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np

from helpers.course.judging import wording
from helpers.course.judging.tasks import Case, Task
from helpers.course.judging.values import plain
from publius_checks.logistic.losses import (
    Array,
    Objective,
    binary_objective,
    draw_problem,
    softmax_objective,
)
from publius_checks.shared.mistakes import with_argument

Model = tuple[Array, Any]
_NEVER_ALIKE = 40  # with this many rows, two shuffles all but never give the same batches


def _batch_cases(rng: np.random.Generator) -> Iterator[Case]:
    sizes = [
        (0, 2),
        (1, 1),
        (2, 1),
        (2, 5),
        (3, 2),
        (4, 2),
        (4, 4),
        (5, 2),
        (7, 3),
        (10, 4),
        (40, 10),
        (65, 32),
    ]
    for n_rows, batch_size in sizes:
        about = "The check passes rng = np.random.default_rng(seed)."
        yield Case(about, n_rows=n_rows, batch_size=batch_size, seed=int(rng.integers(100)))


def minibatches(n_rows: int, batch_size: int, rng: np.random.Generator) -> list[Array]:
    places = rng.permutation(n_rows) // batch_size
    return [np.flatnonzero(places == batch) for batch in np.unique(places)]


def _three_calls(answer: Callable[..., Any], n_rows: int, batch_size: int, seed: int) -> Any:
    rng = np.random.default_rng(seed)
    generators = {"first call": rng, "second call": rng, "same seed afresh": np.random.default_rng(seed)}
    return {name: plain(answer(n_rows, batch_size, each)) for name, each in generators.items()}


def _partition_fault(batches: Any, expected: list[list[int]], n_rows: int) -> str | None:
    if batches is None:
        return wording.NO_RETURN
    if not isinstance(batches, list) or not all(isinstance(batch, list) for batch in batches):
        return "Return a list of batches, each an array of row numbers."
    rows, sizes = list(chain(*batches)), [len(batch) for batch in expected]
    if any(type(row) is not int or not 0 <= row < n_rows for row in rows):
        return f"A batch holds row numbers, which are integers from 0 to {n_rows - 1}."
    if len(set(rows)) < len(rows):
        return "A row is used twice. Shuffle once, and cut that one order into pieces."
    if len(rows) < n_rows:
        return "Some rows are left out. Every row is used, even if the last batch is short."
    if (found := [len(batch) for batch in batches]) != sizes:
        return f"The batches should have the sizes {sizes}, and yours have {found}."
    return None


def _batch_fault(got: Any, expected: Any, n_rows: int, *_: Any) -> str | None:
    """Any shuffle will do, so this looks at what the contract promises, and names what is broken."""
    for batches in got.values():
        if fault := _partition_fault(batches, expected["first call"], n_rows):
            return fault
    first, second, afresh = got.values()
    if n_rows >= _NEVER_ALIKE:
        if all(max(batch) - min(batch) < len(batch) for batch in first):
            return "Your batches are runs of neighbouring rows. Shuffle the rows before you cut them up."
        if set(map(frozenset, first)) == set(map(frozenset, second)):
            return "Every call gives the same batches. Use the rng that is given, and do not make your own."
    if first != afresh:
        return "The same seed gave different batches. Take all your randomness from rng."
    return None


MINIBATCHES = Task(
    name="minibatches", cases=_batch_cases, reference=minibatches, drive=_three_calls, fault=_batch_fault
)


def _epoch_cases(rng: np.random.Generator) -> Iterator[Case]:
    for sizes in [[1], [2], [1, 1], [2, 1], [2, 2, 1], [4, 4, 4, 2]]:
        for n_classes, strength in [(0, 0.0), (0, 0.1), (0, 0.25), (3, 0.1)]:
            yield Case(
                "Here the weights are a table, and the bias is an array." if n_classes else "",
                objective=softmax_objective if n_classes else binary_objective,
                **draw_problem(rng, sum(sizes), 2 + len(sizes) // 3, n_classes),
                batches=np.split(rng.permutation(sum(sizes)), np.cumsum(sizes)[:-1]),
                learning_rate=float(rng.choice([0.1, 0.4])),
                strength=strength,
            )
    problem = draw_problem(rng, 3, 3)
    yield Case(
        "There are no batches.",
        objective=binary_objective,
        **problem,
        batches=[],
        learning_rate=0.1,
        strength=0.1,
    )


def sgd_epoch(
    objective: Objective,
    X: Any,
    y: Array,
    weights: Array,
    bias: Any,
    batches: Sequence[Array],
    learning_rate: float,
    strength: float,
) -> Model:
    decay = 1 - 2 * learning_rate * strength
    for rows in batches:
        _, along_weights, along_bias = objective(X[rows], y[rows], weights, bias)
        weights, bias = decay * weights - learning_rate * along_weights, bias - learning_rate * along_bias
    return weights, bias


def _with_gradients(change: Callable[..., tuple[Any, Any]]) -> Callable[..., Model]:
    """An epoch whose gradients, penalty included, are `change(gradients, model, strength)`."""

    def epoch(objective: Objective, *given: Any) -> Model:
        X, y, weights, bias, batches, learning_rate, strength = given

        def changed(X: Any, y: Array, *model: Any) -> Any:
            return 0, *change(objective(X, y, *model)[1:], model, strength)

        return sgd_epoch(changed, X, y, weights, bias, batches, learning_rate, 0)

    return epoch


def _with_batches(change: Callable[[list[Array]], list[Array]]) -> Callable[..., Model]:
    return with_argument(sgd_epoch, "batches", change)


def _with_strength(factor: float) -> Callable[..., Model]:
    return with_argument(sgd_epoch, "strength", lambda strength: factor * strength)


SGD_EPOCH = Task(
    name="sgd_epoch",
    points=3,
    cases=_epoch_cases,
    reference=sgd_epoch,
    mistakes=[
        (
            "Call the objective that is given, and not binary_objective.",
            with_argument(sgd_epoch, "objective", lambda _: binary_objective),
        ),
        ("The penalty is missing from the step.", _with_strength(0)),
        ("The penalty's gradient is 2 * strength * weights. The 2 is missing.", _with_strength(0.5)),
        (
            "The bias has no penalty.",
            _with_gradients(
                lambda gradients, model, strength: tuple(
                    gradient + 2 * strength * value for gradient, value in zip(gradients, model, strict=True)
                )
            ),
        ),
        (
            "The bias never changes. It takes a step too.",
            _with_gradients(lambda gradients, model, strength: (gradients[0] + 2 * strength * model[0], 0)),
        ),
        (
            "You are stepping uphill. Subtract the gradient.",
            with_argument(sgd_epoch, "learning_rate", lambda rate: -rate),
        ),
        (
            "Every step uses the whole training set. Give the objective only the batch's rows.",
            _with_batches(lambda batches: [np.hstack(batches) for _ in batches]),
        ),
        (
            "Only the first batch is used. Is the return inside the loop?",
            _with_batches(lambda batches: batches[:1]),
        ),
    ],
)
