"""Viterbi on the CPU, in NumPy float64.

Finding a maximum is much quicker than finding where it is. So the pass forward keeps no back pointers,
and the walk back works out only the one that it needs at each step.
"""

from math import inf

import numpy as np
import torch

from helpers.tagger.crf_input import Batch

CANDIDATES_IN_CACHE = 160_000


def best_paths(batch: Batch) -> tuple[np.ndarray, np.ndarray]:
    """The best paths' scores (N,), and their tags (N, T), which mean nothing under the padding."""
    return _search(batch)[:2]


def best_paths_with_leads(batch: Batch) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """`best_paths`, and how far each path's score is ahead of the second best's (N,)."""
    best, paths, candidates = _search(batch)
    # Any other path has a last token at which it differs, and was a candidate there on the walk back.
    candidates.sort()
    with np.errstate(invalid="ignore"):  # -inf - -inf, where there is no path at all
        return best, paths, (candidates[..., -1] - candidates[..., -2]).min(0, initial=inf)


def _search(batch: Batch) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    scores, mask, lengths, transitions = batch
    width, k, n = scores.shape
    # Padding, and nothing else, takes an extra tag, k, which any tag may move into at no cost.
    delta, into = np.zeros((width, n, k + 1)), np.zeros((k + 1, k + 1))
    delta[..., k], into[:k, :k] = np.where(mask, -inf, inf), transitions.T

    size = max(1, CANDIDATES_IN_CACHE // k**2)
    if n <= size:
        delta[..., :k] = _best_prefixes(scores, transitions)
    else:  # sentences of like length go together, in groups small enough for the processor's cache
        for rows in np.split(lengths.argsort(), range(size, n, size)):
            longest = lengths[rows[-1]]
            delta[:longest, rows, :k] = _best_prefixes(scores[:longest, :, rows], transitions)

    paths, following = np.empty((width, n), dtype=np.intp), np.full(n, k)
    for candidates, tags in zip(delta[::-1], paths[::-1], strict=True):
        candidates += into.take(following, 0)
        following = candidates.argmax(1, tags)
    last = lengths - 1, np.arange(n)
    return delta[*last, paths[last]], paths.T, delta


@np.errstate(invalid="ignore")  # matrix routines may warn of -inf * 0 in lanes that they then discard
def _best_prefixes(scores: np.ndarray, transitions: np.ndarray) -> np.ndarray:
    """From scores (T, K, N), the score of the best path to each position and tag, shape (T, N, K)."""
    width, k, n = scores.shape
    # A candidate is transition + previous = (transition, 1) · (1, previous). As a matrix product, the
    # table of them, [from, to, sentence], is filled in one quick pass; broadcasting is slow on short rows.
    left, right = np.empty((k, k, 2)), np.empty((width, 2, k, n))
    left[..., 0], left[..., 1] = transitions, 1
    right[:, 0], right[:, 1] = 1, scores
    delta, best = right[:, 1], np.empty((k, n))
    candidates = torch.empty(k, k, n, dtype=torch.float64).numpy()  # torch aligns it to the cache's lines
    for previous, current in zip(right[:-1].swapaxes(1, 2), delta[1:], strict=True):
        np.matmul(left, previous, candidates)
        current += np.fmax.reduce(candidates, out=best, initial=-inf)
    return delta.mT
