from itertools import pairwise, product

import numpy as np
import pytest
from scipy.special import logsumexp

from helpers import trellis


@pytest.mark.parametrize("seed", range(60))
def test_everything_equals_enumeration(seed):
    rng = np.random.default_rng(seed)
    length, n_tags = rng.integers(1, 6), rng.integers(1, 5)
    emissions = rng.normal(size=(length, n_tags)) * rng.choice([1, 1000])
    transitions, (start, end) = rng.normal(size=(n_tags, n_tags)), rng.normal(size=(2, n_tags))
    transitions[:, 1:][rng.random((n_tags, n_tags - 1)) < 0.3] = -np.inf
    tables = emissions, transitions, start, end
    scores = {
        path: start[path[0]]
        + end[path[-1]]
        + sum(emissions[cell] for cell in enumerate(path))
        + sum(transitions[step] for step in pairwise(path))
        for path in product(range(n_tags), repeat=length)
    }
    log_z, shares = logsumexp(list(scores.values())), np.zeros_like(emissions)
    for path, score in scores.items():
        shares[range(length), path] += np.exp(score - log_z)

    best = trellis.viterbi(*tables)
    assert best.score == pytest.approx(max(scores.values())) == scores[tuple(best.path)]
    assert trellis.forward(*tables).log_z == pytest.approx(log_z)
    np.testing.assert_allclose(trellis.marginals(*tables), shares, atol=1e-9)
    ranked = trellis.ranked_paths(*tables)
    assert {tuple(path): score for path, score in ranked} == pytest.approx(scores)
    assert [score for _, score in ranked] == pytest.approx(sorted(scores.values(), reverse=True))


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        (([1, 2], [[0]]), "a row per token"),
        (([[1, 2]], [[0]]), "transitions needs shape"),
        (([[np.nan]], [[0]]), "emissions holds NaN"),
        (([[1], [1]], [[-np.inf]]), "Every path is forbidden"),
    ],
)
@pytest.mark.parametrize("algorithm", [trellis.viterbi, trellis.marginals])
def test_bad_scores_are_named(algorithm, tables, message):
    with pytest.raises(ValueError, match=message):
        algorithm(*tables)


def test_too_many_paths_are_refused():
    with pytest.raises(ValueError, match="too many"):
        trellis.ranked_paths(np.zeros((12, 7)), np.zeros((7, 7)))
