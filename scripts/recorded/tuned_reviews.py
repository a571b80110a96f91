"""Lesson 5's nine pipelines, equally tuned. A row for each review, with 1 where a pipeline got it right.

This is nested cross-validation: for each test fold, a grid search on the other nine chooses the
classifier's hyperparameter from three values.
"""

from collections.abc import Iterator
from itertools import product

import numpy as np
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import Binarizer
from sklearn.svm import LinearSVC

from helpers.datasets import corpora
from scripts.recorded import record

FEATURES = {"counts": "passthrough", "presence": Binarizer(), "TF-IDF": TfidfTransformer()}
CLASSIFIERS = {
    "Naive Bayes": MultinomialNB(),
    "logistic": LogisticRegression(solver="newton-cg", tol=1e-5),
    "SVM": LinearSVC(loss="hinge", tol=0.01, max_iter=10_000, random_state=0),
}
# TF-IDF's features are smaller, so they need smaller pseudocounts and weaker penalties.
UNSCALED = {"Naive Bayes": [1, 3, 10], "logistic": [0.01, 0.1, 1], "SVM": [0.001, 0.01, 0.1]}
SCALED = {"Naive Bayes": [0.1, 0.3, 1], "logistic": [10, 100, 1000], "SVM": [1, 3, 10]}


def grid_search(kind: str, name: str) -> GridSearchCV:
    pipeline = Pipeline([("features", FEATURES[kind]), ("classifier", CLASSIFIERS[name])])
    hyperparameter = "classifier__alpha" if name == "Naive Bayes" else "classifier__C"
    values = (SCALED if kind == "TF-IDF" else UNSCALED)[name]
    return GridSearchCV(pipeline, {hyperparameter: values}, cv=3)


def runs() -> Iterator[dict[str, object]]:
    reviews = corpora.movie_reviews()
    y = (reviews["label"] == "pos").to_numpy(dtype=int)
    folds = reviews["fold"].to_numpy()
    counts = csr_array(CountVectorizer(analyzer=str.split, dtype=float).fit_transform(reviews["text"]))
    right = {}
    for kind, name in product(FEATURES, CLASSIFIERS):
        marks, chosen = np.zeros(len(y), dtype=int), []
        for fold in range(1, 11):
            test = folds == fold
            table = counts[:, counts[~test].sum(axis=0) > 0]
            search = grid_search(kind, name).fit(table[~test], y[~test])
            marks[test] = search.predict(table[test]) == y[test]
            chosen += search.best_params_.values()
        right[f"{name} on {kind}"] = marks
        print(f"{name} on {kind}: {marks.mean():.2%}, choosing {chosen}", flush=True)
    for row, fold in enumerate(folds):
        yield {"fold": fold, **{pipeline: column[row] for pipeline, column in right.items()}}


if __name__ == "__main__":
    record("tuned_reviews", runs())
