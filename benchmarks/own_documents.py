"""Print lesson 20's time and memory on generated files, for docs/your-files.md."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.lessons import USAGE_HEADINGS, run_lesson
from benchmarks.timing import print_row
from helpers.files import write_documents

WORDS, CLASSES, LENGTH = 50_000, 10, 25


def documents(count: int) -> pd.DataFrame:
    """Words of Zipf's frequencies. A tenth of them depend on the class, and a tenth of rows have no label."""
    rng = np.random.default_rng(0)
    words = np.array(
        ["".join(rng.choice(list("abcdeèfghilmnoprstuv"), rng.integers(2, 10))) for _ in range(WORDS)]
    )
    zipf = 1 / np.arange(1, WORDS + 1)
    labels = rng.choice(CLASSES, count, p=zipf[:CLASSES] / zipf[:CLASSES].sum())
    ranks = rng.choice(WORDS, (count, LENGTH), p=zipf / zipf.sum())
    ranks += (rng.random(ranks.shape) < 0.1) * 500 * (1 + labels[:, None])
    names = [f"class {label}" if row % 10 else None for row, label in enumerate(labels)]
    return pd.DataFrame({"text": [" ".join(row) for row in words[ranks % WORDS]], "label": names})


if __name__ == "__main__":
    print_row("Documents", *USAGE_HEADINGS)
    print_row(*["---"] * 4)
    for count in (1_000, 10_000, 100_000):
        with TemporaryDirectory() as folder:
            file = write_documents(documents(count), Path(folder, "documents.csv"))
            print_row(f"{count:,}", *run_lesson(20, file).usage())
