"""Dealing texts into folds, so that a group stays together and each fold gets its share of every class."""

import numpy as np
import pandas as pd


def assign_folds(truth: np.ndarray, groups: np.ndarray, n_folds: int, seed: int) -> np.ndarray:
    """Shuffle the groups, sort them by their rarest class, and deal them out in turn."""
    sizes = np.where(truth, truth.sum(axis=0), len(truth) + 1)
    shuffled = np.random.default_rng(seed).permutation(len(truth))
    order = shuffled[np.lexsort((sizes.argmin(axis=1)[shuffled], sizes.min(axis=1)[shuffled]))]
    folds = np.empty(len(truth), int)
    folds[order] = pd.factorize(groups[order])[0] % n_folds
    return folds
