"""Labels as a table of True and False, with a column for each class, and the macro F1 of two such tables."""

from collections.abc import Sequence
from typing import Any

import numpy as np


def as_table(labels: Sequence[Any], classes: Sequence[Any]) -> np.ndarray:
    """Each label is a class, or a list of classes."""
    column = {name: place for place, name in enumerate(classes)}
    table = np.zeros((len(labels), len(classes)), bool)
    for row, label in zip(table, labels, strict=True):
        row[[column[each] for each in (label if isinstance(label, list) else [label])]] = True
    return table


def macro_f1(truth: np.ndarray, guesses: np.ndarray) -> float:
    return f1_of_counts((truth & guesses).sum(axis=0), truth.sum(axis=0), guesses.sum(axis=0))


def f1_of_counts(right: np.ndarray, actual: np.ndarray, predicted: np.ndarray) -> float:
    """The mean F1 of the classes that occur."""
    occurs = actual > 0
    return float(np.mean(2 * right[occurs] / (actual + predicted)[occurs])) if occurs.any() else 0.0
