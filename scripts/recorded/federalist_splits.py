"""Lesson 4's experiments, repeated on ten shuffles of the folds."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.feature_selection import VarianceThreshold
from sklearn.metrics import f1_score, recall_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from helpers.bootstrap import bootstrap_interval
from helpers.datasets import federalist_blocks
from scripts.lesson_code import definitions
from scripts.recorded import record

LESSON = definitions(4)
NAMES = ["Hamilton", "Jay", "Madison"]
THRESHOLDS = np.arange(1, 100) / 100
Array = NDArray[Any]


def scores(features: csr_array, truth: Array, fold: Array, **settings: Any) -> dict[str, float]:
    guess = cross_val_predict(LESSON.logistic(**settings), features, truth, cv=PredefinedSplit(fold))
    recalls = recall_score(truth, guess, average=None)
    return {
        "accuracy": np.mean(guess == truth),
        "macro F1": f1_score(truth, guess, average="macro"),
        **{f"recall, {name}": recall for name, recall in zip(NAMES, recalls, strict=True)},
    }


def costs(is_madison: Array, score: Array) -> Array:
    """At each threshold, when a false negative costs ten false positives."""
    flagged = score >= THRESHOLDS[:, None]
    return np.asarray((flagged & ~is_madison).sum(axis=1) + 10 * (~flagged & is_madison).sum(axis=1))


def lead_and_intervals(gain: Array, essay: Array) -> dict[str, float]:
    """`gain` is 1 for a block that only logistic regression gets right, and -1 if only Naive Bayes does."""
    by_essay = pd.Series(gain).groupby(essay)
    gains, sizes = by_essay.sum().to_numpy(), by_essay.size().to_numpy()
    blocks = bootstrap_interval(lambda drawn: float(gain[drawn].mean()), len(gain))
    essays = bootstrap_interval(lambda drawn: float(gains[drawn].sum() / sizes[drawn].sum()), len(gains))
    names = ["lead", "low, by block", "high, by block", "low, by essay", "high, by essay"]
    return dict(zip(names, [gain.mean(), *blocks, *essays], strict=True))


def tuned(features: csr_array, truth: Array, fold: Array, essay: Array) -> dict[str, float]:
    """Each fold is the test set in turn. The next one chooses the threshold and the hyperparameters."""
    rounds = []
    right = {name: np.zeros(len(truth), dtype=int) for name in ("logistic", "Naive Bayes")}
    for turn in range(5):
        test, dev = fold == turn, fold == (turn + 1) % 5
        train = ~test & ~dev
        candidates = {
            "logistic": [LESSON.logistic(C=C) for C in (0.01, 0.1, 1, 10)],
            "Naive Bayes": [
                make_pipeline(VarianceThreshold(), MultinomialNB(alpha=alpha))
                for alpha in (0.03, 0.1, 0.3, 1)
            ],
        }
        for name, models in candidates.items():
            on_dev = [m.fit(features[train], truth[train]).score(features[dev], truth[dev]) for m in models]
            right[name][test] = models[np.argmax(on_dev)].predict(features[test]) == truth[test]
        score = candidates["logistic"][2].predict_proba(features)[:, NAMES.index("Madison")]
        on_dev_set, on_test_set = (costs(truth[rows] == "Madison", score[rows]) for rows in (dev, test))
        result = {"cost at 0.5": on_test_set[THRESHOLDS == 0.5].item()}
        result["cost, chosen on dev"] = on_test_set[on_dev_set.argmin()]
        result["cost, chosen on test"] = on_test_set.min()
        rounds.append(result)
    totals = {str(name): total for name, total in pd.DataFrame(rounds).sum().items()}
    return totals | lead_and_intervals(right["logistic"] - right["Naive Bayes"], essay)


def runs() -> Iterator[dict[str, object]]:
    counts, author = federalist_blocks()
    known = author.isin(NAMES)
    features, author = csr_array(counts[known].to_numpy(dtype=float)), author[known]
    truth, essay = author.to_numpy(dtype=str), author.index.get_level_values("essay")
    essay_author = author.groupby("essay").first()
    for seed in range(10):
        by_essay = LESSON.assign_folds(essay_author, seed).loc[essay].to_numpy()
        by_block = LESSON.assign_folds(author, seed).loc[author.index].to_numpy()
        yield {"run": "single blocks", "seed": seed, **scores(features, truth, by_block)}
        plain = scores(features, truth, by_essay) | tuned(features, truth, by_essay, essay.to_numpy())
        yield {"run": "whole essays", "seed": seed, **plain}
        weighted = scores(features, truth, by_essay, class_weight="balanced")
        yield {"run": "class weights", "seed": seed, **weighted}
    by_author = essay_author.groupby(essay_author)
    place, size = by_author.cumcount(), by_author.transform("size")
    for name, fold in {"round-robin": place % 5, "consecutive essays": 5 * place // size}.items():
        yield {"run": name, "seed": 0, **scores(features, truth, fold.loc[essay].to_numpy())}


if __name__ == "__main__":
    record("federalist_splits", runs())
