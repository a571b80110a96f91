"""The reference for probabilities that are estimated by counting, in the Viterbi and CRF labs."""

from collections.abc import Sequence

import numpy as np
from sklearn.naive_bayes import MultinomialNB

from helpers.trellis import Table


def smoothed(pairs: Sequence[tuple[int, int]], shape: tuple[int, int], pseudocount: float) -> Table:
    """log P(column | row) from the pairs that were seen, as scikit-learn's Naive Bayes estimates it."""
    if shape[1] == 1:
        return np.zeros(shape)
    rows = [
        *range(shape[0]),
        *(row for row, _ in pairs),
    ]  # an empty example for each row, so that none is absent
    seen = np.zeros((len(rows), shape[1]))
    seen[np.arange(shape[0], len(rows)), [column for _, column in pairs]] = 1
    return MultinomialNB(alpha=pseudocount).fit(seen, rows).feature_log_prob_
