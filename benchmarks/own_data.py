"""Print the cost of training and predicting through the function, the command and the lesson.

For docs/training.md. Usage: python -m benchmarks.own_data documents|tags
"""

import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.lessons import run_lesson, watched
from benchmarks.timing import print_row
from helpers.classifier import train_classifier
from helpers.datasets import corpora
from helpers.files import write_documents, write_tagged
from helpers.tagger import train_tagger

WORDS = 50_000
DOCUMENTS = [(1_000, 25, 10), (10_000, 25, 10), (1_000, 250, 10), (1_000, 25, 100)]  # rows, words, classes
SENTENCES = [300, 3_000]
HEADINGS = ["Function: train", "predict", "Command: train", "predict", "Lesson"]


def documents(count: int, length: int, n_classes: int) -> pd.DataFrame:
    """Words of Zipf's frequencies, of which a tenth depend on the class."""
    rng = np.random.default_rng(0)
    letters = list("abcdeèfghilmnoprstuv")
    words = np.array(["".join(rng.choice(letters, rng.integers(2, 10))) for _ in range(WORDS)])
    zipf, labels = 1 / np.arange(1, WORDS + 1), np.arange(count) % n_classes
    ranks = rng.choice(WORDS, (count, length), p=zipf / zipf.sum())
    ranks += (rng.random(ranks.shape) < 0.1) * 400 * (1 + labels[:, None])
    texts = [" ".join(row) for row in words[ranks % WORDS]]
    return pd.DataFrame({"text": texts, "label": [f"class {label}" for label in labels]})


def functions(train: Callable[[], Any], predict: Callable[[Any], object]) -> list[str]:
    began = time.process_time()
    model = train()
    trained = time.process_time()
    predict(model)
    return [f"{trained - began:.1f} s", f"{time.process_time() - trained:.1f} s"]


def command(*arguments: str | Path) -> str:
    line = [sys.executable, "-m", "publius", *map(str, arguments)]
    return ", ".join(watched(lambda: subprocess.run(line, capture_output=True, check=True)).usage()[1:])


def commands_and_lesson(file: Path, lesson: int) -> list[str]:
    model = file.with_suffix(".npz")
    found = [command("train", file, "-o", model, "--replace"), command("predict", model, file)]
    return [*found, ", ".join(run_lesson(lesson, file).usage()[1:])]


def print_documents(folder: Path, *shape: int) -> None:
    rows = documents(*shape)
    file = write_documents(rows, folder / "documents.csv")
    timed = functions(
        lambda: train_classifier(rows["text"], rows["label"]), lambda m: m.predict(rows["text"])
    )
    print_row("{:,} rows of {} words, {} classes".format(*shape), *timed, *commands_and_lesson(file, 20))


def print_tags(folder: Path, count: int) -> None:
    sentences = corpora.conll2002().train[:count]
    file = write_tagged(sentences, folder / "names.conll")
    train, dev = sentences[: count * 65 // 100], sentences[count * 65 // 100 : count * 80 // 100]
    timed = functions(lambda: train_tagger(train, dev), lambda tagger: tagger.predict(sentences))
    print_row(f"{count:,} sentences", *timed, *commands_and_lesson(file, 21))


def main(kind: str) -> None:
    print_row("File", *HEADINGS)
    print_row(*["---"] * 6)
    with TemporaryDirectory() as folder:
        for shape in DOCUMENTS if kind == "documents" else []:
            print_documents(Path(folder), *shape)
        for count in SENTENCES if kind == "tags" else []:
            print_tags(Path(folder), count)


if __name__ == "__main__":
    main(*sys.argv[1:])
