import numpy as np
import pytest
from scipy.stats import bootstrap

from helpers.bootstrap import bootstrap_interval


@pytest.mark.parametrize("seed", range(3))
def test_it_agrees_with_scipy(seed):
    sample = np.random.default_rng(seed).exponential(size=40)
    ours = bootstrap_interval(lambda drawn: sample[drawn].mean(), len(sample), n_draws=9999, seed=seed)
    theirs = bootstrap([sample], np.mean, method="percentile", rng=seed).confidence_interval
    assert ours == pytest.approx(tuple(theirs))


def test_there_must_be_something_to_draw():
    with pytest.raises(ValueError, match="at least one unit"):
        bootstrap_interval(len, 0)
