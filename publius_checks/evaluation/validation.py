"""Tasks of the evaluation lab: cross-validation, and tuning inside it."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse

from helpers.course.judging.tasks import Case, Task
from publius_checks.evaluation.metrics import Array
from publius_checks.shared.mistakes import with_argument

Model = Callable[[Array, Array, Array], Array]
Score = Callable[[Array, Array], float]


def _first_column(features: Any) -> Array:
    return np.asarray(features.toarray() if issparse(features) else features)[:, 0]


def nearest_neighbours(k: int) -> Model:
    """A model that remembers its training data, so that a leak shows. The rows may come in any order."""

    def model(train_features: Array, train_truth: Array, test_features: Array) -> Array:
        train_truth, place = np.asarray(train_truth), _first_column(train_features)
        order = np.lexsort((train_truth, place))
        distances = np.abs(_first_column(test_features)[:, None] - place[order])
        votes = train_truth[order][distances.argsort(axis=1, kind="stable")[:, :k]]
        return np.asarray((votes[..., None] == np.arange(3)).sum(axis=1).argmax(axis=1))

    model.__name__ = f"vote of the nearest {k}"
    return model


def _examples(rng: np.random.Generator, n_examples: int, numbers: Sequence[int]) -> dict[str, Array]:
    return {
        "features": rng.choice(3 * n_examples, (n_examples, 1), replace=False).astype(float),
        "truth": rng.permutation(n_examples) % 3,
        "folds": rng.permutation([*numbers, *rng.choice(numbers, n_examples - len(numbers))]),
    }


def _validation_cases(rng: np.random.Generator) -> Iterator[Case]:
    for n_examples, numbers in product([3, 4, 6, 9, 25], [[0, 1], [0, 1, 2], [0, 2, 5]]):
        about = "The fold numbers have gaps." if 5 in numbers else ""
        model = nearest_neighbours(1 if n_examples < 20 else 3)
        yield Case(about, model=model, **_examples(rng, n_examples, numbers))
    given = _examples(rng, 7, [0, 1])
    sparse = given | {"features": csr_array(given["features"])}
    yield Case("These features are a sparse matrix.", model=nearest_neighbours(1), **sparse)


def _out_of_fold(model: Model, features: Array, truth: Array, folds: Array) -> Array:
    numbers = sorted(set(folds))
    parts = [model(features[folds != n], truth[folds != n], features[folds == n]) for n in numbers]
    return np.concatenate(parts)[np.argsort(folds, kind="stable").argsort()]


OUT_OF_FOLD = Task(
    name="out_of_fold",
    points=2,
    cases=_validation_cases,
    reference=_out_of_fold,
    mistakes=[
        (
            "The model is trained on the examples that it predicts. Train it on the other folds only.",
            lambda model, features, truth, _: model(features, truth, features),
        ),
        (
            "Your predictions come fold by fold. Put each one back at its example's own position.",
            lambda *given: _out_of_fold(*given)[np.argsort(given[3], kind="stable")],
        ),
        (
            "Some folds are never predicted. Loop over the fold numbers that occur, with np.unique.",
            lambda *given: _out_of_fold(*given) * (given[3] < len(set(given[3]))),
        ),
        (
            "The last fold is never predicted.",
            lambda *given: _out_of_fold(*given) * (given[3] < given[3].max()),
        ),
    ],
)


def share_right(truth: Array, predicted: Array) -> float:
    return float(np.mean(np.equal(truth, predicted)))


def recall_of_class_0(truth: Array, predicted: Array) -> float:
    found = np.asarray(predicted)[np.asarray(truth) == 0] == 0
    return float(found.sum() / max(len(found), 1))


def _tuning_cases(rng: np.random.Generator) -> Iterator[Case]:
    sizes = [(5, [1]), *[(6, [1, 3]), (8, [3, 1]), (12, [1, 3, 5]), (20, [5, 1, 3])] * 2]
    for (n_examples, ks), score in product(sizes, [share_right, recall_of_class_0]):
        numbers = [0, 1, 2] if n_examples < 12 else [0, 2, 3, 6]
        models = [nearest_neighbours(k) for k in ks]
        yield Case(models=models, **_examples(rng, n_examples, numbers), score=score)


def _nested(
    models: Sequence[Model],
    features: Array,
    truth: Array,
    folds: Array,
    score: Score,
    judged_on: str = "the others",
) -> Array:
    def merit(model: Model, fold: int) -> float:
        rest = folds != fold
        if judged_on == "the others":
            return score(truth[rest], _out_of_fold(model, features[rest], truth[rest], folds[rest]))
        if judged_on == "training":
            return score(truth[rest], model(features[rest], truth[rest], features[rest]))
        rows = {"test": ~rest, "all": rest | ~rest, "others, with test in training": rest}[judged_on]
        return score(truth[rows], _out_of_fold(model, features, truth, folds)[rows])

    chosen = {fold: np.argmax([merit(model, fold) for model in models]) for fold in set(folds)}
    by_model = [_out_of_fold(model, features, truth, folds) for model in models]
    return np.array([by_model[chosen[fold]][row] for row, fold in enumerate(folds)])


NESTED_PREDICTIONS = Task(
    name="nested_predictions",
    points=3,
    cases=_tuning_cases,
    reference=_nested,
    mistakes=[
        (
            "You choose by the score on the test fold itself. Choose within the other folds.",
            partial(_nested, judged_on="test"),
        ),
        (
            "You choose once, from all the folds, so the test fold has a say. Choose afresh without it.",
            partial(_nested, judged_on="all"),
        ),
        (
            "The inner cross-validation trains on the test fold. Remove its rows before you begin.",
            partial(_nested, judged_on="others, with test in training"),
        ),
        (
            "You choose by the score on the training examples. Use out-of-fold predictions.",
            partial(_nested, judged_on="training"),
        ),
        (
            "You choose the lowest score. A higher score is better.",
            lambda m, x, y, folds, score: _nested(m, x, y, folds, lambda *pair: -score(*pair)),
        ),
        (
            "Where models tie, choose the earliest in the list.",
            lambda models, *rest: _nested(models[::-1], *rest),
        ),
        (
            "The arguments of score are swapped. The truth comes first.",
            with_argument(_nested, "score", lambda score: lambda truth, said: score(said, truth)),
        ),
        (
            "Judge the models by the score that is given, and not by accuracy.",
            lambda m, x, y, folds, _: _nested(m, x, y, folds, share_right),
        ),
    ],
)
