"""Lesson 20 on its sample, for twenty seeds of the split: equal tuning, a threshold, and the test set."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import Pipeline, make_pipeline

from helpers import files
from helpers.paths import DATA
from helpers.text import tokenize
from scripts.lesson_code import definitions
from scripts.recorded import record

LESSON = definitions(20)
CANDIDATES = {
    "Naive Bayes": [make_pipeline(MultinomialNB(alpha=alpha)) for alpha in (0.1, 0.3, 1)],
    "logistic regression": [
        make_pipeline(TfidfTransformer(), LogisticRegression(C=C, solver="newton-cg", tol=1e-6))
        for C in (1, 10, 100)
    ],
}
THRESHOLDS = np.arange(101) / 100


def probabilities(model: Pipeline, train: pd.DataFrame, held: pd.DataFrame) -> pd.DataFrame:
    fitted = make_pipeline(CountVectorizer(analyzer=tokenize), model).fit(train["text"], train["label"])
    return pd.DataFrame(fitted.predict_proba(held["text"]).round(9), held.index, fitted.classes_)


def cross_validated(model: Pipeline, work: pd.DataFrame) -> pd.DataFrame:
    parts = [probabilities(model, work.drop(held.index), held) for _, held in work.groupby("fold")]
    return pd.concat(parts).loc[work.index]


def macro_f1(rows: pd.DataFrame, table: pd.DataFrame) -> float:
    return float(f1_score(rows["label"], table.idxmax(axis="columns"), average="macro"))


def cost(rows: pd.DataFrame, table: pd.DataFrame, threshold: float) -> int:
    is_repair, flagged = rows["label"].to_numpy() == "repair", table["repair"].to_numpy() >= threshold
    return int((flagged & ~is_repair).sum() + 5 * (~flagged & is_repair).sum())


def run(work: pd.DataFrame, test: pd.DataFrame) -> dict[str, float]:
    tuned = {}
    for name, models in CANDIDATES.items():
        tried = [(model, cross_validated(model, work)) for model in models]
        tuned[name] = max(tried, key=lambda pair: macro_f1(work, pair[1]))
    scores = {name: macro_f1(work, table) for name, (_, table) in tuned.items()}
    model, table = tuned[max(scores, key=lambda name: scores[name])]
    costs = np.array([cost(work, table, threshold) for threshold in THRESHOLDS])
    cheapest = THRESHOLDS[costs == costs.min()]
    on_test = probabilities(model, work, test)
    return scores | {
        "test macro F1": macro_f1(test, on_test),
        "test cost at 0.5": cost(test, on_test, 0.5),
        "test cost as tuned": cost(test, on_test, cheapest[len(cheapest) // 2]),
    }


def runs() -> Iterator[dict[str, object]]:
    documents = files.read_documents(DATA / "samples" / "bike_hire_messages.csv")
    labelled = documents.assign(group=files.duplicate_groups(documents["text"])).dropna(subset="label")
    for seed in range(20):
        rows = labelled.assign(fold=LESSON.assign_folds(labelled, seed=seed))
        yield {"seed": seed, **run(rows[rows["fold"] != 0], rows[rows["fold"] == 0])}


if __name__ == "__main__":
    record("bike_hire_splits", runs())
