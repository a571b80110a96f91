"""The Naive Bayes lab's data: Federalist essays to learn from, and passages from others, held out."""

from functools import cache
from typing import NamedTuple

import numpy as np

from helpers.datasets.federalist_papers import federalist

PASSAGE_WORDS = 400  # two blocks, so that a passage is a stretch of the real essay
_N_HELD_OUT = {"Hamilton": 15, "Madison": 4}


class Split(NamedTuple):
    essays: list[list[str]]
    authors: np.ndarray
    passages: list[list[str]]
    passage_authors: np.ndarray


@cache
def _known_essays() -> tuple[list[np.ndarray], np.ndarray, int]:
    """Each known essay as word numbers, block after block; the authors; and the number of words."""
    table = federalist()
    table = table[table["author"].isin(list(_N_HELD_OUT))].sort_values(["essay", "block"], kind="stable")
    numbers, words = table["word"].factorize()
    by_essay = table.assign(number=numbers).groupby("essay")
    essays = [np.repeat(rows["number"].to_numpy(), rows["count"].to_numpy()) for _, rows in by_essay]
    return essays, np.array(by_essay["author"].first().tolist()), len(words)


def draw_split(rng: np.random.Generator) -> Split:
    """Training essays, and passages from the others.

    Words are replaced by codes, since published markers were chosen with the held-out essays in view.
    """
    essays, authors, n_words = _known_essays()
    codes = np.array([f"w{number}" for number in rng.permutation(n_words)], dtype=object)
    held_out = np.concatenate(
        [rng.choice(np.flatnonzero(authors == name), n, replace=False) for name, n in _N_HELD_OUT.items()]
    )
    training = rng.permutation(np.setdiff1d(np.arange(len(essays)), held_out))
    ends = [(n, end) for n in held_out for end in range(PASSAGE_WORDS, len(essays[n]) + 1, PASSAGE_WORDS)]
    ends = [ends[place] for place in rng.permutation(len(ends))]
    return Split(
        [codes[essays[n]].tolist() for n in training],
        authors[training],
        [codes[essays[n][end - PASSAGE_WORDS : end]].tolist() for n, end in ends],
        authors[[n for n, _ in ends]],
    )
