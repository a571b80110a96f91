"""Viterbi, forward and backward for one sentence, keeping every step for display.

Throughout, `emissions[t, k]` scores tag k at token t, `transitions[j, k]` scores tag k straight
after tag j, and `start` and `end` score the first and last tag (0 if left out). `-inf` forbids.
"""

from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Table = NDArray[np.float64]
_MOST_PATHS = 1_000_000
logsumexp = np.logaddexp.reduce  # SciPy's spends far longer on its checks than on a table this small


class Viterbi(NamedTuple):
    """`best[t, k]` scores the best prefix that ends at (t, k); `back[t, k]` is its tag at t - 1."""

    path: list[int]
    score: float
    best: Table
    back: NDArray[np.int64]


class Forward(NamedTuple):
    """`alpha[t, k]` is the log-sum-exp of the scores of all prefixes that end at (t, k)."""

    log_z: float
    alpha: Table


def score_tables(
    emissions: ArrayLike, transitions: ArrayLike, start: ArrayLike | None = None, end: ArrayLike | None = None
) -> tuple[Table, Table, Table, Table]:
    """The four tables as float arrays, checked against each other."""
    emissions = np.asarray(emissions, dtype=float)
    if emissions.ndim != 2 or emissions.size == 0:
        raise ValueError(
            f"emissions needs a row per token and a column per tag, not shape {emissions.shape}."
        )
    n_tags = emissions.shape[1]

    def checked(name: str, scores: ArrayLike | None, shape: tuple[int, ...]) -> Table:
        table = np.zeros(shape) if scores is None else np.asarray(scores, dtype=float)
        if table.shape != shape:
            raise ValueError(f"With {n_tags} tags, {name} needs shape {shape}, not {table.shape}.")
        if not (table < np.inf).all():
            raise ValueError(f"{name} holds NaN or +inf. A score is a number, or -inf to forbid.")
        return table

    return (
        checked("emissions", emissions, emissions.shape),
        checked("transitions", transitions, (n_tags, n_tags)),
        checked("start", start, (n_tags,)),
        checked("end", end, (n_tags,)),
    )


def ranked_paths(
    emissions: ArrayLike, transitions: ArrayLike, start: ArrayLike | None = None, end: ArrayLike | None = None
) -> list[tuple[list[int], float]]:
    """Every path with its score, best first, by brute force."""
    emissions, transitions, start, end = score_tables(emissions, transitions, start, end)
    length, n_tags = emissions.shape
    if n_tags**length > _MOST_PATHS:
        raise ValueError(f"{n_tags}**{length} paths are too many to list. Use viterbi or forward.")
    paths = np.array(list(product(range(n_tags), repeat=length)))
    scores = start[paths[:, 0]] + emissions[np.arange(length), paths].sum(axis=1) + end[paths[:, -1]]
    scores += transitions[paths[:, :-1], paths[:, 1:]].sum(axis=1)
    # Rounding keeps paths that tie on paper in the same order on every machine.
    return [(paths[i].tolist(), float(scores[i])) for i in np.argsort(-scores.round(10), kind="stable")]


def viterbi(
    emissions: ArrayLike, transitions: ArrayLike, start: ArrayLike | None = None, end: ArrayLike | None = None
) -> Viterbi:
    """The best path. Of tied candidates the lowest tag number wins."""
    emissions, transitions, start, end = score_tables(emissions, transitions, start, end)
    best, back = np.zeros(emissions.shape), np.zeros(emissions.shape, dtype=np.int64)
    best[0] = start + emissions[0]
    for t in range(1, len(emissions)):
        candidates = best[t - 1][:, None] + transitions
        back[t] = candidates.argmax(axis=0)
        best[t] = candidates.max(axis=0) + emissions[t]
    finished = best[-1] + end
    _require_a_path(finished.max())
    path = [int(finished.argmax())]
    for pointers in back[:0:-1]:
        path.append(int(pointers[path[-1]]))
    return Viterbi(path[::-1], float(finished.max()), best, back)


def forward(
    emissions: ArrayLike, transitions: ArrayLike, start: ArrayLike | None = None, end: ArrayLike | None = None
) -> Forward:
    """log Z, the log-sum-exp of the scores of all paths."""
    emissions, transitions, start, end = score_tables(emissions, transitions, start, end)
    alpha = np.zeros(emissions.shape)
    alpha[0] = start + emissions[0]
    for t in range(1, len(emissions)):
        alpha[t] = logsumexp(alpha[t - 1][:, None] + transitions, axis=0) + emissions[t]
    return Forward(float(logsumexp(alpha[-1] + end)), alpha)


def backward(emissions: ArrayLike, transitions: ArrayLike, *, end: ArrayLike | None = None) -> Table:
    """`beta[t, k]`, the log-sum-exp of every way to finish from (t, k), that cell's emission left out."""
    emissions, transitions, _, end = score_tables(emissions, transitions, None, end)
    beta = np.zeros(emissions.shape)
    beta[-1] = end
    for t in reversed(range(len(emissions) - 1)):
        beta[t] = logsumexp(transitions + emissions[t + 1] + beta[t + 1], axis=1)
    return beta


def marginals(
    emissions: ArrayLike, transitions: ArrayLike, start: ArrayLike | None = None, end: ArrayLike | None = None
) -> Table:
    """The probability of each tag at each token."""
    log_z, alpha = forward(emissions, transitions, start, end)
    _require_a_path(log_z)
    return np.exp(alpha + backward(emissions, transitions, end=end) - log_z)


def _require_a_path(score: float) -> None:
    if score == -np.inf:
        raise ValueError("Every path is forbidden: each one meets a score of -inf.")
