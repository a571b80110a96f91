"""Tasks of the logistic lab: early stopping, and the training loop that joins the parts."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import count
from typing import Any

import numpy as np

from helpers.course.judging import wording
from helpers.course.judging.tasks import Case, Task
from helpers.course.judging.values import same
from publius_checks.logistic.losses import (
    Array,
    Objective,
    binary_objective,
    draw_problem,
    softmax_objective,
)
from publius_checks.logistic.steps import Model, minibatches, sgd_epoch
from publius_checks.shared.mistakes import with_argument

Data = tuple[Any, Array]
_SCRIPTED = "As in the task's example, script lists the dev loss after 0, 1, 2, ... epochs."
_PAIR = "Return a pair, (best_model, losses)."


def _script_cases(rng: np.random.Generator) -> Iterator[Case]:
    scripts: list[tuple[list[float], int, int]] = [
        ([5, 4, 3], 0, 1),
        ([5, 4, 3, 2], 2, 1),
        ([5, 6, 7, 8, 9], 3, 2),
        ([5, 4, 4, 4, 3, 2], 4, 2),
        ([5, 6, 4, 6, 3, 6, 6, 2, 1], 7, 2),
        ([5, 2, 6, 5, 4, 3, 1, 1], 6, 3),
        ([0.5, 0.4999, 0.4998, 0.6, 0.7, 0.8], 4, 1),
        ([5000, 3000, 4000, 2000, 1000], 3, 1),
        ([5, 4, np.nan, np.nan, np.nan, np.nan, np.nan], 5, 2),
    ]
    for max_epochs in [1, 2, 3, 4, 6, 8, 12, 20]:
        for patience in (1, 2, 3):
            falling = rng.integers(1, 7, max_epochs + 3) + np.arange(max_epochs + 3)[::-1] // 2
            scripts.append(([*falling.tolist()], max_epochs, patience))
    for script, max_epochs, patience in scripts:
        yield Case(_SCRIPTED, script=script, max_epochs=max_epochs, patience=patience)


def _on_script(answer: Callable[..., Any], script: list[float], max_epochs: int, patience: int) -> Any:
    # A model is not a bare number, so that returning the best epoch in its place is noticed.
    def run_epoch(model: dict[str, int]) -> dict[str, int]:
        return {"epochs": model["epochs"] + 1}

    return answer(run_epoch, lambda model: script[model["epochs"]], {"epochs": 0}, max_epochs, patience)


def _stop_early(
    run_epoch: Callable[[Any], Any],
    dev_loss: Callable[[Any], float],
    model: Any,
    max_epochs: int,
    patience: int,
    best_of: Callable[[list[float]], Any] = np.nanargmin,
) -> tuple[Any, list[float]]:
    models, losses = [model], [dev_loss(model)]
    while len(models) <= min(max_epochs, best_of(losses) + patience):
        models.append(run_epoch(models[-1]))
        losses.append(dev_loss(models[-1]))
    return models[best_of(losses)], losses


def _last_model(run_epoch: Callable[[Any], Any], dev_loss: Any, model: Any, *limits: Any) -> Any:
    _, losses = _stop_early(run_epoch, dev_loss, model, *limits)
    for _ in losses[1:]:
        model = run_epoch(model)
    return model, losses


def _never_reset(run_epoch: Any, dev_loss: Any, model: Any, max_epochs: int, patience: int) -> Any:
    for n_epochs in count():
        best, losses = _stop_early(run_epoch, dev_loss, model, n_epochs, n_epochs)
        n_failures = sum(not losses[n] < min(losses[:n]) for n in range(1, len(losses)))
        if n_epochs == max_epochs or n_failures == patience:
            break
    return best, losses


def _without_start(*given: Any) -> Any:
    best, losses = _stop_early(*given)
    return best, losses[1:]


def _last_lowest(losses: list[float]) -> int:
    return len(losses) - 1 - int(np.nanargmin(losses[::-1]))


def _last_fall(losses: list[float]) -> int:
    return max((n for n in range(1, len(losses)) if losses[n] < losses[n - 1]), default=0)


def _last_not_worse(losses: list[float]) -> int:
    best = 0
    for place in range(1, len(losses)):
        if not losses[place] >= losses[best]:
            best = place
    return best


EARLY_STOPPING = Task(
    name="early_stopping",
    points=3,
    cases=_script_cases,
    reference=_stop_early,
    drive=_on_script,
    mistakes=[
        ("You return the last model. Return the one with the lowest dev loss.", _last_model),
        ("The list of losses begins with that of the starting model.", _without_start),
        ("You wait one epoch too long.", with_argument(_stop_early, "patience", lambda n: n + 1)),
        ("An improvement sets the count of failed epochs back to 0.", _never_reset),
        ("A tie is not an improvement.", partial(_stop_early, best_of=_last_lowest)),
        (
            "Compare each loss with the best so far, and not with the previous one.",
            partial(_stop_early, best_of=_last_fall),
        ),
        (
            "A loss of NaN is never an improvement, but np.argmin takes it for the lowest.",
            partial(_stop_early, best_of=np.argmin),
        ),
        (
            "A loss of NaN is never an improvement. Every comparison with NaN is false, so ask whether the "
            "new loss is lower, and not whether it is higher.",
            partial(_stop_early, best_of=_last_not_worse),
        ),
    ],
)


def _fit_case(
    rng: np.random.Generator, n_rows: int, n_classes: int, batch_size: int, max_epochs: int
) -> Case:
    """The order of the rows makes no difference here, so every right use of the generator agrees."""
    train, other = draw_problem(rng, n_rows, 2, n_classes), draw_problem(rng, 2, 2, n_classes)
    rows = np.arange(n_rows) if batch_size >= n_rows else np.zeros(n_rows, dtype=int)
    X, y = train["X"][rows], train["y"][rows]
    settings = {
        "learning_rate": float(rng.choice([0.1, 0.3])),
        "strength": float(rng.choice([0.05, 0.2])),
        "batch_size": batch_size,
        "max_epochs": max_epochs,
        "patience": int(rng.integers(1, 4)),
    }
    # Half of the dev sets resemble the training set, so that training helps them.
    dev = (X[[0]] * 2, y[:1]) if rng.random() < 0.5 else (other["X"], other["y"])
    return Case(
        objective=softmax_objective if n_classes else binary_objective,
        train=(X, y),
        dev=dev,
        model=(train["weights"], train["bias"]),
        settings=settings,
    )


def _fit_cases(rng: np.random.Generator) -> Iterator[Case]:
    for n_rows, batch_size, max_epochs in [(1, 1, 1), (2, 2, 2), (3, 8, 6), (3, 2, 4), (5, 2, 6), (4, 1, 5)]:
        for n_classes in (0, 0, 3):
            case = _fit_case(rng, n_rows, n_classes, batch_size, max_epochs)
            # A dev loss that barely moves would leave the stopping to rounding errors.
            while np.diff(np.sort(_watching_batches(_fit, *case.arguments.values())[1])).min() < 1e-6:
                case = _fit_case(rng, n_rows, n_classes, batch_size, max_epochs)
            yield case
    many = draw_problem(rng, 40, 6)
    settings = {"learning_rate": 0.1, "strength": 0.0, "batch_size": 20, "max_epochs": 4, "patience": 4}
    data, model = (many["X"], many["y"]), (many["weights"], many["bias"])
    yield Case(objective=binary_objective, train=data, dev=data, model=model, settings=settings)


def _fit(
    objective: Objective,
    train: Data,
    dev: Data,
    model: Model,
    settings: Mapping[str, Any],
    rng: np.random.Generator,
) -> tuple[Model, list[float]]:
    def run_epoch(model: Model) -> Model:
        batches = minibatches(len(train[1]), settings["batch_size"], rng)
        return sgd_epoch(objective, *train, *model, batches, settings["learning_rate"], settings["strength"])

    limits = settings["max_epochs"], settings["patience"]
    return _stop_early(run_epoch, lambda model: objective(*dev, *model)[0], model, *limits)


def _watching_batches(answer: Callable[..., Any], objective: Objective, train: Data, *rest: Any) -> Any:
    """Where the order of the rows matters, no one result is right. Report how they were shuffled instead."""
    if len(train[1]) < 40:
        return answer(objective, train, *rest, np.random.default_rng(0))

    def batches_seen(seed: int) -> set[frozenset[bytes]]:
        seen = set()

        def watched(X: Any, y: Array, weights: Array, bias: Any) -> Any:
            seen.add(frozenset(row.tobytes() for row in (X.toarray() if hasattr(X, "toarray") else X)))
            return objective(X, y, weights, bias)

        answer(watched, train, *rest, np.random.default_rng(seed))
        return seen

    first, again, other = map(batches_seen, [0, 0, 1])
    return {"new batches in each epoch": len(first) > 3, "they come from rng": first == again != other}


def _fit_fault(got: Any, expected: Any, *_: Any) -> str | None:
    if same(got, expected):
        return None
    if isinstance(expected, dict):
        return "Draw new minibatches at the start of every epoch, from the rng that is given."
    if got is not None and wording.kind(got) != wording.kind(expected):
        return _PAIR
    if len(got[1]) == len(expected[1]) and not same(got[1][0], expected[1][0]):
        return "Even the starting model's loss is off. Measure it on the dev set, with no penalty."
    return ""


def _with_settings(change: Callable[[Mapping[str, Any]], dict[str, Any]]) -> Callable[..., Any]:
    return with_argument(_fit, "settings", lambda settings: settings | change(settings))


FIT = Task(
    name="fit",
    points=2,
    cases=_fit_cases,
    reference=_fit,
    drive=_watching_batches,
    fault=_fit_fault,
    mistakes=[
        (
            "You measure the loss on the training set. Early stopping needs the dev set.",
            lambda objective, train, _, *rest: _fit(objective, train, train, *rest),
        ),
        (
            "You take the steps on the dev set. Learn from train only.",
            lambda objective, _, dev, *rest: _fit(objective, dev, dev, *rest),
        ),
        (
            "The learning rate and the strength are swapped.",
            _with_settings(lambda old: {"learning_rate": old["strength"], "strength": old["learning_rate"]}),
        ),
        (
            "max_epochs and patience are swapped.",
            _with_settings(lambda old: {"max_epochs": old["patience"], "patience": old["max_epochs"]}),
        ),
        ("The strength of the penalty is not being passed on.", _with_settings(lambda _: {"strength": 0})),
        (
            "Each epoch is a single step. Use the batch size in settings.",
            _with_settings(lambda _: {"batch_size": 99}),
        ),
    ],
)
