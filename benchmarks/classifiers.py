"""Print `train_classifier` beside five lines of scikit-learn and fastText, for docs/training.md.

Usage: python -m benchmarks.classifiers [--rows N] [--splits N] [FILE ...]
fastText is left out unless it is installed.
"""

import argparse
import time
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.pipeline import make_pipeline
from threadpoolctl import threadpool_limits

from benchmarks.real_documents import real_sets
from benchmarks.timing import print_row
from helpers.classifier import train_classifier
from helpers.text import normalize, typed_tokens

Predict = Callable[[list[str]], Any]
FASTTEXT = {"epoch": 50, "lr": 0.5}  # the best of four settings, on the sets on which ours was chosen


def five_lines(train: pd.DataFrame) -> Predict:
    counter = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True)
    model = make_pipeline(counter, LogisticRegression(C=10, class_weight="balanced"))
    return model.fit(train["text"], train["label"]).predict


def ours(train: pd.DataFrame) -> Predict:
    return train_classifier(train["text"], train["label"]).predict


def fast_text(train: pd.DataFrame) -> Predict:
    import fasttext

    def spaced(text: str) -> str:
        return " ".join(typed_tokens(normalize(text)))

    with TemporaryDirectory() as folder:
        lines = (
            f"__label__{label} {spaced(text)}\n"
            for text, label in zip(train["text"], train["label"], strict=True)
        )
        (path := Path(folder, "train.txt")).write_text("".join(lines), encoding="utf-8")
        # With fewer than ten threads, it leaves part of its matrix unset.
        model = fasttext.train_supervised(str(path), thread=12, verbose=0, dim=50, bucket=200_000, **FASTTEXT)
    return lambda texts: [
        each[0].removeprefix("__label__") for each in model.predict(list(map(spaced, texts)))[0]
    ]


def measured(
    rival: Callable[[pd.DataFrame], Predict], rows: pd.DataFrame, most: int, seed: int
) -> tuple[float, float]:
    """Macro F1 on up to 2,000 other rows, and the CPU seconds of training."""
    shuffled, n_test = rows.sample(frac=1, random_state=seed), min(2000, len(rows) // 4)
    test, began = shuffled[:n_test], time.process_time()
    predict = rival(shuffled[n_test:][:most])
    seconds = time.process_time() - began
    return f1_score(test["label"], predict(test["text"].tolist()), average="macro"), seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*")
    parser.add_argument("--rows", type=int, default=1500)
    parser.add_argument("--splits", type=int, default=3)
    given = parser.parse_args()
    rivals = [ours, five_lines, *([fast_text] if find_spec("fasttext") else [])]
    print_row(
        "Set",
        "Classes",
        "Ours",
        "Five lines",
        "fastText",
        "Ours ahead by",
        "CPU time, against the five lines",
    )
    print_row(*["---"] * 7)
    leads = []
    for name, rows in real_sets(given.files):
        runs = [[measured(each, rows, given.rows, seed) for each in rivals] for seed in range(given.splits)]
        scores, seconds = np.mean(runs, axis=0).T
        leads.append(scores[0] - scores[1])
        shown = [*(f"{score:.3f}" for score in scores), ""][:3]
        print_row(
            name, str(rows["label"].nunique()), *shown, f"{leads[-1]:+.3f}", f"{seconds[0] / seconds[1]:.1f}×"
        )
    print_row("mean", *[""] * 4, f"{np.mean(leads):+.3f}", "")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
