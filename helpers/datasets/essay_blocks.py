"""The logistic regression lab's data: blocks of the Federalist essays, split by essay."""

from functools import cache
from typing import NamedTuple

import numpy as np

from helpers.datasets.federalist_papers import federalist_blocks

AUTHORS = ["Hamilton", "Jay", "Madison"]


class Blocks(NamedTuple):
    """The tokens of each block, in alphabetical order, and the name of its author."""

    documents: list[list[str]]
    authors: list[str]


@cache
def _essays() -> dict[str, list[list[list[str]]]]:
    """For each author, his essays, each as a list of blocks."""
    counts, authors = federalist_blocks()
    words = counts.columns.to_numpy(dtype=object)
    return {
        author: [
            [np.repeat(words, row).tolist() for row in essay.to_numpy()]
            for _, essay in counts[authors == author].groupby(level="essay")
        ]
        for author in AUTHORS
    }


def split_blocks(seed: int) -> tuple[Blocks, Blocks, Blocks]:
    """Train, dev and test. Each of the last two gets a fifth of every author's essays, whole."""
    rng = np.random.default_rng(seed)
    train, dev, test = Blocks([], []), Blocks([], []), Blocks([], [])
    for author, essays in _essays().items():
        fifth = round(len(essays) / 5)
        for place, essay in enumerate(rng.permutation(len(essays))):
            part = test if place < fifth else dev if place < 2 * fifth else train
            part.documents.extend(map(list, essays[essay]))
            part.authors.extend([author] * len(essays[essay]))
    return train, dev, test
