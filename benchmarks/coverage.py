"""Print how often a study's interval holds the score on later text, for docs/training.md.

Usage: python -m benchmarks.coverage documents|tags [FILE ...]
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score

from benchmarks.real_documents import real_sets
from benchmarks.timing import print_row
from helpers import files, studies
from helpers.datasets import corpora
from helpers.studies.scores import Tested

ROWS, N_DRAWS, LATER_ROWS = (150, 600), 10, 2000
SENTENCES, N_STRETCHES, LATER_SENTENCES = 500, 7, 1000
Trial = tuple[str, Tested, float]  # the set, the study's score, and the later one


def on_documents(paths: list[str]) -> Iterator[Trial]:
    """Rows drawn at random, and then the saved model on other rows. Long texts are left out, to save time."""
    for _, rows in real_sets(paths):
        if len(rows) < 3 * max(ROWS) or rows["text"].str.len().mean() > 300:
            continue
        for size, seed in ((size, seed) for size in ROWS for seed in range(N_DRAWS)):
            shuffled = rows[["text", "label"]].sample(frac=1, random_state=seed)
            own = shuffled[:size].groupby("label").filter(lambda each: len(each) >= 3)
            later = shuffled[size:][shuffled[size:]["label"].isin(own["label"])][:LATER_ROWS]
            with TemporaryDirectory() as folder:
                study = studies.study_documents(
                    files.read_table(files.write_documents(own, Path(folder, "a.jsonl")))
                )
            guesses = study.classifier.predict(later["text"])
            yield f"{size} rows", study.score, f1_score(later["label"], guesses, average="macro")


def on_tags(paths: list[str]) -> Iterator[Trial]:
    """A stretch of the file, and then the saved tagger on the sentences that follow it."""
    sets = {"Spanish names": corpora.conll2002().train, "English chunks": corpora.conll2000().train}
    sets |= {Path(path).name: files.read_tagged_with_summary(path, skip_untagged=True)[0] for path in paths}
    for name, sentences in sets.items():
        summary: Any = SimpleNamespace(file=name)
        starts = (np.arange(N_STRETCHES) + 0.5) / N_STRETCHES * (len(sentences) - SENTENCES - LATER_SENTENCES)
        for start in starts.astype(int):
            study = studies.study_tags(studies.split_tagged(sentences[start : start + SENTENCES], summary))
            later = sentences[start + SENTENCES :][:LATER_SENTENCES]
            yield name, study.score, study.scored(later, study.tag(later)).f1


def main(kind: str, *paths: str) -> None:
    trials = {"documents": on_documents, "tags": on_tags}[kind](list(paths))
    rows = [
        (
            name,
            tested.low <= later <= tested.high,
            later < tested.low,
            tested.high - tested.low,
            later - tested.score,
        )
        for name, tested, later in trials
        if not tested.too_few
    ]
    print_row("Set", "Studies", "Held", "Later score below it", "Mean width", "Later, minus the stated score")
    print_row(*["---"] * 6)
    for name, each in pd.DataFrame(rows).groupby(0, sort=False):
        held, below = each[[1, 2]].sum()
        print_row(
            str(name),
            str(len(each)),
            str(held),
            str(below),
            f"{each[3].mean():.2f}",
            f"{each[4].mean():+.3f}",
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
