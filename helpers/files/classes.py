"""A column of labels, and whether it can train and test a classifier, with copies of a text counted once."""

from collections.abc import Collection, Iterable
from itertools import chain

import numpy as np
import pandas as pd

from helpers.files.advice import AdviceError, Argument
from helpers.files.labels import one_spelling
from helpers.text import normalize


def label_column(
    rows: list[list[str]], unlabelled: Collection[str]
) -> tuple[pd.Series, dict[str, list[str]]]:
    """A list for each row if any has several labels, or else a string; and the spellings that were merged."""
    spelling, merged = one_spelling(chain.from_iterable(rows), unlabelled)
    rows = [list({spelling[each]: None for each in row if each in spelling}) for row in rows]
    if any(len(row) > 1 for row in rows):
        return pd.Series([row or None for row in rows], dtype=object), merged
    return pd.Series([row[0] if row else None for row in rows], dtype="str"), merged


def duplicate_groups(texts: Iterable[str]) -> np.ndarray:
    """A number for each text, shared by those that differ only in case, spacing or Unicode spelling."""
    numbers: dict[str, int] = {}
    return np.array(
        [numbers.setdefault(" ".join(normalize(each).split()), len(numbers)) for each in texts], int
    )


def check_classes(documents: pd.DataFrame, minimum: int = 2) -> None:
    """Refuse documents that no classifier can be tested on. Copies of a text count as one example."""
    examples = documents[["label"]].assign(group=duplicate_groups(documents["text"])).explode("label")
    sizes = examples.groupby("label")["group"].nunique()
    if sizes.empty:
        raise AdviceError(
            "No row has a label. Label some examples of each class, or pass {}.", Argument("label", "...")
        )
    if len(sizes) == 1:
        raise AdviceError(
            "There is only one class, {}, and a classifier chooses between two or more. "
            "Add examples of another class, or pass {} if the wrong column was read.",
            repr(sizes.index[0]),
            Argument("label", "..."),
        )
    if rare := [f"{name!r} has {size}" for name, size in sizes.items() if size < minimum]:
        raise ValueError(
            f"Each class needs at least {minimum} different examples, to learn from and to test on, but "
            f"{', '.join(rare[:10])}{', and so on' * (len(rare) > 10)}. If a label is misspelt, correct it. "
            "Otherwise add examples, merge it with another class, or clear that label."
        )
