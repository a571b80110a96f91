import os

import pytest
import torch
from joblib import parallel_config

from helpers.datasets.shop_orders import bangla_orders
from helpers.tagger import run_seeds, seeded, train_tagger


@pytest.mark.parametrize("backend", [pytest.param("loky", marks=pytest.mark.slow), "threading"])
def test_parallel_runs_equal_serial_ones_on_the_chosen_backend(backend):
    data = bangla_orders(train=40, dev=10, test=10)

    def run(seed):  # a closure, which plain pickle could not send
        tagger = train_tagger(data.train, data.dev, seed, epochs=2)
        return tagger, torch.rand(1).item(), torch.get_num_threads(), os.getpid()

    with parallel_config(backend):
        parallel = run_seeds(run, [2, 0, 1], n_jobs=2)
    for seed, (tagger, number, threads, process) in zip([2, 0, 1], parallel, strict=True):
        with seeded(seed):
            expected, expected_number, *_ = run(seed)
        assert tagger.history.equals(expected.history)
        assert torch.equal(tagger.emissions(data.test[0]), expected.emissions(data.test[0]))
        assert (number, threads) == (expected_number, 1)
        assert (process == os.getpid()) == (backend == "threading")


def test_a_limit_on_jobs_from_joblibs_configuration_is_obeyed():
    with parallel_config(n_jobs=1):
        assert run_seeds(lambda _: os.getpid(), range(3)) == [os.getpid()] * 3


def test_no_seeds():
    assert run_seeds(str, []) == []


def test_an_error_still_restores_the_generator():
    before = torch.get_rng_state()
    with pytest.raises(ZeroDivisionError):
        run_seeds(lambda seed: torch.rand(1).item() / seed, [0])
    assert torch.equal(torch.get_rng_state(), before)


def test_runs_may_nest():
    def run(size):
        return run_seeds(lambda seed: size + seed, [1, 2], n_jobs=2)

    with parallel_config("threading"):
        assert run_seeds(run, [10, 20], n_jobs=2) == [[11, 12], [21, 22]]
