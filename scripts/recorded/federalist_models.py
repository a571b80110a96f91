"""Lesson 3's comparison of three models, and its test of a shortcut, on ten shuffles of the essays."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import log_loss
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from helpers.datasets import federalist_blocks
from scripts.recorded import record
from scripts.recorded.federalist_splits import LESSON, Array

STRENGTHS = [0.000001, 0.00001, 0.0001, 0.001, 0.01, 0.1, 1]
PSEUDOCOUNTS = [0.003, 0.01, 0.03, 0.1, 0.3, 1, 3]
TEST_FOLD = 4


def cross_validate(model: Any, counts: csr_array, labels: Array, fold: Array) -> Array:
    """The mean accuracy and the mean loss over the four folds that are not the test set.

    The lesson's own cannot serve: its loss is infinite for the surest of these models.
    """
    results = []
    for turn in range(4):
        held_out, rest = fold == turn, (fold != turn) & (fold != TEST_FOLD)
        features = counts[:, counts[rest].sum(axis=0) > 0]  # an empty column misleads Naive Bayes
        model.fit(features[rest], labels[rest])
        loss = log_loss(labels[held_out], model.predict_proba(features[held_out]))
        results.append([model.score(features[held_out], labels[held_out]), loss])
    return np.asarray(np.mean(results, axis=0))


def runs() -> Iterator[dict[str, object]]:
    blocks, author = federalist_blocks()
    known = author.isin(["Hamilton", "Madison"])
    counts, author = csr_array(blocks[known].to_numpy(dtype=float)), author[known]
    labels, essay = np.where(author == "Hamilton", 1, 0), author.index.get_level_values("essay")
    extra_words = 3 * blocks.columns.isin(["congress", "powers"])
    for seed in range(10):
        fold = LESSON.assign_folds(author.groupby("essay").first(), seed).loc[essay].to_numpy()
        test, n_train = fold == TEST_FOLD, (fold < 3).sum()
        values_of_c = [1 / (2 * n_train * strength) for strength in STRENGTHS]
        candidates = {
            "counts": [LESSON.logistic(C=C) for C in values_of_c],
            "TF-IDF": [make_pipeline(TfidfTransformer(), LESSON.logistic(C=C)) for C in values_of_c],
            "Naive Bayes": [MultinomialNB(alpha=alpha) for alpha in PSEUDOCOUNTS],
        }
        row: dict[str, object] = {"seed": seed}
        losses = {}
        for name, models in candidates.items():
            accuracies, losses[name] = np.transpose([cross_validate(m, counts, labels, fold) for m in models])
            row |= {f"accuracy, {name}": accuracies.max(), f"loss, {name}": losses[name].min()}
        strength = STRENGTHS[losses["counts"].argmin()]
        final = LESSON.logistic(C=1 / (2 * (~test).sum() * strength)).fit(counts[~test], labels[~test])
        his_blocks = counts[test & (labels == 1)].toarray()
        yield row | {
            "test accuracy": final.score(counts[test], labels[test]),
            "baseline": labels[test].mean(),
            "as written": (final.predict(his_blocks) == 0).sum(),
            "new subject": (final.predict(his_blocks + extra_words) == 0).sum(),
        }


if __name__ == "__main__":
    record("federalist_models", runs())
