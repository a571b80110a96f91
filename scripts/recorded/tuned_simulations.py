"""Lesson 7's simulated learning curves, with each model's hyperparameter chosen on a dev set."""

from collections.abc import Iterator
from itertools import product

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import BernoulliNB

from scripts.recorded import record
from scripts.recorded.tuned_polarity import shuffled

GRID = [1, 0.1, 10, 0.01, 100]  # a tie goes to the value nearest the default
COPIES = {"independent": 1, "4 copies": 4, "10 copies": 10}
SIZES = [10, 30, 100, 300, 1000, 3000]


def model(name: str, setting: float) -> BernoulliNB | LogisticRegression:
    if name == "Naive Bayes":
        return BernoulliNB(alpha=setting, binarize=None)
    return LogisticRegression(C=setting, solver="newton-cholesky")


def runs() -> Iterator[dict[str, object]]:
    y = np.arange(10_000) % 2
    for experiment, copies in COPIES.items():
        chance = np.where(y == 1, 0.6, 0.4)
        table = (np.random.default_rng(0).random((len(y), 50)) < chance[:, None]).astype(float)
        table[:, :copies] = table[:, [0]]
        rng = np.random.default_rng(0)
        for run in range(20):
            # The lesson's shuffles. The last rows, which no size reaches, are the dev set.
            test, rest, dev = np.split(shuffled(y, rng), [2000, 8000])
            for size, name in product(SIZES, ["Naive Bayes", "logistic"]):
                fits = [model(name, setting).fit(table[rest[:size]], y[rest[:size]]) for setting in GRID]
                best = np.argmax([np.mean(fit.predict(table[dev]) == y[dev]) for fit in fits])
                accuracy = 100 * np.mean(fits[best].predict(table[test]) == y[test])
                row = {"experiment": experiment, "run": run, "examples": size, "model": name}
                yield row | {"setting": GRID[best], "accuracy": accuracy}


if __name__ == "__main__":
    record("tuned_simulations", runs())
