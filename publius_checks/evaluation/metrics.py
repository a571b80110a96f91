"""Tasks of the evaluation lab: confusion matrices, F1, and the ROC curve with its area."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from helpers.course.judging.tasks import Case, Task

Array = NDArray[Any]
TRANSPOSED = "Rows and columns are swapped. The row is the true class, and the column is the predicted one."


def confusion(truth: Array, predicted: Array, n_classes: int) -> Array:
    indicators = np.eye(n_classes, dtype=int)
    return indicators[np.asarray(truth, dtype=int)].T @ indicators[np.asarray(predicted, dtype=int)]


def _label_cases(rng: np.random.Generator) -> Iterator[Case]:
    nothing = np.zeros(0, dtype=int)
    yield Case("There are no examples at all.", truth=nothing, predicted=nothing, n_classes=2)
    for n_examples, n_classes in [*product([2, 3, 5, 9, 14], [2, 3]), (3, 1), (40, 4), (700, 2)]:
        truth, predicted = rng.integers(n_classes, size=(2, n_examples))
        yield Case(truth=truth, predicted=predicted, n_classes=n_classes)
    for absent, present in enumerate([[1, 2], [0, 2], [0, 1]]):
        truth, predicted = rng.choice(present, (2, 6))
        yield Case(f"Class {absent} never occurs here.", truth=truth, predicted=predicted, n_classes=3)


def _only_present(truth: Array, predicted: Array, n_classes: int) -> Array:
    present = np.union1d(truth, predicted)
    return confusion(truth, predicted, n_classes)[np.ix_(present, present)]


CONFUSION_MATRIX = Task(
    name="confusion_matrix",
    cases=_label_cases,
    reference=confusion,
    mistakes=[
        (TRANSPOSED, lambda *given: confusion(*given).T),
        (
            "No cell goes above 1. With arrays as indices, += counts a repeated pair only once: use a loop.",
            lambda *given: np.minimum(confusion(*given), 1),
        ),
        ("A class that never occurs still has its row and its column.", _only_present),
        ("Return the counts, and not shares.", lambda truth, *rest: confusion(truth, *rest) / len(truth)),
    ],
)


def _ratio(part: Any, whole: Any) -> Any:
    return part / np.where(whole == 0, 1, whole)


def _harmonic(precision: Any, recall: Any) -> Any:
    return _ratio(2 * precision * recall, precision + recall)


def _margins(matrix: Array, classes: Sequence[int]) -> Array:
    """For each class, how often it was right, predicted and true."""
    matrix = np.asarray(matrix)
    return np.array([matrix.diagonal(), matrix.sum(axis=0), matrix.sum(axis=1)])[:, list(classes)]


def _f1(right: Any, predicted: Any, true: Any) -> Any:
    return _harmonic(_ratio(right, predicted), _ratio(right, true))


def averaged_f1(matrix: Array, classes: Sequence[int]) -> tuple[float, float]:
    margins = _margins(matrix, classes)
    return float(_f1(*margins.sum(axis=1))), float(_f1(*margins).mean())


def _matrix_cases(rng: np.random.Generator) -> Iterator[Case]:
    for n_classes in [2, 2, 2, 3, 3, 3, 4, 6]:
        matrix = rng.integers(1, 9, (n_classes, n_classes))
        yield Case(matrix=matrix, classes=list(range(n_classes)))
        some = rng.permutation(n_classes)[1:].tolist()
        yield Case("Only some of the classes are to be scored.", matrix=matrix, classes=some)
    for absent in range(3):
        matrix, kept = rng.integers(1, 9, (3, 3)), np.arange(3) != absent
        yield Case(f"Class {absent} is never predicted.", matrix=matrix * kept, classes=[0, 1, 2])
        yield Case(f"Class {absent} is never true.", matrix=matrix * kept[:, None], classes=[0, 1, 2])
        for classes in [0, 1, 2], [absent]:
            about = f"Class {absent} is neither true nor predicted, so its F1 is 0."
            yield Case(about, matrix=matrix * kept * kept[:, None], classes=classes)
    yield Case("There is only one example.", matrix=np.diag([0, 1, 0]), classes=[0, 1, 2])


def _with_macro(macro: Any) -> Any:
    return lambda *given: (averaged_f1(*given)[0], macro(*_margins(*given)))


F1_SCORES = Task(
    name="f1_scores",
    points=2,
    cases=_matrix_cases,
    reference=averaged_f1,
    mistakes=[
        ("The two are swapped. Return micro F1 first.", lambda *given: averaged_f1(*given)[::-1]),
        (
            "You score every class. Score only those in `classes`.",
            lambda matrix, _: averaged_f1(matrix, range(len(matrix))),
        ),
        (
            "Your micro F1 is the accuracy. The two agree only when every class is scored.",
            lambda matrix, classes: (matrix.trace() / matrix.sum(), averaged_f1(matrix, classes)[1]),
        ),
        (
            "Keep the whole matrix. Confusing a scored class with one that is left out is still an error.",
            lambda matrix, classes: averaged_f1(matrix[np.ix_(classes, classes)], range(len(classes))),
        ),
        (
            "That is the F1 of the mean precision and the mean recall. Find each class's F1 first.",
            _with_macro(lambda tp, said, true: _harmonic(_ratio(tp, said).mean(), _ratio(tp, true).mean())),
        ),
        (
            "Your macro F1 is weighted by the sizes of the classes. Take the plain mean.",
            _with_macro(lambda tp, said, true: _ratio(_f1(tp, said, true) @ true, true.sum())),
        ),
        (
            "A class that never occurs has an F1 of 0, and still counts in the mean.",
            _with_macro(lambda tp, said, true: _ratio(_f1(tp, said, true).sum(), np.sum(said + true > 0))),
        ),
    ],
)


def _score_cases(rng: np.random.Generator) -> Iterator[Case]:
    def labels(n_examples: int) -> Array:
        return rng.permutation(np.arange(n_examples) < rng.integers(1, n_examples))

    for n_examples in [2, 3, 3, 4, 5, 6, 9]:
        yield Case(positive=labels(n_examples), scores=rng.choice(11, n_examples, replace=False) / 10)
    for n_examples in [4, 5, 5, 6, 8, 12, 20]:
        scores = rng.integers(1, 4, n_examples) / 4
        yield Case("Some of these scores are tied.", positive=labels(n_examples), scores=scores)
    for place in 0, 2:
        yield Case("All these scores are tied.", positive=np.arange(3) == place, scores=np.full(3, 0.5))
    about = "Scores need not be probabilities."
    yield Case(about, positive=labels(7), scores=rng.choice(9, 7, replace=False) * 500.0 - 2000)
    about = "These scores differ only in the twelfth decimal place, so they are not tied."
    yield Case(about, positive=np.arange(8) < 3, scores=1 - np.arange(8) * 1e-12)
    positive = labels(150)
    yield Case(positive=positive, scores=(rng.normal(size=150) + positive).round(1))


def _roc(positive: Array, scores: Array) -> tuple[Array, Array]:
    _, place = np.unique(-np.asarray(scores), return_inverse=True)
    positive = np.asarray(positive, dtype=bool)
    negatives, positives = (np.bincount(place + 1, side).cumsum() for side in (~positive, positive))
    return negatives / negatives[-1], positives / positives[-1]


def _untied(scores: Array, direction: int) -> Array:
    """Ranks, with each tie broken by position."""
    return np.lexsort((direction * np.arange(len(scores)), scores)).argsort()


def _false_share_of_flagged(positive: Array, scores: Array) -> tuple[Array, Array]:
    fpr, tpr = _roc(positive, scores)
    false, true = fpr * np.sum(~positive), tpr * np.sum(positive)
    return _ratio(false, false + true), tpr


ROC_CURVE = Task(
    name="roc_curve",
    points=3,
    cases=_score_cases,
    reference=_roc,
    mistakes=[
        ("The two are swapped. Return the false positive rates first.", lambda *given: _roc(*given)[::-1]),
        ("The first point, (0, 0), is missing.", lambda *given: np.array(_roc(*given))[:, 1:]),
        (
            "Your curve runs backwards. Begin with the highest threshold.",
            lambda *given: np.array(_roc(*given))[:, ::-1],
        ),
        (
            "A score that equals the threshold is flagged too, so compare with >=.",
            lambda *given: [[0, *rates[:-1]] for rates in _roc(*given)],
        ),
        (
            "The false positive rate is a share of all the negative examples, and not of those flagged.",
            _false_share_of_flagged,
        ),
        *(
            (
                "No threshold can separate tied scores, so they give one point between them.",
                lambda positive, scores, way=way: _roc(positive, _untied(scores, way)),
            )
            for way in (1, -1)
        ),
    ],
)


def _area_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield from _score_cases(rng)
    positive = rng.permutation(12_000) < 5_000
    scores = (rng.normal(size=12_000) + positive).round(1)
    yield Case("There are 12,000 examples, with many ties.", positive=positive, scores=scores)


def pairs_won(positive: Array, scores: Array, tie: float = 0.5) -> float:
    """The share of pairs in which the positive example outscores the negative one."""
    positive, scores = np.asarray(positive, dtype=bool), np.asarray(scores)
    negatives = np.sort(scores[~positive])
    below = np.searchsorted(negatives, scores[positive], "left")
    up_to = np.searchsorted(negatives, scores[positive], "right")
    return float(np.mean(below + tie * (up_to - below)) / len(negatives))


ROC_AREA = Task(
    name="roc_area",
    points=2,
    cases=_area_cases,
    reference=pairs_won,
    mistakes=[
        (
            "That is the area above the curve. Are the two rates swapped?",
            lambda *given: 1 - pairs_won(*given),
        ),
        (
            "A tie counts as a loss in yours. It counts half: use the mean of a strip's two heights.",
            partial(pairs_won, tie=0),
        ),
        (
            "A tie counts as a win in yours. It counts half: use the mean of a strip's two heights.",
            partial(pairs_won, tie=1),
        ),
        (
            "Your area is twice too large. Halve the sum of the two heights.",
            lambda *given: 2 * pairs_won(*given),
        ),
        (
            "An area below a half is possible. Report it as it is.",
            lambda *given: max(pairs_won(*given), 1 - pairs_won(*given)),
        ),
    ],
)
