"""Lesson 7's comparisons on film reviews, repeated with equal tuning and on other folds.

Where a model is tuned, a dev set chooses from the same five values: the pseudocount for Naive Bayes,
and C for the other two.
"""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from helpers.datasets import corpora
from scripts.lesson_code import definitions
from scripts.recorded import record

LESSON = definitions(7, only=["presence"])
GRID = [1, 0.3, 3, 0.1, 10]  # a tie goes to the value nearest the default
MODELS = ["Naive Bayes", "logistic", "combined"]
Array = NDArray[Any]
Rows = Iterator[dict[str, object]]


def labels(corpus: pd.DataFrame) -> Array:
    return np.where(corpus["label"] == "pos", 1, 0)


def fit(model: str, setting: float, table: sparse.csr_array, y: Array) -> tuple[Array, float]:
    """Weights and a bias. Every split is balanced, so the bias of Naive Bayes is 0."""
    pseudocount = setting if model == "Naive Bayes" else 1
    positive, negative = y @ table + pseudocount, (1 - y) @ table + pseudocount
    ratios = np.log(positive / positive.sum()) - np.log(negative / negative.sum())
    if model == "Naive Bayes":
        return ratios, 0
    scale = ratios if model == "combined" else np.ones(len(ratios))
    scaled = table.copy()
    scaled.data *= scale[scaled.indices]
    regression = LogisticRegression(C=setting, solver="liblinear", dual=True, tol=0.01, max_iter=1000)
    regression.set_params(random_state=0).fit(scaled, y)
    return regression.coef_[0] * scale, regression.intercept_[0]


def accuracies(
    model: str, settings: list[float], table: sparse.csr_array, y: Array, train: Array, test: Array
) -> list[float]:
    training = table[train]
    seen = training.sum(axis=0) > 0
    training, held_out = training[:, seen], table[test][:, seen]
    fits = (fit(model, setting, training, y[train]) for setting in settings)
    return [100 * np.mean(((held_out @ weights + bias).round(9) > 0) == y[test]) for weights, bias in fits]


def best_setting(model: str, table: sparse.csr_array, y: Array, train: Array, dev: Array) -> float:
    return GRID[np.argmax(accuracies(model, GRID, table, y, train, dev))]


def shuffled(y: Array, rng: np.random.Generator) -> Array:
    """The rows in a random order, with the two classes in turn."""
    return np.column_stack([rng.permutation(np.flatnonzero(y == c)) for c in [0, 1]]).ravel()


def curves(name: str, corpus: pd.DataFrame, sizes: list[int], n_held: int) -> Rows:
    """The lesson's twenty shuffles. The last rows of each, which no size reaches, are the dev set."""
    table, y = LESSON.presence(corpus["text"])[0], labels(corpus)
    rng = np.random.default_rng(0)
    for run in range(20):
        test, rest, dev = np.split(shuffled(y, rng), [n_held, len(y) - n_held])
        for size, model in product(sizes, MODELS[:2]):
            setting = best_setting(model, table, y, rest[:size], dev)
            [accuracy] = accuracies(model, [setting], table, y, rest[:size], test)
            row = {"experiment": name, "features": "words", "run": run, "examples": size}
            yield row | {"model": model, "setting": setting, "accuracy": accuracy}


def tuned_folds(tables: dict[str, sparse.csr_array], y: Array, fold: Array) -> Rows:
    """The fold after the test fold is the dev set. The chosen value is then trained on all nine."""
    for features, model, run in product(tables, MODELS, range(1, 11)):
        test, dev = fold == run, fold == run % 10 + 1
        setting = best_setting(model, tables[features], y, ~test & ~dev, dev)
        [accuracy] = accuracies(model, [setting], tables[features], y, ~test, test)
        row = {"experiment": "tuned folds", "features": features, "run": run, "examples": (~test).sum()}
        yield row | {"model": model, "setting": setting, "accuracy": accuracy}


def other_folds(table: sparse.csr_array, y: Array) -> Rows:
    """Five new divisions into ten folds, at the default settings. A row is the mean of ten folds."""
    for run, model in product(range(5), MODELS):
        order = shuffled(y, np.random.default_rng(run))
        parts = np.split(order, 10)
        scores = [accuracies(model, [1], table, y, np.setdiff1d(order, test), test) for test in parts]
        row = {"experiment": "other folds", "features": "+ bigrams", "run": run}
        yield row | {
            "examples": len(y) - len(parts[0]),
            "model": model,
            "setting": 1,
            "accuracy": np.mean(scores),
        }


def runs() -> Rows:
    reviews = corpora.movie_reviews()
    yield from curves("reviews", reviews, [50, 200, 1200], 400)
    yield from curves("sentences", corpora.sentence_polarity(), [300, 1000, 7000], 1600)
    tables = {
        name: LESSON.presence(reviews["text"], longest)[0]
        for name, longest in [("words", 1), ("+ bigrams", 2)]
    }
    yield from tuned_folds(tables, labels(reviews), reviews["fold"].to_numpy())
    yield from other_folds(tables["+ bigrams"], labels(reviews))


if __name__ == "__main__":
    record("tuned_polarity", runs())
